#include "overlay/analysis/find_zone_tab.hpp"

#include "overlay/views/plain_table.hpp"
#include "overlay/views/time_axis.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/queries/site_list.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

bool is_on_gpu(const SiteStatistics& entry) {
    return entry.context != GpuContextId::none;
}

// Greatest total first. A GPU site is listed once, whatever contexts it ran on.
std::vector<SiteStatistics> load_sites(const Snapshot& snapshot, const Scope& scope, const std::string& name,
                                       const std::stop_token& stop) {
    const ZoneScope zones = zone_scope(snapshot, scope, true);
    std::vector<SiteStatistics> sites = zone_statistics(snapshot, zones.range, stop).sites;
    std::map<SiteId, std::size_t> places;
    for (const SiteStatistics& entry :
         zones.by_submit ? submitted_gpu_statistics(snapshot, {scope.frame, zones.range.start, zones.range.end})
                         : gpu_zone_statistics(snapshot, zones.range, stop)) {
        const auto [place, is_new] = places.try_emplace(entry.site, sites.size());
        if (is_new) sites.push_back({entry.site, entry.context});
        sites[place->second].summary.add(entry.summary);
    }
    filter_sites(sites, snapshot, name);
    sort_sites(sites, snapshot, SiteColumn::total, true);
    // Sites that match only by their file come last, and one of exactly this name first.
    std::ranges::stable_sort(sites, {}, [&](const SiteStatistics& entry) {
        const Site& site = snapshot.site(entry.site);
        const std::string& own = site.title();
        return !holds_text(own, name) ? 2 : own.size() == name.size() ? 0 : 1;
    });
    return sites;
}

FoundZones load_found(const Snapshot& snapshot, const Scope& scope, const ZoneSearch& options,
                      const std::stop_token& stop) {
    ZoneSearch search = options;
    search.scope = zone_scope(snapshot, scope, options.scope.is_gpu);
    return find_zones(snapshot, search, stop);
}

ZonePlace place_of(const FoundZone& zone, bool is_gpu) {
    return {{is_gpu ? RowKind::gpu : RowKind::thread, zone.about.stream},
            zone.depth,
            zone.range.start + zone.range.length() / 2,
            nullptr,
            zone.range.length() == 0};
}

bool is_selected(const Inspection& inspection, const FoundZone& zone, bool is_gpu) {
    const ZonePlace place = place_of(zone, is_gpu);
    return inspection.zone && inspection.zone->row == place.row && inspection.zone->depth == place.depth &&
           zone.range.contains(inspection.zone->time);
}

void go_to_zone(Inspection& inspection, const FoundZone& zone, bool is_gpu) {
    const Time margin = std::max<Time>(zone.range.length() / 2, 50);
    inspection.look_at({zone.range.start - margin, zone.range.end + margin});
    inspection.zone = place_of(zone, is_gpu);
    inspection.revealed = inspection.zone->row;
}

void put_group_name(const Snapshot& snapshot, const ZoneSearch& search, const ZoneGroupKey& key) {
    if (search.grouping == ZoneGrouping::stream)
        return put_fitted_text(stream_name(snapshot, search.scope.is_gpu, key.stream));
    if (search.grouping == ZoneGrouping::text) {
        return key.text.empty() ? put_fitted_text("no text", colors::dim_text) : put_fitted_text(shown(key.text, 256));
    }
    const Cell parent = zone_cell(snapshot, key.parent);
    if (parent.swatch != 0) put_swatch(parent.swatch);
    put_fitted_text(parent.text, parent.color);
}

// Pairs of a name and a value, in as many lines as they need, off the bottom of `rect`.
void draw_figures(Rect& rect, const TimeSpread& spread) {
    const std::pair<const char*, std::string> figures[] = {{"Count", format_count(spread.count)},
                                                           {"Total", format_time(spread.total)},
                                                           {"Mean", format_time(spread.mean)},
                                                           {"Deviation", format_time(spread.deviation)},
                                                           {"Min", format_time(spread.min)},
                                                           {"Median", format_percentile(spread, spread.p50)},
                                                           {"P90", format_percentile(spread, spread.p90)},
                                                           {"P99", format_percentile(spread, spread.p99)},
                                                           {"P99.9", format_percentile(spread, spread.p999)},
                                                           {"Max", format_time(spread.max)}};
    const int columns = rect.width() >= px(1200) ? 10 : rect.width() >= px(530) ? 5 : rect.width() >= px(330) ? 3 : 2;
    const int lines = (10 + columns - 1) / columns;
    Rect area = rect.cut_bottom(static_cast<float>(lines) * px(18));
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const float width = std::floor(area.width() / static_cast<float>(columns));
    Rect line;
    for (int index = 0; index < 10; ++index) {
        if (index % columns == 0) line = area.cut_top(px(18));
        Rect cell = line.cut_left(width);
        const auto& [name, value] = figures[index];
        Rect name_cell = cell.between(cell.left, cell.right - canvas.width_of(value) - px(8));
        canvas.small().text_left(name_cell, ImGui::GetColorU32(colors::dim_text), name, px(4));
        canvas.text(cell.between(name_cell.left, cell.right), ImGui::GetColorU32(colors::text), value);
    }
}

}  // namespace

FindZoneTab::FindZoneTab(QueryThread& thread) : sites_(thread, load_sites), found_(thread, load_found) {}

void FindZoneTab::choose(const Inspection& inspection, SiteId site, bool is_gpu) {
    zone_at_choice_ = inspection.zone;
    takes_first_match_ = false;
    if (!shows(site, is_gpu)) search_ = {{.is_gpu = is_gpu}, site, search_.by_self, search_.grouping};
}

void FindZoneTab::open(Inspection& inspection, SiteId site, bool is_gpu) {
    inspection.workspace.layout.tab = label;
    name_ = {};
    is_unchecked_ = true;
    choose(inspection, site, is_gpu);
}

void FindZoneTab::open_search(Inspection& inspection) {
    inspection.workspace.layout.tab = label;
    focuses_name_ = true;
}

bool FindZoneTab::is_news(const Inspection& inspection, const ZoneDetails& selected) const {
    return inspection.zone != zone_at_choice_ && !shows(selected.site, inspection.zone->row.kind == RowKind::gpu);
}

void FindZoneTab::cancel() {
    sites_.cancel();
    found_.cancel();
    step_ = 0;
}

void FindZoneTab::show_sites(const Inspection& inspection) {
    if (std::exchange(focuses_name_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    takes_first_match_ |= ImGui::InputTextWithHint("##name", "Zone name (Ctrl+G)", name_.data(), name_.size(),
                                                   ImGuiInputTextFlags_AutoSelectAll);
    const int move = !ImGui::IsItemActive()
                         ? 0
                         : int{ImGui::IsKeyPressed(ImGuiKey_DownArrow)} - int{ImGui::IsKeyPressed(ImGuiKey_UpArrow)};
    sites_.ask(inspection.snapshot, inspection.scope, name_.data());
    sites_.put([&](const Sites& sites) {
        if (sites.empty())
            return put_wrapped_text(name_[0] != 0 ? "No zone here has that name." : "No whole zone lies in this range.",
                                    colors::dim_text);
        const auto is_shown = [&](const SiteStatistics& entry) { return shows(entry.site, is_on_gpu(entry)); };
        // Whoever highlighted a site may not have known which processor it runs on.
        const auto listed = std::ranges::find(sites, search_.site, &SiteStatistics::site);
        if (listed != sites.end() && !sites_.is_outdated() && std::exchange(is_unchecked_, false) &&
            std::ranges::none_of(sites, is_shown)) {
            choose(inspection, listed->site, is_on_gpu(*listed));
        }
        const bool takes_first = takes_first_match_ && !sites_.is_outdated();
        const auto next = takes_first ? 0 : step_through(sites, is_shown, move);
        if (next) choose(inspection, sites[*next].site, is_on_gpu(sites[*next]));

        const PlainColumn columns[] = {{"Zone"}, {"Total", 54}};
        if (!begin_plain_table("sites", columns)) return;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(sites.size()));
        if (next) clipper.IncludeItemByIndex(static_cast<int>(*next));
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                const SiteStatistics& entry = sites[index];
                const Site& site = inspection.snapshot->site(entry.site);
                if (begin_plain_row(index, is_shown(entry))) choose(inspection, entry.site, is_on_gpu(entry));
                if (index == next) ImGui::SetScrollHereY();
                put_swatch(site_color(site));
                put_fitted_text((is_on_gpu(entry) ? "GPU " : "") + site_name(site),
                                is_on_gpu(entry) ? colors::gpu : colors::text);
                if (ImGui::TableNextColumn()) put_text_right(format_time(entry.summary.total), colors::dim_text);
            }
        }
        ImGui::EndTable();
    });
}

void FindZoneTab::show_controls(Inspection& inspection, ScopeLine& scope) {
    const Site& site = inspection.snapshot->site(search_.site);
    ImGui::AlignTextToFramePadding();
    if (search_.site != SiteId::none) {
        put_text(shown(site_name(site), 36), colors::accent);
        ImGui::SameLine();
        put_text((search_.scope.is_gpu ? "GPU, " : "") + shown(short_location(site), 30), colors::dim_text);
        same_line_if_room(px(160), px(12));
        const bool by_self = put_choice(search_.by_self ? 1 : 0, {"Total time", "Self time"}) == 1;
        if (std::exchange(search_.by_self, by_self) != by_self) search_.band.reset();
        same_line_if_room(px(200), px(12));
    }
    scope.show(inspection);
    put_band_button(search_.band);
}

void FindZoneTab::show_spread(const Inspection& inspection, const FoundZones& found, const ZoneDetails* selected) {
    const ZoneSearch& search = found_.options();
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    draw_figures(rect, found.chosen);
    const ImU32 own_color = site_color(inspection.snapshot->site(search.site));
    HistogramChart::Style style{"zone", text_color_on(own_color) == colors::dark_text ? own_color : colors::cpu,
                                "Click: list these zones."};
    if (selected && selected->site == search.site && !search.by_self) {
        style.marks.push_back({"selected", selected->range.length(), colors::text});
    }
    if (found.chosen.count > 0)
        style.marks.insert(style.marks.end(), {{"median", found.chosen.p50}, {"P99", found.chosen.p99}});
    if (const auto bin = chart_.show(rect, found.histogram, style, search_.band))
        search_.band = found.histogram.bin(*bin);
}

void FindZoneTab::show_groups(const Snapshot& snapshot, const FoundZones& found) {
    const ZoneSearch& search = found_.options();
    const auto grouping = static_cast<ZoneGrouping>(
        put_choice(raw(search_.grouping), {search.scope.is_gpu ? "By context" : "By thread", "By parent", "By text"}));
    if (std::exchange(search_.grouping, grouping) != grouping) search_.group.reset();

    const bool is_narrow = ImGui::GetContentRegionAvail().x < px(420);
    const PlainColumn columns[] = {{"Group"},
                                   {"Count", is_narrow ? 58.0F : 76.0F},
                                   {"Total", 54, is_narrow},
                                   {"Mean", 54},
                                   {"Max", 54, is_narrow}};
    if (!begin_plain_table("groups", columns)) return;
    const auto put_numbers = [](std::uint64_t count, Time total, ImU32 color) {
        if (ImGui::TableNextColumn()) put_text_right(format_count(count), color);
        if (ImGui::TableNextColumn()) put_text_right(format_time(total), color);
        if (ImGui::TableNextColumn())
            put_text_right(format_time(total / std::max<Time>(1, static_cast<Time>(count))), color);
    };
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(found.groups.size()) + (found.in_other_groups > 0 ? 1 : 0));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            if (index == std::ssize(found.groups)) {
                begin_plain_row(index, false);
                put_fitted_text("too many more to list", colors::problem);
                put_numbers(found.in_other_groups, found.total_of_other_groups, colors::dim_text);
                continue;
            }
            const ZoneGroup& group = found.groups[index];
            const bool is_chosen = search_.group == group.key;
            if (begin_plain_row(index, is_chosen) && search.grouping == search_.grouping) {
                search_.group = is_chosen ? std::nullopt : std::optional(group.key);
            }
            put_group_name(snapshot, search, group.key);
            put_numbers(group.count, group.total, colors::text);
            if (ImGui::TableNextColumn()) put_text_right(format_time(group.max));
        }
    }
    ImGui::EndTable();
}

void FindZoneTab::show_worst(Inspection& inspection, const FoundZones& found) {
    const Snapshot& snapshot = *inspection.snapshot;
    const bool is_gpu = found_.options().scope.is_gpu;
    const std::vector<FoundZone>& worst = found.worst;
    const auto is_current = [&](const FoundZone& zone) { return is_selected(inspection, zone, is_gpu); };
    const auto stepped_to = step_through(worst, is_current, found_.is_outdated() ? 0 : step_);
    if (stepped_to) go_to_zone(inspection, worst[*stepped_to], is_gpu);

    const float width = ImGui::GetContentRegionAvail().x;
    const bool has_text = std::ranges::any_of(worst, [](const FoundZone& zone) { return !zone.about.text.empty(); });
    const PlainColumn columns[] = {{"Worst (G)", 62},
                                   {"When", 60, has_text && width < px(400)},
                                   {is_gpu ? "Context" : "Thread"},
                                   {"Parent", 0, width < px(has_text ? 520 : 360)},
                                   {"Text", 0, !has_text}};
    if (!begin_plain_table("worst", columns)) return;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(worst.size()));
    if (stepped_to) clipper.IncludeItemByIndex(static_cast<int>(*stepped_to));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const FoundZone& zone = worst[index];
            if (begin_plain_row(index, is_current(zone))) go_to_zone(inspection, zone, is_gpu);
            if (index == stepped_to) ImGui::SetScrollHereY();
            put_text_right(format_time(zone.time));
            if (ImGui::TableNextColumn())
                put_text_right(format_moment(zone.range.start, millisecond), colors::dim_text);
            if (ImGui::TableNextColumn()) put_fitted_text(stream_name(snapshot, is_gpu, zone.about.stream));
            if (ImGui::TableNextColumn())
                put_fitted_text(zone_cell(snapshot, zone.about.parent).text, colors::dim_text);
            if (ImGui::TableNextColumn()) put_fitted_text(shown(zone.about.text, 256));
        }
    }
    ImGui::EndTable();
}

void FindZoneTab::show_findings(Inspection& inspection, const FoundZones& found, const ZoneDetails* selected) {
    if (found.all.count == 0)
        return put_wrapped_text("None of these zones lies whole in this range.", colors::dim_text);
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    const bool is_stacked = rect.height() >= px(300) || rect.width() < px(760);
    if (is_stacked) rect.bottom = std::max(rect.bottom, rect.top + px(280));
    Rect lists = is_stacked ? rect.cut_bottom(std::floor(rect.height() * 0.45F))
                            : rect.cut_right(std::floor(rect.width() * 0.48F));
    (is_stacked ? lists.top : lists.left) += px(8);
    put_in("spread", rect, [&] { show_spread(inspection, found, selected); });
    put_in("groups", lists.cut_left(std::floor(lists.width() * 0.5F)),
           [&] { show_groups(*inspection.snapshot, found); });
    lists.cut_left(px(8));
    put_in("worst", lists, [&] { show_worst(inspection, found); });
}

void FindZoneTab::show(Inspection& inspection, ScopeLine& scope, const ZoneDetails* selected) {
    Rect rect = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
    put_in("sites", rect.cut_left(std::min(px(205), std::floor(rect.width() / 3))), [&] { show_sites(inspection); });
    ImGui::SameLine(0, px(10));
    if (ImGui::BeginChild("found")) {
        show_controls(inspection, scope);
        if (search_.site != SiteId::none) {
            found_.ask(inspection.snapshot, inspection.scope, search_);
            found_.put([&](const FoundZones& found) { show_findings(inspection, found, selected); });
        }
    }
    ImGui::EndChild();
    if (!found_.is_outdated() || search_.site == SiteId::none) step_ = 0;
}

}  // namespace visor

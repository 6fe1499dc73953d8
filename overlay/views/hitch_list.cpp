#include "overlay/views/hitch_list.hpp"

#include <cmath>

#include "overlay/views/plain_table.hpp"
#include "worker/queries/hot_functions.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::string_view how_to_get_one =
    "No hitches so far. A frame that is far slower than those before it, on the CPU or the GPU, is listed here with "
    "its cause, and its detail is kept. VISOR_FRAME() marks frames, and VISOR_HITCH() takes any frame for a hitch.";

Frame frame_of(const Hitch& hitch) {
    return {hitch.frame_number, hitch.start, hitch.end};
}

bool names_zones(const Cause& cause) {
    return cause.kind == Cause::Kind::zone || cause.kind == Cause::Kind::gpu_zone;
}

std::optional<RowKey> row_of(const Snapshot& snapshot, const Cause& cause) {
    if (cause.kind == Cause::Kind::gpu_zone) {
        for (const auto& [id, context] : snapshot.gpu_contexts) {
            if (context.info.name == cause.place) return RowKey{RowKind::gpu, raw(id)};
        }
    } else if (cause.track != TrackId::none) {
        return RowKey{RowKind::thread, raw(cause.track)};
    }
    return std::nullopt;
}

std::string_view detail_of(const Snapshot& snapshot, const Hitch& hitch) {
    if (!snapshot.knows(range_of(hitch))) return "evicted";
    return hitch.start < snapshot.range.start ? "pinned" : "kept";
}

void put_entry(const Snapshot& snapshot, const Hitch& hitch) {
    const bool is_known = snapshot.knows(range_of(hitch));
    const ImU32 color = is_known ? colors::text : colors::dim_text;
    put_text_right(format_moment(hitch.start, millisecond), colors::dim_text);
    if (ImGui::TableNextColumn()) {
        put_text_right((hitch.on_gpu ? "GPU " : "") + format_time(hitch.length),
                       hitch.on_gpu && is_known ? colors::gpu : color);
    }
    // The line begins with the length, which has a column of its own.
    const std::string line = hitch_line(snapshot, hitch);
    if (ImGui::TableNextColumn()) put_fitted_text(std::string_view(line).substr(line.find(": ") + 2), color);
    if (ImGui::TableNextColumn())
        put_text_right(detail_of(snapshot, hitch), is_known ? colors::accent : colors::dim_text);
}

std::string describe_frame(const Snapshot& snapshot, const Hitch& hitch) {
    std::string text = "Frame " + format_count(hitch.frame_number) + " at " + format_moment(hitch.start, millisecond);
    if (hitch.typical > 0) text += " · typical " + format_time(hitch.typical) + (hitch.on_gpu ? " on the GPU" : "");
    if (hitch.slow_frames > 1) text += " · the worst of " + format_count(hitch.slow_frames, "slow frame");
    if (hitch.requested) text += " · asked for by the game";
    if (!snapshot.knows(range_of(hitch))) text += " · its zones are evicted";
    return text;
}

void put_excess(const Cause& cause, Time greatest) {
    const Rect cell =
        Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
    const float share = std::clamp(static_cast<float>(cause.excess()) / static_cast<float>(greatest), 0.0F, 1.0F);
    Canvas(*ImGui::GetWindowDrawList())
        .fill(cell.between(cell.right - std::floor(cell.width() * share), cell.right).inset(-px(3) * share, 0),
              colors::over_budget_waiting);
    put_text_right(format_excess(cause.excess()), share >= 0.05F ? colors::text : colors::dim_text);
}

void put_cause(const Snapshot& snapshot, const Cause& cause, Time greatest) {
    put_swatch(names_zones(cause) ? site_color(snapshot.site(cause.site)) : 0);
    put_fitted_text(cause_name(snapshot, cause));
    if (ImGui::TableNextColumn()) put_text_right(format_time(cause.time));
    if (ImGui::TableNextColumn()) put_text_right(format_time(cause.typical), colors::dim_text);
    if (ImGui::TableNextColumn()) put_excess(cause, greatest);
    Cause without_allocations = cause;
    without_allocations.allocations = 0;
    if (ImGui::TableNextColumn()) put_fitted_text(cause_circumstances(snapshot, without_allocations));
    if (!ImGui::TableNextColumn() || (cause.allocations == 0 && cause.typical_allocations == 0)) return;
    put_text_right(format_count(cause.allocations) + " vs " + format_count(cause.typical_allocations));
}

void show_comparison(const Hitch& hitch, Inspection& inspection) {
    const Snapshot& snapshot = *inspection.snapshot;
    put_wrapped_text(hitch_line(snapshot, hitch), colors::over_budget_text);
    put_wrapped_text(describe_frame(snapshot, hitch), colors::dim_text);
    if (hitch.causes.empty()) return;

    const bool allocates = std::ranges::any_of(hitch.causes, [](const Cause& cause) { return cause.allocations > 0; });
    const PlainColumn columns[] = {{"Cause"},      {"This frame", 76}, {"Typical", 60},
                                   {"Excess", 70}, {"Where"},          {"Allocations", 96, !allocates}};
    if (!begin_plain_table("causes", columns)) return;
    const Time greatest = std::max<Time>(std::ranges::max_element(hitch.causes, {}, &Cause::excess)->excess(), 1);
    int index = 0;
    for (const Cause& cause : hitch.causes) {
        const bool is_highlighted = names_zones(cause) && inspection.highlighted == cause.site;
        if (begin_plain_row(index++, is_highlighted)) {
            inspection.highlighted = names_zones(cause) && !is_highlighted ? cause.site : SiteId::none;
            inspection.revealed = row_of(snapshot, cause);
            if (!inspection.view.overlaps(range_of(hitch))) inspection.show_frame({frame_of(hitch)});
        }
        put_cause(snapshot, cause, greatest);
    }
    ImGui::EndTable();
}

}  // namespace

HitchList::Details HitchList::load(const Question& question, const QueryContext& /*context*/) {
    const Snapshot& snapshot = *question.snapshot;
    Details details;
    for (Hitch& hitch : records_in<Hitch>(snapshot, question.frame)) {
        if (range_of(hitch) == question.frame) details.hitch = std::move(hitch);
    }
    name_hot_functions(snapshot, details.hitch);
    const Frame frame = frame_of(details.hitch);
    details.cost = frame_costs(snapshot, std::span(&frame, 1)).front();
    return details;
}

void HitchList::follow(const Landmarks& landmarks, Inspection& inspection) {
    if (landmarks.hitches.empty()) return;
    std::optional<std::size_t> wanted = landmarks.hitch_at(inspection.scope.range.value_or(TimeRange{}));
    if (!wanted) wanted = std::min(selected_.value_or(SIZE_MAX), landmarks.hitches.size() - 1);
    if (std::exchange(selected_, wanted) != wanted) scrolls_to_selected_ = true;

    const Question question{inspection.snapshot, range_of(landmarks.hitches[*wanted])};
    details_.receive();
    details_.ask(question);
    const Details* details = details_.answer_to(question);
    // This makes room for the GPU's work.
    if (details && std::exchange(arrival_, std::nullopt) == inspection.view) inspection.show_frame(details->cost);
}

void HitchList::go_to(const Landmarks& landmarks, std::size_t index, Inspection& inspection) {
    const Hitch& hitch = landmarks.hitches[index];
    inspection.show_frame({frame_of(hitch)});
    inspection.zone.reset();
    inspection.highlighted = SiteId::none;
    if (!hitch.causes.empty()) inspection.revealed = row_of(*inspection.snapshot, hitch.causes.front());
    arrival_ = inspection.view;
    follow(landmarks, inspection);
}

void HitchList::step(const Landmarks& landmarks, bool later, Inspection& inspection) {
    const std::vector<Hitch>& hitches = landmarks.hitches;
    if (hitches.empty()) return;
    const Time from = inspection.place();
    const std::ptrdiff_t index = later
                                     ? std::ranges::upper_bound(hitches, from, {}, &Hitch::start) - hitches.begin()
                                     : std::ranges::lower_bound(hitches, from, {}, &Hitch::start) - hitches.begin() - 1;
    go_to(landmarks, std::clamp<std::ptrdiff_t>(index, 0, std::ssize(hitches) - 1), inspection);
}

void HitchList::show_list(const Landmarks& landmarks, Inspection& inspection) {
    const bool is_narrow = ImGui::GetContentRegionAvail().x < px(380);
    const PlainColumn columns[] = {{"When", 76, false, ImGuiTableColumnFlags_DefaultSort},
                                   {"Length", 90, false, ImGuiTableColumnFlags_PreferSortDescending},
                                   {"Why"},
                                   {"Detail", 50, is_narrow}};
    if (!begin_plain_table("hitches", columns)) return;
    const ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs();
    const bool is_sorted = sort && sort->SpecsCount > 0;
    const bool by_length = is_sorted && sort->Specs->ColumnIndex == 1;
    const bool descending = is_sorted && sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    const std::vector<std::size_t>& order = landmarks.hitches_by_length;
    const auto flipped = [&](std::size_t rank) { return descending ? order.size() - 1 - rank : rank; };

    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(order.size()));
    const bool scrolls = std::exchange(scrolls_to_selected_, false);
    const std::size_t selected = selected_.value_or(0);
    if (scrolls) {
        const std::size_t rank = by_length ? std::ranges::find(order, selected) - order.begin() : selected;
        clipper.IncludeItemByIndex(static_cast<int>(flipped(rank)));
    }
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const std::size_t index = by_length ? order[flipped(row)] : flipped(row);
            if (begin_plain_row(row, index == selected)) {
                go_to(landmarks, index, inspection);
                scrolls_to_selected_ = false;
            }
            if (scrolls && index == selected) ImGui::SetScrollHereY();
            put_entry(*inspection.snapshot, landmarks.hitches[index]);
        }
    }
    ImGui::EndTable();
}

void HitchList::show(const Landmarks& landmarks, Inspection& inspection) {
    if (landmarks.hitches.empty()) return put_wrapped_text(how_to_get_one, colors::dim_text);
    const float width = ImGui::GetContentRegionAvail().x;
    // The keys and the toolbar still walk through them where the list does not fit.
    if (width >= px(820)) {
        if (ImGui::BeginChild("list", {std::floor(std::min(width * 0.4F, width - px(560))), 0})) {
            show_list(landmarks, inspection);
        }
        ImGui::EndChild();
        ImGui::SameLine(0, px(16));
    }
    if (ImGui::BeginChild("comparison") && details_.answer()) show_comparison(details_.answer()->hitch, inspection);
    ImGui::EndChild();
}

}  // namespace visor

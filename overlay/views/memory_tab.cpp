#include "overlay/views/memory_tab.hpp"

#include <fmt/format.h>

#include "worker/queries/frame_search.hpp"
#include "worker/queries/memory_summaries.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr TableColumn pool_columns[] = {{"Pool"}, {"Live", 58}, {"Count", 68, 360}, {"Peak", 58}};
constexpr TableColumn zone_columns[] = {{"Zone"},          {"Pool", 0, 500},   {"Allocations", 80},
                                        {"Allocated", 66}, {"Frees", 72, 560}, {"Freed", 62}};
constexpr TableColumn per_frame_columns[] = {{"Frame", 66},     {"Length", 62}, {"Allocations", 80},
                                             {"Allocated", 66}, {"Frees", 72},  {"Freed", 62}};
constexpr TableColumn live_zone_columns[] = {
    {"Allocated in"}, {"Pool", 0, 400}, {"Allocations", 80}, {"Size", 62}, {"Oldest", 62}};
constexpr TableColumn live_columns[] = {{"Address", 112}, {"Size", 62},       {"Age", 62},
                                        {"Allocated in"}, {"Thread", 0, 500}, {"Pool", 0, 700}};

std::string pool_name(const Snapshot& snapshot, std::optional<SiteId> pool) {
    return pool ? shown(site_name(snapshot.site(*pool)), 24) : "All pools";
}

Cell pool_cell(const Snapshot& snapshot, SiteId pool) {
    return {.text = site_name(snapshot.site(pool)), .color = colors::dim_text};
}

void add_cells(TableRow& row, const MemoryTraffic& traffic) {
    row.cells.insert(row.cells.end(), {count_cell(traffic.allocations), bytes_cell(traffic.bytes),
                                       count_cell(traffic.frees), bytes_cell(traffic.freed_bytes)});
}

std::string describe_amount(std::uint64_t bytes, std::uint64_t allocations) {
    return format_bytes(bytes) + " in " + format_count(allocations, "allocation");
}

std::string describe_cut(std::size_t listed, std::uint64_t all) {
    return listed < all ? "; the largest " + format_count(listed) + " are listed" : "";
}

}  // namespace

MemoryTab::MemoryTab(QueryThread& thread)
    : pools_(thread, load_pools), query_(thread, load, Overtaken::cancelled), stacks_(thread) {}

TableRows MemoryTab::load_pools(const SnapshotPtr& snapshot, const QueryContext& /*context*/) {
    std::vector<Pool> pools = list_of<Pool>(*snapshot);
    std::ranges::stable_sort(pools, std::greater(), &Pool::bytes);
    TableRows rows;
    for (const Pool& pool : pools) {
        TableRow& row = rows.emplace_back(TableRow{{{site_name(snapshot->site(pool.site))},
                                                    bytes_cell(pool.bytes),
                                                    count_cell(pool.allocations),
                                                    bytes_cell(pool.peak_bytes)},
                                                   pool.site});
        if (!pool.in_doubt) continue;
        row.cells.front().text += " (in doubt)";
        for (Cell& cell : row.cells) {
            cell.color = colors::problem;
        }
    }
    return rows;
}

MemoryTab::Answer MemoryTab::list_by_zone(const Question& question, const std::stop_token& stop) {
    const Snapshot& snapshot = *question.snapshot;
    Answer answer{.columns = zone_columns, .if_empty = "Nothing was allocated or freed in this range."};
    MemoryTraffic total;
    for (const ZoneTraffic& zone : memory_by_zone(snapshot, question.range, stop)) {
        if (zone.pool != question.pool.value_or(zone.pool)) continue;
        answer.rows.push_back({{zone_cell(snapshot, zone.zone), pool_cell(snapshot, zone.pool)}, zone.zone});
        add_cells(answer.rows.back(), zone.traffic);
        add_traffic(total, zone.traffic);
    }
    answer.caption =
        describe_amount(total.bytes, total.allocations) + ", " + format_bytes(total.freed_bytes) + " freed";
    return answer;
}

MemoryTab::Answer MemoryTab::list_by_frame(const Question& question, const std::stop_token& stop) {
    const Snapshot& snapshot = *question.snapshot;
    const HeavyFrames heavy =
        heaviest_frames(snapshot, leading_frame_set(snapshot), question.range, question.pool, most_table_rows, stop);
    Answer answer{.caption = format_count(heavy.frames, "frame"),
                  .columns = per_frame_columns,
                  .if_empty = "No whole frame lies in this range. VISOR_FRAME ends one."};
    if (heavy.frames == 0) return answer;
    const auto frames = static_cast<double>(heavy.frames);
    answer.caption +=
        fmt::format(", with a mean of {} in {} allocations{}", format_bytes(heavy.total.bytes / heavy.frames),
                    format_number(static_cast<double>(heavy.total.allocations) / frames),
                    describe_cut(heavy.heaviest.size(), heavy.frames));
    for (const auto& [frame, traffic] : heavy.heaviest) {
        answer.rows.push_back({.cells = {count_cell(frame.number), time_cell(frame.length())}, .time = frame.start});
        add_cells(answer.rows.back(), traffic);
    }
    return answer;
}

MemoryTab::Answer MemoryTab::list_live(const Question& question, const std::stop_token& stop) {
    const Snapshot& snapshot = *question.snapshot;
    const Time time = std::min(question.range.end, snapshot.range.end);
    const bool by_zone = question.listing == Listing::live_by_zone;
    const std::string when = " at " + format_moment(time, millisecond);
    Answer answer{.caption = "not known" + when,
                  .columns = by_zone ? std::span<const TableColumn>(live_zone_columns) : live_columns,
                  .if_empty =
                      "What was live then is not known: the events that it follows from are not in the history. "
                      "Select a later time, or raise VISOR_HISTORY_MB."};
    const std::optional<LiveMemory> live = live_memory(snapshot, question.pool, time, most_table_rows, stop);
    if (!live) return answer;
    answer.caption = describe_amount(live->bytes, live->allocations) + " live" + when;
    answer.if_empty = "Nothing was live at the end of this range.";
    if (by_zone) {
        for (const LiveZone& zone : live->zones) {
            answer.rows.push_back(
                {{zone_cell(snapshot, zone.zone), pool_cell(snapshot, zone.pool), count_cell(zone.allocations),
                  bytes_cell(zone.bytes), time_cell(time - zone.oldest)},
                 zone.zone});
        }
        return answer;
    }
    answer.caption += describe_cut(live->largest.size(), live->allocations);
    for (const auto& [pool, allocation] : live->largest) {
        const Cell address{fmt::format("{:#x}", allocation.address), static_cast<double>(allocation.address)};
        answer.rows.push_back({.cells = {address, bytes_cell(allocation.size), time_cell(time - allocation.allocated),
                                         zone_cell(snapshot, allocation.zone), track_cell(snapshot, allocation.track),
                                         pool_cell(snapshot, pool)},
                               .time = allocation.allocated});
    }
    return answer;
}

MemoryTab::Answer MemoryTab::load(const Question& question, const QueryContext& context) {
    Answer answer = question.listing == Listing::by_zone    ? list_by_zone(question, context.stop)
                    : question.listing == Listing::by_frame ? list_by_frame(question, context.stop)
                                                            : list_live(question, context.stop);
    answer.listing = question.listing;
    answer.caption = pool_name(*question.snapshot, question.pool) + ": " + answer.caption;
    return answer;
}

void MemoryTab::show_choices(const Snapshot& snapshot) {
    for (const auto& [listing, title] : {std::pair(Listing::by_zone, "By zone"),
                                         {Listing::by_frame, "By frame"},
                                         {Listing::live_by_zone, "Live by zone"},
                                         {Listing::live, "Live list"},
                                         {Listing::by_stack, "By stack"},
                                         {Listing::never_freed, "Never freed"}}) {
        if (listing >= Listing::by_stack && snapshot.code.empty()) break;
        if (listing != Listing::by_zone) same_line_if_room(px(110), px(10));
        if (ImGui::RadioButton(title, listing_ == listing)) listing_ = listing;
    }
}

void MemoryTab::show_listing(Inspection& inspection, const Answer& answer) {
    put_wrapped_text(answer.caption);
    const TableRow* row = put_table(answer.columns, answer.rows, answer.if_empty, inspection.highlighted);
    if (!row) return;
    if (answer.listing == Listing::by_frame) {
        inspection.jump = {FrameJump::To::at, row->time};
    } else if (answer.listing != Listing::live) {
        inspection.toggle_highlight(row->site);
    } else if (inspection.snapshot->knows({row->time, row->time})) {
        inspection.centre_on(row->time);
    }
}

void MemoryTab::show(Inspection& inspection) {
    put_answer(pools_, inspection.snapshot, [&](const TableRows& pools) {
        if (pools.empty()) {
            return put_wrapped_text(
                "No allocations. Call VISOR_ALLOC and VISOR_FREE in the allocator, or VISOR_ALLOC_IN for a named pool.",
                colors::dim_text);
        }
        const auto show_pools = [&] {
            const auto is_in_doubt = [](const TableRow& row) { return row.cells.front().color == colors::problem; };
            if (std::ranges::any_of(pools, is_in_doubt)) {
                put_wrapped_text("Events were lost: a pool in doubt may be off.", colors::problem);
            } else {
                put_text("At the end of the history", colors::dim_text);
            }
            if (const TableRow* row = put_table(pool_columns, pools, {}, pool_.value_or(SiteId::none))) {
                pool_ = pool_ == row->site ? std::nullopt : std::optional(row->site);
            }
        };
        put_side_by_side(0.34F, show_pools, [&] {
            if (listing_ >= Listing::by_stack) return stacks_.show(inspection, pool_, listing_ == Listing::never_freed);
            stacks_.cancel();
            put_answer(query_, Question{inspection.snapshot, inspection.scoped(), listing_, pool_},
                       [&](const Answer& answer) { show_listing(inspection, answer); });
        });
    });
}

}  // namespace visor

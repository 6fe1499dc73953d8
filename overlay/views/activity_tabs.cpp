#include "overlay/views/activity_tabs.hpp"

#include "overlay/views/time_axis.hpp"
#include "worker/queries/jobs.hpp"
#include "worker/queries/locks.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr TableColumn lock_columns[] = {{"Lock"},      {"Waits", 62},       {"Waited", 62},    {"Max wait", 62},
                                        {"Holds", 72}, {"Shared", 72, 700}, {"Held", 62, 500}, {"Max hold", 62, 620}};
constexpr TableColumn blocking_columns[] = {
    {"Waiter"}, {"Blocked by"}, {"In zone"}, {"Waits", 48, 440}, {"Waited", 58}};
constexpr TableColumn job_columns[] = {{"Job"},         {"Count", 72},       {"Ran", 58, 560},  {"Mean run", 62},
                                       {"Max run", 58}, {"Mean queued", 86}, {"Max queued", 78}};
constexpr TableColumn span_columns[] = {{"Span"}, {"Count", 62}, {"Total", 58, 440}, {"Mean", 58}, {"Max", 58}};

void go_to_wait(Inspection& inspection, const ActivityPtr& wait) {
    const LockUse& use = std::get<LockUse>(*wait);
    const Time margin = (use.acquired - use.start) / 4;
    inspection.look_at(framed({use.start - margin, use.acquired + margin}));
    inspection.zone = ZonePlace{{RowKind::locks, raw(use.track)}, 0, use.start, wait};
    inspection.revealed = inspection.zone->row;
}

}  // namespace

LocksTab::LocksTab(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

LocksTab::Answer LocksTab::load(const RangeQuestion& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    Answer answer;
    for (const LockStatistics& lock : lock_statistics(snapshot, question.range, context.stop)) {
        answer.locks.push_back({{{site_name(snapshot.site(lock.site))},
                                 count_cell(lock.waits),
                                 time_cell(lock.waited),
                                 time_cell(lock.longest_wait),
                                 count_cell(lock.holds),
                                 count_cell(lock.shared_holds),
                                 time_cell(lock.held),
                                 time_cell(lock.longest_hold)},
                                lock.site});
        Contention& contention = answer.contention[lock.site];
        if (lock.waits > 0) contention.longest_wait = std::make_shared<const Activity>(lock.longest_waiter);
        const std::size_t listed = std::min(lock.blockings.size(), most_table_rows);
        contention.left_out = lock.blockings.size() - listed;
        for (const Blocking& blocking : std::span(lock.blockings).first(listed)) {
            const Cell zone = blocking.holder == TrackId::none ? Cell() : zone_cell(snapshot, blocking.holder_zone);
            contention.blockings.push_back(
                {{track_cell(snapshot, blocking.waiter), track_cell(snapshot, blocking.holder), zone,
                  count_cell(blocking.waits), time_cell(blocking.waited)}});
        }
    }
    return answer;
}

void LocksTab::show_contention(Inspection& inspection, const TableRow& lock, const Contention& contention) {
    if (contention.longest_wait) {
        if (ImGui::Button("Go to the longest wait")) go_to_wait(inspection, contention.longest_wait);
        ImGui::SameLine();
        put_text("for", colors::dim_text);
        ImGui::SameLine();
    }
    put_text(lock.cells.front().text);
    if (contention.left_out > 0) {
        put_text(format_count(contention.left_out, "shorter row") + " left out", colors::dim_text);
    }
    put_table(blocking_columns, contention.blockings, "Nobody waited for it in this range.");
}

void LocksTab::show(Inspection& inspection) {
    put_answer(query_, RangeQuestion{inspection.snapshot, inspection.scoped()}, [&](const Answer& answer) {
        if (answer.locks.empty()) {
            return put_wrapped_text(inspection.snapshot->streams(BlockType::locks).empty()
                                        ? "No locks. Declare one with VISOR_LOCKABLE, or mark it with "
                                          "VISOR_LOCK_WAITING, VISOR_LOCK_ACQUIRED and VISOR_LOCK_RELEASING."
                                        : "No lock was used in this range.",
                                    colors::dim_text);
        }
        const auto chosen = std::ranges::find(answer.locks, inspection.highlighted, &TableRow::site);
        const TableRow& lock = chosen != answer.locks.end() ? *chosen : answer.locks.front();
        const auto show_locks = [&] {
            if (const TableRow* row = put_table(lock_columns, answer.locks, {}, inspection.highlighted)) {
                inspection.toggle_highlight(row->site);
            }
        };
        put_side_by_side(0.54F, show_locks,
                         [&] { show_contention(inspection, lock, answer.contention.at(lock.site)); });
    });
}

JobsTab::JobsTab(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

JobsTab::Answer JobsTab::load(const RangeQuestion& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    Answer answer;
    for (const auto& [site, queued, ran] : flow_statistics(snapshot, question.range, context.stop)) {
        answer.jobs.push_back(
            {{site_cell(snapshot.site(site)), count_cell(ran.count), time_cell(ran.total), time_cell(ran.mean()),
              time_cell(ran.max), time_cell(queued.mean()), time_cell(queued.max)},
             site});
    }
    for (const SiteStatistics& span : span_statistics(snapshot, question.range, context.stop)) {
        const Summary& summary = span.summary;
        answer.spans.push_back({{site_cell(snapshot.site(span.site)), count_cell(summary.count),
                                 time_cell(summary.total), time_cell(summary.mean()), time_cell(summary.max)},
                                span.site});
    }
    return answer;
}

void JobsTab::show(Inspection& inspection) {
    const auto put = [&](std::span<const TableColumn> columns, const TableRows& rows, std::string_view if_empty) {
        if (const TableRow* row = put_table(columns, rows, if_empty, inspection.highlighted)) {
            inspection.toggle_highlight(row->site);
        }
    };
    const char* no_jobs =
        inspection.snapshot->streams(BlockType::flows).empty()
            ? "No finished jobs. Put VISOR_FLOW_SUBMIT where one is queued, and VISOR_FLOW where it runs."
            : "No whole job lies in this range.";
    const char* no_spans = inspection.snapshot->streams(BlockType::spans).empty()
                               ? "No finished spans. Mark one with VISOR_SPAN_BEGIN and VISOR_SPAN_END."
                               : "No whole span lies in this range.";
    put_answer(query_, RangeQuestion{inspection.snapshot, inspection.scoped()}, [&](const Answer& answer) {
        put_side_by_side(
            0.6F, [&] { put(job_columns, answer.jobs, no_jobs); }, [&] { put(span_columns, answer.spans, no_spans); });
    });
}

}  // namespace visor

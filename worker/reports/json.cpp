// The JSON of the reports. Its keys are public: see docs/reports.md and docs/compare.md.

#include <nlohmann/json.hpp>

#include "worker/reports/gate.hpp"
#include "worker/reports/hitches.hpp"
#include "worker/reports/stats.hpp"
#include "worker/reports/text.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

using Json = nlohmann::ordered_json;

// In the order of their enums.
constexpr std::array cause_kinds{"zone", "unmarked", "lock_wait", "queued", "gpu_zone", "unknown", "other"};
constexpr std::array routes{"direct", "lock", "job", "meanwhile"};
constexpr std::array subject_kinds{"frames", "zone", "gpu_zone"};
constexpr std::array verdicts{"slower", "inconclusive", "not_slower", "faster"};
constexpr std::array parameter_kinds{"integer", "boolean", "trigger"};

template <typename Items, typename Convert>
Json list(const Items& items, Convert convert) {
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

Json joined(Json first, const Json& second) {
    first.update(second);
    return first;
}

template <typename Pair>
Json values_by_name(const Snapshot& capture) {
    Json object = Json::object();
    for (const Pair& pair : list_of<Pair>(capture)) {
        object[pair.name] = pair.value;
    }
    return object;
}

Json name_of(const Snapshot& capture, SiteId site) {
    return site == SiteId::none ? Json() : Json(capture.site(site).name);
}

Json name_of(const Snapshot& capture, TrackId track) {
    return track == TrackId::none ? Json() : Json(capture.track(track).name);
}

Json at_site(const Snapshot& capture, SiteId id, const Json& figures) {
    const Site& site = capture.site(id);
    return joined({{"name", site.name}, {"file", site.file}, {"line", site.line}}, figures);
}

Json json_of(const FrameStatistics& frames) {
    return {{"count", frames.count},
            {"mean_ns", frames.mean},
            {"p50_ns", frames.p50},
            {"p99_ns", frames.p99},
            {"max_ns", frames.max}};
}

Json json_of(const Snapshot& capture, const ThreadState& state) {
    const auto zone = [&](const Zone& each) { return at_site(capture, each.site, {{"start_ns", each.start}}); };
    const auto lock = [&](const LockUse& use) { return name_of(capture, use.site); };
    const auto holder = [&](const LockUse& use) { return name_of(capture, use.track); };
    const auto job = [&](const Flow& flow) -> Json {
        return {{"name", name_of(capture, flow.site)}, {"thread", name_of(capture, flow.ran_on)}};
    };
    return {
        {"name", name_of(capture, state.track)},
        {"zones", list(state.zones, zone)},
        {"waits_for_lock",
         state.waits_for ? Json{{"name", lock(*state.waits_for)}, {"holders", list(state.holders, holder)}} : Json()},
        {"waits_for_jobs", list(state.awaited, job)},
        {"holds_locks", list(state.holds, lock)},
        {"runs_job", state.job ? name_of(capture, state.job->site) : Json()},
        {"runs_fiber", name_of(capture, state.fiber)}};
}

Json json_of(const Snapshot& capture, const std::optional<IncidentReport>& report) {
    if (!report) return {};
    const Incident& incident = report->incident;
    const bool crashed = incident.kind == Incident::Kind::crash;
    return {{"kind", crashed ? "crash" : "stall"},
            {"line", incident_line(capture, incident)},
            {"time_ns", incident.end},
            {"signal", crashed ? Json(incident.signal_name) : Json()},
            {"thread", name_of(capture, incident.track)},
            {"stack", describe_stack(capture, incident.stack)},
            {"threads", list(report->threads, [&](const ThreadState& state) { return json_of(capture, state); })}};
}

Json costs_of(std::uint64_t self, std::uint64_t total) {
    return {{"self_samples", self}, {"total_samples", total}};
}

Json symbols_of(const CodeIndex& index, const StackWeights& weights) {
    const auto describe = [](const FunctionCost& cost) {
        const Function& function = *cost.function;
        return joined(joined({{"name", function.name}}, costs_of(cost.self, cost.total)),
                      {{"file", function.file}, {"line", function.line}});
    };
    std::map<CodeAddress, std::vector<FunctionCost>> inlined;
    for (const FunctionCost& cost : function_costs(index, weights, {.lists_inlined = true})) {
        if (cost.function->is_inlined) inlined[cost.function->symbol].push_back(cost);
    }
    std::map<CodeAddress, SymbolCosts> details = symbol_costs(index, weights);
    return list(function_costs(index, weights, {}), [&](const FunctionCost& cost) {
        const CodeAddress symbol = cost.function->symbol;
        Json lines = Json::array();
        for (const auto& [file, by_line] : details[symbol].lines) {
            for (const auto& [line, each] : by_line) {
                lines.push_back(joined({{"file", file}, {"line", line}}, costs_of(each.self, each.total)));
            }
        }
        return joined(
            describe(cost),
            {{"module", cost.function->image}, {"inlined", list(inlined[symbol], describe)}, {"lines", lines}});
    });
}

Json never_freed_in(const Stats& stats) {
    return list(stats.never_freed, [&](const auto& entry) {
        return Json{{"bytes", entry.second.amount},
                    {"count", entry.second.count},
                    {"stack", describe_stack(*stats.code, entry.first.second)}};
    });
}

Json json_of(const Snapshot& capture, const Cause& cause) {
    return {{"name", cause.site == SiteId::none ? cause_name(capture, cause) : capture.site(cause.site).name},
            {"kind", cause_kinds.at(static_cast<std::size_t>(cause.kind))},
            {"thread", cause.track == TrackId::none && cause.place.empty() ? Json() : Json(cause.place)},
            {"route", routes.at(static_cast<std::size_t>(cause.route))},
            {"via", name_of(capture, cause.route_site)},
            {"time_ns", cause.time},
            {"typical_ns", cause.typical},
            {"allocations", cause.allocations},
            {"typical_allocations", cause.typical_allocations},
            {"functions", cause.functions}};
}

Json json_of(const Snapshot& capture, const Hitch& hitch) {
    return {{"line", hitch_line(capture, hitch)},
            {"frame", hitch.frame_number},
            {"start_ns", hitch.start},
            {"duration_ns", hitch.length},
            {"typical_ns", hitch.typical},
            {"on_gpu", hitch.on_gpu},
            {"requested", hitch.requested},
            {"slow_frames", hitch.slow_frames},
            {"causes", list(hitch.causes, [&](const Cause& cause) { return json_of(capture, cause); })}};
}

Json json_of(const Snapshot& capture, const std::pair<const TrackId, TrackStats>& entry) {
    const auto& [track, counts] = entry;
    Json json{{"name", capture.track(track).name}, {"zone_count", counts.zones}};
    if (const ScheduledTime& time = counts.scheduled; counts.samples > 0 || time.known() > 0) {
        json.update({{"sample_count", counts.samples},
                     {"running_ns", time.running},
                     {"waiting_ns", time.waiting},
                     {"preempted_ns", time.preempted}});
    }
    if (capture.track(track).is_fiber) {
        json["fiber"] = {{"runs", counts.runs},
                         {"total_ns", counts.ran},
                         {"threads", list(counts.ran_on, [&](TrackId thread) { return name_of(capture, thread); })}};
    }
    return json;
}

Json json_of(const Snapshot& capture, const std::pair<SiteId, FrameStatistics>& set) {
    return joined({{"name", capture.site(set.first).name}}, json_of(set.second));
}

Json json_of(const Snapshot& capture, const FlowStatistics& flow) {
    return at_site(capture, flow.site,
                   {{"count", flow.ran.count},
                    {"queued_ns", flow.queued.total},
                    {"max_queued_ns", flow.queued.max},
                    {"run_ns", flow.ran.total},
                    {"max_run_ns", flow.ran.max}});
}

Json json_of(const Snapshot& capture, const LockStatistics& lock) {
    const auto blocking = [&](const Blocking& each) -> Json {
        return {{"waiter", name_of(capture, each.waiter)},
                {"holder", name_of(capture, each.holder)},
                {"holder_zone", name_of(capture, each.holder_zone)},
                {"waits", each.waits},
                {"wait_ns", each.waited}};
    };
    return at_site(capture, lock.site,
                   {{"holds", lock.holds},
                    {"shared_holds", lock.shared_holds},
                    {"hold_ns", lock.held},
                    {"max_hold_ns", lock.longest_hold},
                    {"waits", lock.waits},
                    {"wait_ns", lock.waited},
                    {"max_wait_ns", lock.longest_wait},
                    {"blocked", list(lock.blockings, blocking)}});
}

Json json_of(const Snapshot& capture, const PoolStats& entry) {
    const auto zone = [&](const ZoneTraffic& each) -> Json {
        return {{"name", name_of(capture, each.zone)},
                {"allocations", each.traffic.allocations},
                {"allocated_bytes", each.traffic.bytes}};
    };
    return {{"name", capture.site(entry.pool.site).name},
            {"live_bytes", entry.pool.bytes},
            {"live_allocations", entry.pool.allocations},
            {"peak_bytes", entry.pool.peak_bytes},
            {"in_doubt", entry.pool.in_doubt},
            {"allocations", entry.traffic.allocations},
            {"allocated_bytes", entry.traffic.bytes},
            {"frees", entry.traffic.frees},
            {"allocations_per_frame", {{"mean", entry.mean_per_frame}, {"max", entry.most_per_frame}}},
            {"zones", list(entry.zones, zone)}};
}

Json json_of(const Snapshot&, const SectionStats& section) {
    return {{"label", section.label},
            {"category", section.category},
            {"count", section.count},
            {"duration_ns", section.length},
            {"frames", json_of(section.frames)}};
}

Json json_of(const Snapshot&, const BudgetState& budget) {
    return {{"name", budget.name},
            {"limit_ns", budget.limit},
            {"frames_over", budget.frames_over},
            {"mean_ns", budget.mean},
            {"max_ns", budget.worst}};
}

Json json_of(const Snapshot&, const Parameter& parameter) {
    Json json{{"name", parameter.name}, {"kind", parameter_kinds.at(static_cast<std::size_t>(parameter.kind))}};
    if (parameter.kind == Parameter::Kind::integer) json["value"] = parameter.value;
    if (parameter.kind == Parameter::Kind::boolean) json["value"] = parameter.value != 0;
    return json;
}

Json json_of(const Snapshot&, const Bookmark& bookmark) {
    return {{"text", bookmark.text}, {"time_ns", bookmark.time}};
}

template <typename Items>
Json each_of(const Snapshot& capture, const Items& items) {
    return list(items, [&](const auto& item) { return json_of(capture, item); });
}

Json zones_of(const Stats& stats, const std::vector<SiteStatistics>& sites, bool with_self = true) {
    return list(sites, [&](const SiteStatistics& entry) {
        const Summary& summary = entry.summary;
        Json json = at_site(stats.capture, entry.site,
                            {{"count", summary.count},
                             {"total_ns", summary.total},
                             {"self_ns", summary.self},
                             {"min_ns", summary.min},
                             {"max_ns", summary.max}});
        if (!with_self) json.erase("self_ns");
        if (entry.context != GpuContextId::none) json["context"] = stats.context_name(entry.context);
        if (const SiteStatistics::Work& work = entry.work; work != SiteStatistics::Work()) {
            json.update({{"draws", work.draws},
                         {"dispatches", work.dispatches},
                         {"transfers", work.transfers},
                         {"barriers", work.barriers}});
        }
        return json;
    });
}

// In ASCII, so that no control character of a name reaches a terminal.
std::string written(const Json& report) {
    return report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string dump(const Snapshot& capture, Time duration, std::uint64_t dropped_events, const Json& rest) {
    const Json opening{{"program", capture.info.program},
                       {"duration_ns", duration},
                       {"dropped_events", dropped_events},
                       {"truncated", capture.truncated}};
    return written(joined(opening, rest));
}

}  // namespace

std::string to_json(const Stats& stats) {
    const Snapshot& capture = stats.capture;
    Json cpu_load = Json::object();
    for (const CpuLoadStats& load : stats.cpu_load) {
        cpu_load[load.of] = {{"mean_percent", load.mean_percent}, {"max_percent", load.max_percent}};
    }
    Json messages;
    for (std::size_t severity = 0; severity < stats.messages.size(); ++severity) {
        messages[severity_names[severity]] = stats.messages[severity];
    }
    return dump(capture, stats.duration, stats.dropped_events,
                {{"incident", json_of(capture, report_incident(capture))},
                 {"frames", json_of(stats.frames)},
                 {"named_frames", each_of(capture, stats.named_frames)},
                 {"whole_run", joined(json_of(stats.whole_run.frames), {{"estimated", stats.whole_run.estimated}})},
                 {"hitch_count", stats.hitches},
                 {"sections", each_of(capture, stats.sections)},
                 {"budgets", each_of(capture, stats.budgets)},
                 {"threads", each_of(capture, stats.tracks)},
                 {"zones", zones_of(stats, stats.zones)},
                 {"gpu_zones", zones_of(stats, stats.gpu_zones)},
                 {"spans", zones_of(stats, stats.spans, false)},
                 {"flows", each_of(capture, stats.flows)},
                 {"locks", each_of(capture, stats.locks)},
                 {"pools", each_of(capture, stats.pools)},
                 {"symbols", symbols_of(*stats.code, stats.samples)},
                 {"wait_symbols", symbols_of(*stats.code, stats.wait_stacks)},
                 {"never_freed", never_freed_in(stats)},
                 {"bookmarks", each_of(capture, stats.bookmarks)},
                 {"tags", values_by_name<Tag>(capture)},
                 {"parameters", each_of(capture, list_of<Parameter>(capture))},
                 {"host", values_by_name<HostFact>(capture)},
                 {"cpu_load", cpu_load},
                 {"message_counts", messages},
                 {"frame_image_count", stats.frame_images},
                 {"pauses", {{"count", stats.pauses}, {"total_ns", stats.paused}}}});
}

std::string to_json(const HitchReport& report) {
    const Snapshot& capture = report.capture;
    return dump(capture, capture.range.length(), report.dropped_events,
                {{"incident", json_of(capture, report.incident)}, {"hitches", each_of(capture, report.hitches)}});
}

std::string to_json(const GateReport& report) {
    const compare::Options& options = report.request.options;
    const auto side = [](const std::vector<std::string>& files, const std::vector<std::size_t>& frames, bool by_run) {
        Json runs = Json::array();
        for (std::size_t run = 0; run < files.size(); ++run) {
            runs.push_back({{"file", files[run]}, {"frames", by_run ? 0 : frames[run]}});
        }
        return runs;
    };
    const compare::Comparison& comparison = report.comparison;
    const auto row_of = [&](const compare::Row& row) -> Json {
        const auto time = [](bool is_known, double value) {
            return is_known ? Json(compare::rounded_time(value)) : Json();
        };
        return {{"kind", subject_kinds.at(raw(row.subject.kind))},
                {"name", row.subject.kind == compare::Subject::Kind::frames ? Json() : Json(row.subject.name)},
                {"verdict", verdicts.at(raw(row.verdict))},
                {"reasons", row.reasons},
                {"statistic", comparison.by_run ? "total" : (row.by_mean ? "mean" : "percentile")},
                {"a_ns", time(row.in_a, row.change.a)},
                {"b_ns", time(row.in_b, row.change.b)},
                {"noise_ns", time(!row.is_in_doubt, row.change.noise)},
                {"a_runs_ns", list(row.a_runs, compare::rounded_time)},
                {"b_runs_ns", list(row.b_runs, compare::rounded_time)}};
    };
    const char* const result = report.result == GateResult::pass         ? "pass"
                               : report.result == GateResult::regression ? "regression"
                                                                         : "inconclusive";
    return written({{"result", result},
                    {"percentile", options.percentile},
                    {"threshold_percent", options.thresholds.percent},
                    {"min_change_ns", options.thresholds.absolute},
                    {"a", side(report.request.a, comparison.a_frames, comparison.by_run)},
                    {"b", side(report.request.b, comparison.b_frames, comparison.by_run)},
                    {"warnings", comparison.warnings},
                    {"checks", list(comparison.rows, row_of)},
                    {"changed_zones", list(report.changed_zones, row_of)}});
}

}  // namespace visor

#include <fmt/format.h>

#include "worker/reports/hitches.hpp"
#include "worker/reports/stats.hpp"
#include "worker/reports/text.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {
namespace {

std::string zone_name(const Snapshot& capture, SiteId zone) {
    return zone == SiteId::none ? "(outside any zone)" : site_name(capture.site(zone));
}

TextTable::Row with_frames(TextTable::Row row, const FrameStatistics& frames) {
    row.push_back(format_count(frames.count));
    for (const Time time : {frames.mean, frames.p50, frames.p99, frames.max}) {
        if (frames.count > 0) row.push_back(format_time(time));
    }
    return row;
}

std::string frames_table(const Stats& stats) {
    TextTable table("<>>>>>", {"Frames", "Count", "Mean", "Median", "99%", "Max"});
    const auto add = [&](std::string name, const FrameStatistics& frames) {
        if (frames.count > 0) table.add(with_frames({std::move(name)}, frames));
    };
    add("main", stats.frames);
    const RunStatistics& run = stats.whole_run;
    if (run.frames.count != stats.frames.count) add(run.estimated ? "whole run (estimated)" : "whole run", run.frames);
    for (const auto& [set, frames] : stats.named_frames) {
        add(site_name(stats.capture.site(set)), frames);
    }
    return table.text();
}

std::string sections_table(const Stats& stats) {
    TextTable table("<<>>>>>>>", {"Section", "Category", "Count", "Total", "Frames", "Mean", "Median", "99%", "Max"});
    for (const SectionStats& section : stats.sections) {
        table.add(with_frames(
            {shown(section.label), shown(section.category), format_count(section.count), format_time(section.length)},
            section.frames));
    }
    return table.text();
}

std::string budgets_table(const Stats& stats) {
    TextTable table("<>>>>>", {"Budget", "Limit", "Frames over", "Mean", "Max", "In frame"});
    for (const BudgetState& budget : stats.budgets) {
        table.add({shown(budget.name), format_time(budget.limit), format_count(budget.frames_over),
                   format_time(budget.mean), format_time(budget.worst),
                   budget.worst > 0 ? std::to_string(budget.worst_frame.number) : ""});
    }
    return table.text();
}

std::string tracks_tables(const Stats& stats) {
    TextTable threads("<>", {"Thread", "Zones"});
    TextTable fibers("<>>><", {"Fiber", "Zones", "Runs", "Total", "Ran on"});
    for (const auto& [id, counts] : stats.tracks) {
        const Track& track = stats.capture.track(id);
        if (!track.is_fiber) {
            threads.add({track_name(track), format_count(counts.zones)});
            continue;
        }
        std::vector<std::string> names;
        for (const TrackId thread : counts.ran_on) {
            names.push_back(track_name(stats.capture.track(thread)));
        }
        fibers.add({track_name(track), format_count(counts.zones), format_count(counts.runs), format_time(counts.ran),
                    fmt::format("{}", fmt::join(names, ", "))});
    }
    return threads.text() + fibers.text();
}

std::string zones_table(const Stats& stats, bool on_gpu) {
    TextTable table("<>>>>>><<", {on_gpu ? "GPU zone" : "Zone", "Count", "Total", "Self", "Mean", "Min", "Max",
                                  "Location", on_gpu ? "Context" : ""});
    for (const auto& [id, context, summary, work] : on_gpu ? stats.gpu_zones : stats.zones) {
        const Site& site = stats.capture.site(id);
        table.add({site_name(site), format_count(summary.count), format_time(summary.total), format_time(summary.self),
                   format_time(summary.mean()), format_time(summary.min), format_time(summary.max),
                   short_location(site), shown(stats.context_name(context))});
    }
    return table.text();
}

std::string jobs_tables(const Stats& stats) {
    TextTable spans("<>>>>><", {"Span", "Count", "Total", "Mean", "Min", "Max", "Location"});
    for (const auto& [id, context, summary, work] : stats.spans) {
        const Site& site = stats.capture.site(id);
        spans.add({site_name(site), format_count(summary.count), format_time(summary.total),
                   format_time(summary.mean()), format_time(summary.min), format_time(summary.max),
                   short_location(site)});
    }
    TextTable flows("<>>>>>><",
                    {"Flow", "Count", "Mean queued", "Max queued", "Total run", "Mean run", "Max run", "Location"});
    for (const auto& [id, queued, ran] : stats.flows) {
        const Site& site = stats.capture.site(id);
        flows.add({site_name(site), format_count(ran.count), format_time(queued.mean()), format_time(queued.max),
                   format_time(ran.total), format_time(ran.mean()), format_time(ran.max), short_location(site)});
    }
    return spans.text() + flows.text();
}

std::string locks_tables(const Stats& stats) {
    const Snapshot& capture = stats.capture;
    TextTable locks("<>>>>>>><",
                    {"Lock", "Holds", "Shared", "Held", "Max hold", "Waits", "Waited", "Max wait", "Location"});
    TextTable blockings("<<<<>>", {"Waits for lock", "Waiter", "Holder", "Taken in", "Waits", "Waited"});
    for (const LockStatistics& lock : stats.locks) {
        const Site& site = capture.site(lock.site);
        locks.add({site_name(site), format_count(lock.holds), format_count(lock.shared_holds), format_time(lock.held),
                   format_time(lock.longest_hold), format_count(lock.waits), format_time(lock.waited),
                   format_time(lock.longest_wait), short_location(site)});
        for (const Blocking& blocking : lock.blockings) {
            const bool known = blocking.holder != TrackId::none;
            blockings.add({site_name(site), track_name(capture.track(blocking.waiter)),
                           known ? track_name(capture.track(blocking.holder)) : "(not known)",
                           known ? zone_name(capture, blocking.holder_zone) : "", format_count(blocking.waits),
                           format_time(blocking.waited)});
        }
    }
    return locks.text() + blockings.text();
}

std::string memory_tables(const Stats& stats) {
    TextTable pools("<>>>>>>>>", {"Pool", "Live", "Live count", "Peak", "Allocations", "Allocated", "Frees",
                                  "Per frame", "Max per frame"});
    TextTable zones("<<>>", {"Allocating zone", "Pool", "Allocations", "Allocated"});
    for (const PoolStats& entry : stats.pools) {
        const Pool& pool = entry.pool;
        const std::string name = site_name(stats.capture.site(pool.site));
        pools.add({name + (pool.in_doubt ? " (in doubt)" : ""), format_bytes(pool.bytes),
                   format_count(pool.allocations), format_bytes(pool.peak_bytes),
                   format_count(entry.traffic.allocations), format_bytes(entry.traffic.bytes),
                   format_count(entry.traffic.frees), format_number(entry.mean_per_frame),
                   format_count(entry.most_per_frame)});
        for (const ZoneTraffic& zone : entry.zones) {
            zones.add({zone_name(stats.capture, zone.zone), name, format_count(zone.traffic.allocations),
                       format_bytes(zone.traffic.bytes)});
        }
    }
    return pools.text() + zones.text();
}

std::string parameter_value(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::trigger) return "(trigger)";
    if (parameter.kind == Parameter::Kind::boolean) return parameter.value != 0 ? "on" : "off";
    return fmt::format("{} (from {} to {})", parameter.value, parameter.least, parameter.most);
}

std::string declarations_tables(const Stats& stats) {
    TextTable tags("<<", {"Tag", "Value"});
    for (const Tag& tag : list_of<Tag>(stats.capture)) {
        tags.add({shown(tag.name), shown(tag.value)});
    }
    TextTable parameters("<<", {"Parameter", "Value"});
    for (const Parameter& parameter : list_of<Parameter>(stats.capture)) {
        parameters.add({shown(parameter.name), parameter_value(parameter)});
    }
    TextTable bookmarks("<>", {"Bookmark", "At"});
    for (const Bookmark& bookmark : stats.bookmarks) {
        bookmarks.add({shown(bookmark.text), format_moment(bookmark.time, millisecond)});
    }
    return bookmarks.text() + tags.text() + parameters.text();
}

std::string host_tables(const Stats& stats) {
    TextTable loads("<>>", {"CPU load", "Mean", "Max"});
    for (const CpuLoadStats& load : stats.cpu_load) {
        loads.add(
            {shown(load.of), fmt::format("{:.1f}%", load.mean_percent), fmt::format("{:.1f}%", load.max_percent)});
    }
    TextTable host("<<", {"Host", ""});
    for (const HostFact& fact : list_of<HostFact>(stats.capture)) {
        host.add({shown(fact.name), shown(fact.value)});
    }
    return loads.text() + host.text();
}

std::string summary_lines(const Stats& stats) {
    std::string text;
    if (stats.section) {
        text += fmt::format("Only in section {}: {}\n", shown(stats.section->quoted()), format_time(stats.duration));
    }
    for (const Incident& incident : list_of<Incident>(stats.capture)) {
        text += incident_heading(stats.capture, incident) + " (see visor hitches)\n";
    }
    if (stats.hitches > 0) text += fmt::format("Hitches: {} (see visor hitches)\n", format_count(stats.hitches));
    std::vector<std::string> messages;
    for (std::size_t severity = stats.messages.size(); severity-- > 0;) {
        const std::uint64_t count = stats.messages[severity];
        if (count > 0) messages.push_back(format_count(count) + ' ' + severity_names[severity]);
    }
    if (!messages.empty()) text += fmt::format("Messages: {} (see visor messages)\n", fmt::join(messages, ", "));
    if (stats.pauses > 0) {
        text += fmt::format("Pauses: {}, for {} in all\n", format_count(stats.pauses), format_time(stats.paused));
    }
    if (stats.frame_images > 0) text += fmt::format("Frame images: {}\n", format_count(stats.frame_images));
    return text;
}

std::string function_place(const Function& function) {
    return function.file.empty() ? shown(function.image)
                                 : short_location({.file = function.file, .line = function.line});
}

std::string functions_table(const Stats& stats, const StackWeights& weights, bool waits) {
    constexpr std::size_t most_rows = 30;
    TextTable table("<>>>><", {waits ? "Waits in" : "Function", "Self", "Share", "Total", "Share", "Location"});
    const auto whole = static_cast<double>(total_of(weights));
    const auto share = [&](std::uint64_t part) {
        return fmt::format("{:.1f}%", 100 * static_cast<double>(part) / whole);
    };
    // Every wait is in the kernel's scheduler.
    std::vector<FunctionCost> costs = function_costs(*stats.code, weights, {.hides_external = waits});
    std::erase_if(costs, [&](const FunctionCost& cost) { return static_cast<double>(cost.total) < whole / 200; });
    costs.resize(std::min(costs.size(), waits ? most_rows / 3 : most_rows));
    for (const FunctionCost& cost : costs) {
        table.add({shown_function(cost.function->name, 60), format_count(cost.self), share(cost.self),
                   format_count(cost.total), share(cost.total), function_place(*cost.function)});
    }
    return table.text();
}

std::string stacks_tables(const Stats& stats) {
    TextTable threads("<>>>>", {"Sampled thread", "Samples", "Running", "Waiting", "Pre-empted"});
    for (const auto& [id, track] : stats.tracks) {
        TextTable::Row row{track_name(stats.capture.track(id)), format_count(track.samples)};
        const ScheduledTime& time = track.scheduled;
        if (time.known() > 0)
            row.insert(row.end(), {format_time(time.running), format_time(time.waiting), format_time(time.preempted)});
        if (track.samples > 0 || time.known() > 0) threads.add(row);
    }
    TextTable leaks("<><", {"Never freed, from", "Size", "Location"});
    for (const FunctionCost& cost : function_costs(*stats.code, stats.never_freed, {.hides_external = true})) {
        if (cost.self > 0)
            leaks.add(
                {shown_function(cost.function->name, 60), format_bytes(cost.self), function_place(*cost.function)});
    }
    return threads.text() + functions_table(stats, stats.samples, false) +
           functions_table(stats, stats.wait_stacks, true) + leaks.text();
}

}  // namespace

std::string to_text(const Stats& stats) {
    return heading(stats.capture, stats.dropped_events) + summary_lines(stats) + frames_table(stats) +
           sections_table(stats) + budgets_table(stats) + tracks_tables(stats) + zones_table(stats, false) +
           zones_table(stats, true) + jobs_tables(stats) + locks_tables(stats) + memory_tables(stats) +
           stacks_tables(stats) + declarations_tables(stats) + host_tables(stats);
}

}  // namespace visor

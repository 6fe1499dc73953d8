// What `visor stats` says about a capture, and its three forms.
#pragma once

#include <array>
#include <set>

#include "worker/queries/budgets.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/jobs.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/reports/scope.hpp"

namespace visor {

// A thread or a fiber. Only a fiber has runs.
struct TrackStats {
    std::uint64_t zones = 0;
    std::uint64_t runs = 0;
    Time ran = 0;
    std::set<TrackId> ran_on;
    std::uint64_t samples = 0;
    ScheduledTime scheduled;
};

struct PoolStats {
    Pool pool;  // in sections: live at the end of the last, and the peak within them
    MemoryTraffic traffic;
    double mean_per_frame = 0;  // allocations
    std::uint64_t most_per_frame = 0;
    std::vector<ZoneTraffic> zones;  // most bytes first
};

// Of the sections that have one category and label.
struct SectionStats {
    std::string category;
    std::string label;
    std::uint64_t count = 0;
    Time length = 0;
    FrameStatistics frames;
};

struct CpuLoadStats {
    std::string of;  // "game" or "machine"
    double mean_percent = 0;
    double max_percent = 0;
};

// Lists are in the order of the query that they come from.
struct Stats {
    const Snapshot& capture;
    std::optional<SectionName> section;
    Time duration = 0;
    std::uint64_t dropped_events = 0;

    FrameStatistics frames;
    std::vector<std::pair<SiteId, FrameStatistics>> named_frames;
    RunStatistics whole_run;  // not limited by `section`
    std::uint64_t hitches = 0;
    std::vector<BudgetState> budgets;
    std::vector<SectionStats> sections;  // in order of first start

    std::map<TrackId, TrackStats> tracks;
    std::vector<SiteStatistics> zones;
    std::vector<SiteStatistics> gpu_zones;
    std::vector<SiteStatistics> spans;
    std::vector<FlowStatistics> flows;
    std::vector<LockStatistics> locks;
    std::vector<PoolStats> pools;

    std::shared_ptr<const CodeIndex> code;
    StackWeights samples;
    StackWeights wait_stacks;
    StackWeights never_freed;  // at the end of the capture

    std::vector<CpuLoadStats> cpu_load;
    std::vector<Bookmark> bookmarks;
    std::array<std::uint64_t, VISOR_SEVERITY_FATAL + 1> messages{};  // by severity
    std::uint64_t frame_images = 0;
    std::uint64_t pauses = 0;
    Time paused = 0;

    std::string context_name(GpuContextId id) const;
};

// `capture` must outlive the result. Throws as scope_of_sections() does.
Stats make_stats(const Snapshot& capture, const std::optional<SectionName>& section);

std::string to_text(const Stats& stats);
std::string to_json(const Stats& stats);
std::string to_csv(const Stats& stats);

}  // namespace visor

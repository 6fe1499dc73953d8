#include "worker/hitches/job_index.hpp"

namespace visor {
namespace {

constexpr int max_generations = 8;
constexpr int max_candidates = 256;
// A job that waits may run others meanwhile, which then began after it and ended before it.
constexpr int max_nested = 16;

// How long after a job's end the thread that it held up may take to go on.
Time waking_time(Time waited) {
    return std::min(waited / 2, std::max(2 * millisecond, waited / 10));
}

}  // namespace

JobIndex::JobIndex(std::vector<Flow> flows) : flows_(std::move(flows)) {
    std::erase_if(flows_, [](const Flow& flow) { return flow.state == ZoneState::cut; });
    std::ranges::stable_sort(flows_, {}, &Flow::end);
    for (const Flow& flow : flows_) {
        by_id_[{false, flow.id}].push_back(&flow);
        if (flow.group != 0) by_id_[{true, flow.group}].push_back(&flow);
        by_track_[flow.ran_on].push_back(&flow);
    }
    for (auto& [track, list] : by_track_) {
        std::ranges::stable_sort(list, {}, &Flow::began);
    }
}

const Flow* JobIndex::awaited(TrackId track, TimeRange wait, std::span<const Await> awaits) const {
    const Flow* last = nullptr;
    for (const Await& await : awaits) {
        const auto named = by_id_.find({await.is_group, await.id});
        if (named == by_id_.end()) continue;
        for (auto at = named->second.rbegin(); at != named->second.rend() && (*at)->end > wait.start; ++at) {
            // The number may be used again later in the frame.
            if ((*at)->start >= wait.end || (*at)->ran_on == track) continue;
            if (last == nullptr || (*at)->end > last->end) last = *at;
            break;
        }
    }
    return last;
}

const Flow* JobIndex::likely(TrackId track, TimeRange wait) const {
    auto at = std::ranges::upper_bound(flows_, wait.end, {}, &Flow::end);
    for (int tried = 0; at != flows_.begin() && tried < max_candidates; ++tried) {
        const Flow& flow = *--at;
        if (flow.end < wait.end - waking_time(wait.length())) break;
        if (flow.state == ZoneState::whole && flow.ran_on != track && descends_from(flow, track)) return &flow;
    }
    return nullptr;
}

const Flow* JobIndex::predecessor(const Flow& job) const {
    const auto group = by_id_.find({true, job.group});
    if (group == by_id_.end() || job.ran_on == TrackId::none) return nullptr;
    auto at = std::ranges::upper_bound(group->second, job.began, {}, &Flow::end);
    // Strictly earlier in the list, so that a chain of them ends.
    at = std::min(at, std::ranges::lower_bound(group->second, &job));
    if (at == group->second.begin()) return nullptr;
    const Flow* const before = *--at;
    return job.began - before->end <= waking_time(job.began - job.start) ? before : nullptr;
}

const Flow* JobIndex::running_at(TrackId track, Time time) const {
    const auto found = by_track_.find(track);
    if (found == by_track_.end()) return nullptr;
    auto at = std::ranges::upper_bound(found->second, time, {}, &Flow::began);
    for (int tried = 0; at != found->second.begin() && tried < max_nested; ++tried) {
        if ((*--at)->end >= time) return *at;
    }
    return nullptr;
}

bool JobIndex::descends_from(const Flow& flow, TrackId track) const {
    const Flow* child = &flow;
    for (int generation = 0; generation < max_generations && child != nullptr; ++generation) {
        if (child->submitted_on == track) return true;
        child = running_at(child->submitted_on, child->start);
    }
    return false;
}

}  // namespace visor

// The jobs of one frame, and which of them a wait was for.
#pragma once

#include <map>
#include <span>

#include "worker/model/activity.hpp"

namespace visor {

// Each answer is null if there is no such job, and takes little time however many there are.
class JobIndex {
public:
    explicit JobIndex(std::vector<Flow> flows);
    JobIndex(const JobIndex&) = delete;
    JobIndex& operator=(const JobIndex&) = delete;

    // Of the jobs that `track` said it waits for, the one that finished last.
    const Flow* awaited(TrackId track, TimeRange wait, std::span<const Await> awaits) const;
    // With nothing said: a job of the track's own that ended just before the wait did.
    const Flow* likely(TrackId track, TimeRange wait) const;
    // The job of its group that ended just before it began, and so held it back or held its worker.
    const Flow* predecessor(const Flow& job) const;
    const Flow* running_at(TrackId track, Time time) const;

private:
    using List = std::vector<const Flow*>;

    bool descends_from(const Flow& flow, TrackId track) const;

    std::vector<Flow> flows_;                               // in order of end
    std::map<std::pair<bool, std::uint64_t>, List> by_id_;  // as an Await names them; in order of end
    std::map<TrackId, List> by_track_;                      // in order of beginning
};

}  // namespace visor

// Who waited for which lock, and for whom.
#pragma once

#include <set>
#include <stop_token>

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"

namespace visor {

// In order of start, with those that are open. A game can make millions of uncontended uses in a
// second, so keep the range short if they are wanted.
std::vector<LockUse> lock_uses_in(const Snapshot& snapshot, TimeRange range, bool only_contended,
                                  const std::stop_token& stop = {});

// The waits of one track for which another held the lock the longest.
struct Blocking {
    TrackId waiter{};
    TrackId holder{};  // none if it is not known
    SiteId holder_zone{};
    std::uint64_t waits = 0;
    Time waited = 0;
};

// For each other track, the parts of its waits for the same lock in which `hold` excluded it. Longest first.
std::vector<Blocking> waits_behind(const Snapshot& snapshot, const LockUse& hold, const std::stop_token& stop = {});

// Of all the locks that have one site.
struct LockStatistics {
    SiteId site{};
    std::uint64_t holds = 0;
    std::uint64_t shared_holds = 0;  // of those
    std::uint64_t waits = 0;
    Time held = 0;  // shared holds that overlap are each counted
    Time longest_hold = 0;
    Time waited = 0;
    Time longest_wait = 0;
    Time longest_wait_at = 0;
    std::set<TrackId> users;
    std::vector<Blocking> blockings;  // longest first
    LockUse longest_waiter;
};

// Over the parts of waits and holds that lie in `range`. Longest waited first.
std::vector<LockStatistics> lock_statistics(const Snapshot& snapshot, TimeRange range,
                                            const std::stop_token& stop = {});

}  // namespace visor

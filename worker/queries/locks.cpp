#include "worker/queries/locks.hpp"

#include "worker/blocks/summary.hpp"
#include "worker/queries/records.hpp"

namespace visor {

std::vector<LockUse> lock_uses_in(const Snapshot& snapshot, TimeRange range, bool only_contended,
                                  const std::stop_token& stop) {
    std::vector<LockUse> uses;
    const auto add = [&](const LockUse& use) {
        if (use.contended || !only_contended) uses.push_back(use);
    };
    if (only_contended) {
        visit_intervals<LockUse>(snapshot, {contended_locks}, range, add, stop);
    } else {
        visit_intervals<LockUse>(snapshot, {contended_locks, quiet_locks}, range, add, stop);
    }
    std::ranges::stable_sort(uses, {}, &LockUse::start);
    return uses;
}

std::vector<Blocking> waits_behind(const Snapshot& snapshot, const LockUse& hold, const std::stop_token& stop) {
    const TimeRange held{hold.acquired, hold.end};
    std::map<TrackId, Blocking> waiters;
    const auto add = [&](const LockUse& use) {
        if (use.lock != hold.lock || use.track == hold.track || (use.shared && hold.shared)) return;
        const Time waited = held.within({use.start, use.acquired}).length();
        if (waited <= 0) return;
        Blocking& waiter = waiters[use.track];
        waiter = {use.track, hold.track, hold.zone, waiter.waits + 1, Summary::wrapping_sum(waiter.waited, waited)};
    };
    visit_intervals<LockUse>(snapshot, {contended_locks}, held, add, stop);
    std::vector<Blocking> list;
    list.reserve(waiters.size());
    for (const auto& [track, waiter] : waiters) {
        list.push_back(waiter);
    }
    std::ranges::stable_sort(list, std::greater(), &Blocking::waited);
    return list;
}

std::vector<LockStatistics> lock_statistics(const Snapshot& snapshot, TimeRange range, const std::stop_token& stop) {
    std::map<SiteId, LockStatistics> locks;
    std::map<std::tuple<SiteId, TrackId, TrackId, SiteId>, Blocking> blockings;
    const auto add = [&](const LockUse& use) {
        if (use.state == ZoneState::cut) return;
        LockStatistics& lock = locks.try_emplace(use.site, LockStatistics{use.site}).first->second;
        lock.users.insert(use.track);
        if (const Time held = TimeRange{use.acquired, use.end}.within(range).length(); use.obtained && held >= 0) {
            ++lock.holds;
            lock.shared_holds += use.shared ? 1 : 0;
            lock.held = Summary::wrapping_sum(lock.held, held);
            lock.longest_hold = std::max(lock.longest_hold, held);
        }
        const TimeRange wait = TimeRange{use.start, use.acquired}.within(range);
        if (wait.length() <= 0) return;
        ++lock.waits;
        lock.waited = Summary::wrapping_sum(lock.waited, wait.length());
        if (wait.length() > lock.longest_wait) {
            lock.longest_wait = wait.length();
            lock.longest_wait_at = wait.start;
            lock.longest_waiter = use;
        }
        Blocking& blocking = blockings[{use.site, use.track, use.blocker, use.blocker_zone}];
        blocking = {use.track, use.blocker, use.blocker_zone, blocking.waits + 1,
                    Summary::wrapping_sum(blocking.waited, wait.length())};
    };
    visit_intervals<LockUse>(snapshot, {contended_locks, quiet_locks}, range, add, stop);

    for (const auto& [key, blocking] : blockings) {
        locks.at(std::get<0>(key)).blockings.push_back(blocking);
    }
    std::vector<LockStatistics> list;
    for (auto& [site, lock] : locks) {
        std::ranges::stable_sort(lock.blockings, std::greater(), &Blocking::waited);
        list.push_back(std::move(lock));
    }
    std::ranges::stable_sort(list, std::greater(),
                             [](const LockStatistics& lock) { return std::pair(lock.waited, lock.held); });
    return list;
}

}  // namespace visor

#include "worker/hitches/critical_path.hpp"

#include <set>

#include "worker/queries/gaps.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/self_time.hpp"

namespace visor {
namespace {

using Kind = Cause::Kind;
using Route = Cause::Route;

constexpr int max_links = 8;
constexpr Time least_job_wait = 20'000;

// How the frame came to wait for a track.
struct Chain {
    Route route = Route::direct;
    SiteId site{};
    int links = 0;

    Chain then(Route next, SiteId next_site) const { return {next, next_site, links + 1}; }
};

// Part of a track's time that is not its innermost zone's doing.
struct Diversion {
    TimeRange range;
    const LockUse* wait = nullptr;
    TrackId fiber{};  // with neither, events were lost
};

// The jobs and groups that a track has said it waits for, by the waiting zone that followed.
class Awaited {
public:
    Awaited(const std::vector<Await>& all, TrackId track, Time from) {
        std::ranges::copy_if(all, std::back_inserter(awaits_),
                             [&](const Await& await) { return await.track == track && await.time >= from; });
    }

    bool says_what_it_waits_for() const { return !awaits_.empty(); }

    // In order of time.
    const std::set<std::uint64_t>& during(SiteId site, TimeRange wait) {
        std::set<std::uint64_t>& ids = ids_[site];
        if (next_ < awaits_.size() && awaits_[next_].time <= wait.end) ids.clear();
        for (; next_ < awaits_.size() && awaits_[next_].time <= wait.end; ++next_) {
            ids.insert(awaits_[next_].id);
        }
        return ids;
    }

private:
    std::vector<Await> awaits_;
    std::size_t next_ = 0;
    std::map<SiteId, std::set<std::uint64_t>> ids_;
};

class Walk {
public:
    Walk(const Snapshot& snapshot, TimeRange frame, Time least_followed)
        : snapshot_(snapshot),
          least_followed_(least_followed),
          locks_(lock_uses_in(snapshot, frame, true)),
          flows_(intervals_in<Flow>(snapshot, frame)),
          awaits_(records_in<Await>(snapshot, {frame.start - millisecond, frame.end})) {
        std::ranges::stable_sort(flows_, {}, &Flow::end);
        for (const LockUse& use : locks_) {
            diversions_[use.track].push_back({{use.start, use.acquired}, &use});
            if (use.obtained) holds_[use.lock].push_back(&use);
        }
        for (const FiberRun& run : intervals_in<FiberRun>(snapshot, frame)) {
            diversions_[run.thread].push_back({range_of(run), nullptr, run.fiber});
        }
        for (const Gap& gap : gaps_in(snapshot, frame)) {
            if (gap.track != TrackId::none) diversions_[gap.track].push_back({range_of(gap)});
        }
        for (auto& [track, list] : diversions_) {
            std::erase_if(list, [](const Diversion& diversion) { return diversion.range.length() == 0; });
            std::ranges::sort(list, {}, [](const Diversion& diversion) { return diversion.range.start; });
        }
        for (auto& [lock, list] : holds_) {
            std::ranges::sort(list, {}, &LockUse::end);
        }
    }

    void walk(TrackId track, TimeRange range, Chain chain) {
        const std::vector<Diversion>& diversions = diversions_[track];
        auto next = diversions.begin();
        Awaited awaited(awaits_, track, range.start - millisecond);
        const bool is_fiber = snapshot_.track(track).is_fiber;
        visit_self_time(snapshot_, track, range, [&](const Stretch& stretch) {
            for (Time at = stretch.range.start; at < stretch.range.end;) {
                while (next != diversions.end() && next->range.end <= at) {
                    ++next;
                }
                const bool diverted = next != diversions.end() && next->range.start <= at;
                const Time change = next == diversions.end() ? max_time
                                    : diverted               ? next->range.end
                                                             : next->range.start;
                const TimeRange piece{at, std::min(change, stretch.range.end)};
                if (diverted) {
                    divert(*next, track, stretch.site, piece, chain);
                } else if (snapshot_.site(stretch.site).waiting || (is_fiber && stretch.excluded)) {
                    follow_job(track, stretch.site, piece, chain, awaited);
                } else {
                    add_zone(track, stretch.site, piece, chain);
                }
                at = piece.end;
            }
        });
    }

    Costs costs;

private:
    void add(Kind kind, SiteId site, TrackId track, TimeRange range, Chain chain) {
        if (range.length() <= 0) return;
        Cost& cost = costs[{kind, site, chain.route, chain.site}];
        cost.time += range.length();
        if (track != TrackId::none) cost.tracks[track] += range.length();
    }

    void add_zone(TrackId track, SiteId site, TimeRange range, Chain chain) {
        const Kind kind = site == SiteId::none ? Kind::unmarked : site == SiteId::lost ? Kind::unknown : Kind::zone;
        add(kind, kind == Kind::zone ? site : SiteId::none, track, range, chain);
    }

    // `outline` stands for all that the track did, if a closer look is not worth its cost.
    void enter(TrackId track, SiteId outline, TimeRange range, Chain chain) {
        if (range.length() >= least_followed_ && chain.links <= max_links) {
            walk(track, range, chain);
        } else {
            add_zone(track, outline, range, chain);
        }
    }

    void divert(const Diversion& diversion, TrackId track, SiteId zone, TimeRange range, Chain chain) {
        if (diversion.wait != nullptr) {
            follow_lock(*diversion.wait, range, chain);
        } else if (diversion.fiber == TrackId::none) {
            add_zone(track, SiteId::lost, range, chain);
        } else if (range.length() >= least_followed_) {
            enter(diversion.fiber, zone, range, chain.then(chain.route, chain.site));
        } else {
            add_zone(track, zone, range, chain);
        }
    }

    // From the end back, so that of several shared holders the one that let go last is at fault.
    void follow_lock(const LockUse& wait, TimeRange range, Chain chain) {
        const std::vector<const LockUse*>& holds = holds_[wait.lock];
        const auto first = std::ranges::upper_bound(holds, range.start, {}, &LockUse::end);
        // Whoever was in the way had let go by the time that the waiter had the lock.
        const auto last = std::ranges::upper_bound(holds, wait.obtained ? wait.acquired : max_time, {}, &LockUse::end);
        for (auto at = last; at > first && range.length() > 0;) {
            const LockUse& hold = **--at;
            const TimeRange held = TimeRange{hold.acquired, hold.end}.within(range);
            if (hold.track == wait.track || held.length() <= 0) continue;
            add(Kind::lock_wait, wait.site, wait.track, {held.end, range.end}, chain);
            enter(hold.track, hold.zone, held, chain.then(Route::lock, wait.site));
            range.end = held.start;
        }
        add(Kind::lock_wait, wait.site, wait.track, range, chain);
    }

    bool descends_from(const Flow& flow, TrackId track) const {
        const Flow* child = &flow;
        for (int generation = 0; generation < max_links && child->submitted_on != track; ++generation) {
            const auto parent = std::ranges::find_if(flows_, [&](const Flow& other) {
                return other.ran_on == child->submitted_on && TimeRange{other.began, other.end}.contains(child->start);
            });
            if (parent == flows_.end()) return false;
            child = &*parent;
        }
        return child->submitted_on == track;
    }

    // Of those that the track waited for, the one that finished last.
    const Flow* awaited_job(TrackId track, TimeRange wait, const std::set<std::uint64_t>& ids) const {
        for (auto flow = flows_.rbegin(); flow != flows_.rend() && flow->end > wait.start; ++flow) {
            const bool named = ids.contains(flow->id) || (flow->group != 0 && ids.contains(flow->group));
            if (named && flow->start < wait.end && flow->ran_on != track && flow->state != ZoneState::cut)
                return &*flow;
        }
        return nullptr;
    }

    // With nothing said: a job of the track's own that ended just before the wait did.
    const Flow* likely_job(TrackId track, TimeRange wait) const {
        const Time waking = std::min(wait.length() / 2, std::max(2 * millisecond, wait.length() / 10));
        for (auto at = std::ranges::upper_bound(flows_, wait.end, {}, &Flow::end); at != flows_.begin();) {
            const Flow& flow = *--at;
            if (flow.end < wait.end - waking) break;
            if (flow.state == ZoneState::whole && flow.ran_on != track && descends_from(flow, track)) return &flow;
        }
        return nullptr;
    }

    void follow_job(TrackId track, SiteId zone, TimeRange wait, Chain chain, Awaited& awaited) {
        const std::set<std::uint64_t>& ids = awaited.during(zone, wait);
        const Flow* const job = wait.length() < least_job_wait     ? nullptr
                                : !ids.empty()                     ? awaited_job(track, wait, ids)
                                : awaited.says_what_it_waits_for() ? nullptr
                                                                   : likely_job(track, wait);
        if (job == nullptr) return add_zone(track, zone, wait, chain);
        add_job(*job, track, zone, wait, chain);
    }

    const Flow* running_at(TrackId track, Time time) const {
        const auto runs = [&](const Flow& flow) { return flow.ran_on == track && flow.began <= time; };
        const auto found = std::find_if(std::ranges::lower_bound(flows_, time, {}, &Flow::end), flows_.end(), runs);
        return found != flows_.end() ? &*found : nullptr;
    }

    // `range` is part of the wait of `track` in `zone`.
    void add_job(const Flow& job, TrackId track, SiteId zone, TimeRange range, Chain chain) {
        // Until the job was submitted, the wait was for whoever had yet to submit it.
        const TimeRange before = TimeRange{0, job.start}.within(range);
        if (before.length() <= 0 || job.submitted_on == track || chain.links >= max_links) {
            add_zone(track, zone, before, chain);
        } else if (const Flow* const parent = running_at(job.submitted_on, job.start)) {
            add_job(*parent, track, zone, before, chain.then(chain.route, chain.site));
        } else {
            enter(job.submitted_on, SiteId::none, before, chain.then(chain.route, chain.site));
        }
        add(Kind::queued, job.site, TrackId::none, TimeRange{job.start, job.began}.within(range), chain);
        enter(job.ran_on, job.site, TimeRange{job.began, job.end}.within(range), chain.then(Route::job, job.site));
        add_zone(track, zone, TimeRange{job.end, max_time}.within(range), chain);
    }

    const Snapshot& snapshot_;
    const Time least_followed_;
    const std::vector<LockUse> locks_;
    std::vector<Flow> flows_;  // in order of end
    const std::vector<Await> awaits_;
    std::map<TrackId, std::vector<Diversion>> diversions_;        // in order of start
    std::map<std::uint64_t, std::vector<const LockUse*>> holds_;  // by lock, in order of end
};

}  // namespace

Costs critical_path(const Snapshot& snapshot, const Frame& frame, Time least_followed) {
    Walk walk(snapshot, range_of(frame), std::max<Time>(least_followed, 1));
    walk.walk(frame.track, range_of(frame), {});
    return std::move(walk.costs);
}

}  // namespace visor

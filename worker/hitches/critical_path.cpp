#include "worker/hitches/critical_path.hpp"

#include "worker/hitches/job_index.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/self_time.hpp"

namespace visor {
namespace {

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
    const std::vector<Await>& during(SiteId site, TimeRange wait) {
        std::vector<Await>& ids = ids_[site];
        if (next_ < awaits_.size() && awaits_[next_].time <= wait.end) ids.clear();
        for (; next_ < awaits_.size() && awaits_[next_].time <= wait.end; ++next_) {
            ids.push_back(awaits_[next_]);
        }
        return ids;
    }

private:
    std::vector<Await> awaits_;
    std::size_t next_ = 0;
    std::map<SiteId, std::vector<Await>> ids_;
};

class Walk {
public:
    Walk(const Snapshot& snapshot, TimeRange frame, Time least_followed)
        : snapshot_(snapshot),
          least_followed_(least_followed),
          locks_(lock_uses_in(snapshot, frame, true)),
          jobs_(intervals_in<Flow>(snapshot, frame)),
          awaits_(records_in<Await>(snapshot, {frame.start - millisecond, frame.end})) {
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
    void add(Cause::Kind kind, SiteId site, TrackId track, TimeRange range, Chain chain) {
        if (range.length() <= 0) return;
        Cost& cost = costs[{kind, site, chain.route, chain.site}];
        cost.time += range.length();
        if (track != TrackId::none) cost.tracks[track] += range.length();
    }

    void add_zone(TrackId track, SiteId site, TimeRange range, Chain chain) {
        const Cause::Kind kind = site == SiteId::none   ? Cause::Kind::unmarked
                                 : site == SiteId::lost ? Cause::Kind::unknown
                                                        : Cause::Kind::zone;
        add(kind, kind == Cause::Kind::zone ? site : SiteId::none, track, range, chain);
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
            add(Cause::Kind::lock_wait, wait.site, wait.track, {held.end, range.end}, chain);
            enter(hold.track, hold.zone, held, chain.then(Route::lock, wait.site));
            range.end = held.start;
        }
        add(Cause::Kind::lock_wait, wait.site, wait.track, range, chain);
    }

    void follow_job(TrackId track, SiteId zone, TimeRange wait, Chain chain, Awaited& awaited) {
        const std::vector<Await>& awaits = awaited.during(zone, wait);
        const Flow* job = nullptr;
        if (wait.length() >= least_job_wait) {
            job = awaited.says_what_it_waits_for() ? jobs_.awaited(track, wait, awaits) : jobs_.likely(track, wait);
        }
        if (job == nullptr) return add_zone(track, zone, wait, chain);
        add_zone(track, zone, TimeRange{job->end, max_time}.within(wait), chain);
        add_jobs(job, track, zone, TimeRange{0, job->end}.within(wait), chain);
    }

    // Goes back from `job` through those that it had to follow. `range` is part of the wait of `track` in `zone`.
    void add_jobs(const Flow* job, TrackId track, SiteId zone, TimeRange range, Chain chain) {
        for (int parents = 0; range.length() > 0;) {
            enter(job->ran_on, job->site, TimeRange{job->began, max_time}.within(range),
                  chain.then(Route::job, job->site));
            const Flow* const before = jobs_.predecessor(*job);
            const Time ready = before != nullptr ? before->end : job->start;
            add(Cause::Kind::queued, job->site, TrackId::none, TimeRange{ready, job->began}.within(range), chain);
            range.end = std::min(range.end, ready);
            if (before != nullptr) {
                job = before;
                continue;
            }
            // Until the job was submitted, the wait was for whoever had yet to submit it.
            if (job->submitted_on == track || ++parents > max_links) return add_zone(track, zone, range, chain);
            const Flow* const parent = jobs_.running_at(job->submitted_on, job->start);
            if (parent == nullptr)
                return enter(job->submitted_on, SiteId::none, range, chain.then(chain.route, chain.site));
            job = parent;
        }
    }

    const Snapshot& snapshot_;
    const Time least_followed_;
    const std::vector<LockUse> locks_;
    const JobIndex jobs_;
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

// The zones and messages of threads and fibers, for a Tracy viewer. Each end has a beginning, whatever
// blocks are missing.
#pragma once

#include <deque>

#include "worker/model/activity.hpp"
#include "worker/tracy/game/outlet.hpp"

namespace visor::tracy_wire {

class TrackFeed {
public:
    explicit TrackFeed(Outlet& out) : out_(out) {}

    void add_zones(const Block& block);
    void add(Message message);
    void add(const FiberRun& run);
    // A fiber's events go within its runs, so they wait until all runs up to `time` have been added.
    void flush(Time time);

private:
    struct Step {
        enum class Kind : std::uint8_t { none, begin, end, message };

        Time time = 0;
        SiteId site{};
        Kind kind{};
        VisorSeverity severity{};
        std::unique_ptr<Annotation> annotation;  // of an end; or the text of a message
        StackId stack{};
    };
    struct OpenZone {
        SiteId site{};
        Time start = 0;
        std::optional<std::size_t> step;  // if it began in the block at hand
    };
    struct State {
        std::vector<OpenZone> open;
        Time last = 0;
    };
    struct Fiber {
        std::deque<Step> steps;
        std::deque<FiberRun> runs;
    };
    class Reader;

    void write(const Step& step);
    void write_run(TrackId id, Fiber& fiber, TimeRange range, TrackId thread);

    Outlet& out_;
    std::unordered_map<TrackId, State> tracks_;
    std::vector<Step> steps_;
    std::map<TrackId, Fiber> fibers_;                  // those with anything waiting
    std::unordered_map<TrackId, FiberRun> last_runs_;  // as they were written
    std::size_t waiting_ = 0;
};

}  // namespace visor::tracy_wire

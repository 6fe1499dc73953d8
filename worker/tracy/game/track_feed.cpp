#include "worker/tracy/game/track_feed.hpp"

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/records.hpp"

namespace visor::tracy_wire {
namespace {

// Past this, the zones of fibers go out without waiting for their runs.
constexpr std::size_t max_waiting_steps = std::size_t{1} << 18;

}  // namespace

// Compares a block's zones with those that the viewer has open.
class TrackFeed::Reader final : public ZoneDecoder::NestingVisitor {
public:
    Reader(State& state, std::vector<Step>& steps) : state_(state), steps_(steps) {}

    void enter(SiteId site, Time start) override {
        const std::size_t depth = depth_++;
        std::vector<OpenZone>& open = state_.open;
        if (depth < open.size() && open[depth].site == site && open[depth].start == start) return;
        cut_down_to(depth);
        open.push_back({site, start, steps_.size()});
        add(site == SiteId::lost ? Step::Kind::none : Step::Kind::begin, start).site = site;
    }

    void leave(const Zone& zone) override {
        --depth_;
        if (const std::optional<std::size_t> begin = state_.open[depth_].step)
            steps_[*begin].stack = zone.annotation.stack;
        if (zone.state == ZoneState::open) return;
        cut_down_to(depth_ + 1);
        if (zone.state == ZoneState::cut) return cut(zone.end);
        state_.open.pop_back();
        Step& end = add(Step::Kind::end, zone.end);
        if (zone.annotation != Annotation()) end.annotation = std::make_unique<Annotation>(zone.annotation);
    }

private:
    Step& add(Step::Kind kind, Time time) {
        state_.last = std::max(state_.last, time);
        return steps_.emplace_back(Step{.time = state_.last, .kind = kind});
    }

    void cut_down_to(std::size_t depth) {
        while (state_.open.size() > depth) {
            cut(state_.last);
        }
    }

    // Tracy would count it in its statistics, so it is left out unless its beginning has gone already.
    void cut(Time time) {
        const OpenZone zone = state_.open.back();
        state_.open.pop_back();
        if (zone.step) {
            steps_[*zone.step].kind = Step::Kind::none;
        } else if (zone.site != SiteId::lost) {
            add(Step::Kind::end, time).annotation =
                std::make_unique<Annotation>(Annotation{.text = "Visor: its end was lost"});
        }
    }

    State& state_;
    std::vector<Step>& steps_;
    std::size_t depth_ = 0;
};

void TrackFeed::add_zones(const Block& block) {
    const TrackId track{block.series().stream};
    if (!out_.has_thread(track)) return;
    State& state = tracks_[track];
    steps_.clear();
    Reader reader(state, steps_);
    ZoneDecoder(block).read_nesting(reader);
    for (OpenZone& zone : state.open) {
        zone.step.reset();
    }
    if (out_.snapshot().track(track).is_fiber) {
        waiting_ += steps_.size();
        std::deque<Step>& steps = fibers_[track].steps;
        const auto added =
            steps.insert(steps.end(), std::move_iterator(steps_.begin()), std::move_iterator(steps_.end()));
        std::ranges::inplace_merge(steps, added, {}, &Step::time);
        if (waiting_ > max_waiting_steps) flush(max_time);
        return;
    }
    out_.writer.select(out_.thread(track));
    for (const Step& step : steps_) {
        write(step);
    }
}

void TrackFeed::add(Message message) {
    Step step{message.time, {}, Step::Kind::message, message.severity, std::make_unique<Annotation>(), message.stack};
    step.annotation->text = std::move(message.text);
    if (out_.snapshot().track(message.track).is_fiber && out_.has_thread(message.track)) {
        std::deque<Step>& steps = fibers_[message.track].steps;
        steps.insert(std::ranges::upper_bound(steps, message.time, {}, &Step::time), std::move(step));
        if (++waiting_ > max_waiting_steps) flush(max_time);
        return;
    }
    out_.writer.select(out_.thread(message.track));
    write(step);
}

void TrackFeed::add(const FiberRun& run) {
    if (!out_.has_thread(run.fiber)) return;
    fibers_[run.fiber].runs.push_back(run);
    if (++waiting_ > max_waiting_steps) flush(max_time);
}

void TrackFeed::write(const Step& step) {
    EventWriter& writer = out_.writer;
    const auto put_text = [&](Kind kind, std::string_view text) {
        if (text.empty()) return;
        writer.stage(text);
        writer.put({.kind = kind});
    };
    if (step.kind == Step::Kind::begin) {
        out_.put({.kind = Kind::zone_begin,
                  .traits = out_.put_stack(step.stack),
                  .time = step.time,
                  .key = out_.location(step.site)});
        if (!out_.has_location(step.site)) put_text(Kind::zone_name, out_.snapshot().site(step.site).name);
    } else if (step.kind == Step::Kind::end) {
        if (const Annotation* const annotation = step.annotation.get()) {
            put_text(Kind::zone_name, annotation->name);
            put_text(Kind::zone_text, annotation->text);
            if (annotation->value)
                writer.put({.kind = Kind::zone_value, .value = static_cast<std::uint64_t>(*annotation->value)});
            if (annotation->color != 0) writer.put({.kind = Kind::zone_color, .color = annotation->color});
        }
        out_.put({.kind = Kind::zone_end, .time = step.time});
    } else if (step.kind == Step::Kind::message) {
        const auto traits = static_cast<std::uint8_t>(staged | out_.put_stack(step.stack));
        writer.stage(step.annotation->text);
        out_.put(
            {.kind = Kind::message, .traits = traits, .time = step.time, .mode = std::uint64_t{step.severity} << 4});
    }
}

void TrackFeed::flush(Time time) {
    for (auto at = fibers_.begin(); at != fibers_.end();) {
        auto& [id, fiber] = *at;
        for (; !fiber.runs.empty() && fiber.runs.front().end <= time; fiber.runs.pop_front(), --waiting_) {
            const FiberRun& run = fiber.runs.front();
            write_run(id, fiber, {run.start, run.end}, run.thread);
        }
        // A long run goes out in pieces.
        const auto later = std::ranges::upper_bound(fiber.steps, time, {}, &Step::time);
        if (fiber.runs.empty() && later != fiber.steps.begin()) {
            TrackId thread = last_runs_[id].thread;
            for (const FiberRun& run : list_of<FiberRun>(out_.snapshot())) {
                if (run.fiber == id) thread = run.thread;
            }
            write_run(id, fiber, {fiber.steps.front().time, later[-1].time}, thread);
        }
        at = fiber.steps.empty() && fiber.runs.empty() ? fibers_.erase(at) : std::next(at);
    }
}

void TrackFeed::write_run(TrackId id, Fiber& fiber, TimeRange range, TrackId thread) {
    FiberRun& last = last_runs_[id];
    if (!fiber.steps.empty()) range.start = std::min(range.start, fiber.steps.front().time);
    range.start = std::max(range.start, last.end);
    last = {range.start, std::max(range.start, range.end), id, thread};
    const std::uint32_t carrier = out_.thread(thread);
    out_.writer.select(carrier);
    out_.put({.kind = Kind::fiber_enter, .time = last.start, .thread = carrier, .key = out_.thread(id)});
    for (; !fiber.steps.empty() && fiber.steps.front().time <= last.end; fiber.steps.pop_front(), --waiting_) {
        write(fiber.steps.front());
    }
    out_.put({.kind = Kind::fiber_leave, .time = last.end, .thread = carrier});
}

}  // namespace visor::tracy_wire

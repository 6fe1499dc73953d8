#include "worker/collector/sampled_threads.hpp"

namespace visor {

void SampledThreads::set_rate(std::uint32_t hz) {
    if (hz == state_.hz && state_.problem.empty()) return;
    if (sampler_) {
        sampler_->stop();
        collect();
        finish();
        spans_.forget();
        sampler_.reset();
        std::erase_if(threads_, [this](const auto& entry) {
            retire(entry.second);
            return !entry.second.is_adopted;
        });
    }
    state_ = {};
    try {
        if (hz > 0) sampler_ = Sampler::start(hz);
        state_ = {hz, sampler_ && sampler_->is_privileged()};
    } catch (const std::runtime_error& error) {
        state_.problem = error.what();
    }
    list_ = encode_list<Sampling>({state_});
}

void SampledThreads::retire(const Thread& thread) {
    if (thread.track != TrackId::none && !thread.is_adopted) all_.builder.end_track(thread.track);
}

void SampledThreads::adopt(std::uint64_t thread, TrackId track) {
    Thread& entry = threads_[thread];
    spans_.end(entry.track, all_.clock.now());
    retire(entry);
    entry = {track, true};
}

// While it samples, more of the thread's events are on their way, and the last says that it has ended.
void SampledThreads::disown(std::uint64_t thread) {
    if (!sampler_) threads_.erase(thread);
}

void SampledThreads::collect() {
    if (!sampler_) return;
    const ThreadEvents taken = sampler_->take();
    const Time until = all_.clock.time_of(taken.complete_until);
    if (taken.lost > 0) {
        all_.builder.count_loss(TrackId::none, {until, until}, taken.lost);
        spans_.forget();
    }
    for (const ThreadEvent& event : taken.events) {
        take(event, all_.clock.time_of(event.time));
    }
    if (all_.pauses.is_paused()) spans_.forget();
    spans_.extend(until, 100 * millisecond);
}

void SampledThreads::take(const ThreadEvent& event, Time time) {
    using Kind = ThreadEvent::Kind;
    Thread& thread = threads_[event.thread];
    if (event.kind == Kind::ended) {
        spans_.end(thread.track, time);
        retire(thread);
        threads_.erase(event.thread);
        return;
    }
    if (event.kind == Kind::named) {
        thread.name = event.name;
        if (thread.track != TrackId::none && !thread.is_adopted) all_.builder.name_track(thread.track, event.name);
        return;
    }
    if (all_.pauses.overlap({time, time})) return;
    if (thread.track == TrackId::none) {
        thread.track = writers_.add_track();
        all_.builder.add_track({thread.track, thread.name, event.thread}, time);
    }
    if (event.kind >= Kind::runs) {
        const auto state = static_cast<ThreadSpan::State>(raw(event.kind) - raw(Kind::runs));
        return spans_.change(thread.track, time, state, event.core);
    }
    if (event.addresses.empty()) return;
    const StackId callers = all_.code.intern(std::span(event.addresses).subspan(1), time, event.kind == Kind::sample);
    const CodeAddress address = all_.code.locate_sampled(event.addresses.front(), time);
    if (event.kind == Kind::wait_stack)
        return all_.builder.add(Series{BlockType::wait_stacks, raw(thread.track)}, WaitStack{time, address, callers});
    all_.builder.add(Series{BlockType::samples, raw(thread.track)},
                     Sample{time, address, callers, one_second / state_.hz});
    if (Sampler::sees_switches && !spans_.knows(thread.track))
        spans_.change(thread.track, time, ThreadSpan::State::running, event.core);
}

}  // namespace visor

#include "worker/tracy/viewer/serial_events.hpp"

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_waiting_events = std::size_t{1} << 20;
constexpr std::size_t max_frame_starts = std::size_t{1} << 16;
constexpr std::size_t max_waiting_images = 1024;

}  // namespace

void SerialEvents::add(Thread& thread, Time time, const std::variant<LockEvent, AllocationEvent, FrameEvent>& event,
                       StackId stack) {
    waiting_.push_back({&thread, time, event, stack});
    if (waiting_.size() > max_waiting_events) take_oldest();
}

void SerialEvents::release(Time time) {
    while (!waiting_.empty() &&
           (waiting_.front().time <= time || waiting_.front().thread->is_known_until(waiting_.front().time))) {
        take_oldest();
    }
}

void SerialEvents::take_oldest() {
    const Waiting& oldest = waiting_.front();
    Origin origin = oldest.thread->origin_at(oldest.time);
    origin.stack = oldest.stack;
    if (const auto* const lock = std::get_if<LockEvent>(&oldest.event)) {
        const Time waited = locks.add(*lock, origin, false);
        if (origin.track == oldest.thread->track().id()) oldest.thread->track().count_wait(waited);
    } else if (const auto* const allocation = std::get_if<AllocationEvent>(&oldest.event)) {
        pools.add(*allocation, origin);
    } else {
        frames_.add(std::get<FrameEvent>(oldest.event), oldest.thread->track(), oldest.time);
    }
    waiting_.pop_front();
}

void SerialEvents::add_frame_start(Time time) {
    frame_starts_.push_back(time);
    ++frame_count_;
    if (frame_starts_.size() > max_frame_starts) frame_starts_.pop_front();
    place_images();
}

void SerialEvents::add_image(std::uint64_t place, FrameImage image) {
    if (images_.size() < max_waiting_images) images_.emplace(place, std::move(image));
    place_images();
}

void SerialEvents::place_images() {
    while (!images_.empty() && images_.begin()->first < frame_count_) {
        auto node = images_.extract(images_.begin());
        const std::uint64_t age = frame_count_ - node.key();
        if (age > frame_starts_.size()) continue;
        node.mapped().time = std::min(max_time, frame_starts_[frame_starts_.size() - age] + 1);
        builder_.add(node.mapped());
    }
}

}  // namespace visor::tracy_wire

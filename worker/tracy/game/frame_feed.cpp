#include "worker/tracy/game/frame_feed.hpp"

#include "worker/queries/frames.hpp"
#include "worker/tracy/images.hpp"

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_marks = std::size_t{1} << 15;
constexpr std::size_t max_pending_images = 256;

}  // namespace

FrameFeed::FrameFeed(Outlet& out) : out_(out), joined_(out.snapshot().range.start) {
    // So that the viewer's numbers are near Visor's.
    const std::vector<Frame> first = frame_times_in(out.snapshot(), main_frames, {joined_, joined_});
    if (!first.empty()) frames_before_ = std::min<std::uint64_t>(first.front().number, INT32_MAX);
}

void FrameFeed::add(SiteId set, const Frame& frame) {
    if (set == main_frames) {
        const Time last = marks_.empty() ? joined_ : marks_.back();
        if (frame.start < last) return;
        if (frame.start > last || marks_.empty()) mark(frame.start);
        return mark(frame.end);
    }
    // A set cannot change its sort later, and this one can hold any frames.
    Time& last = named_ends_[set];
    if (frame.start < last) return;
    last = frame.end;
    out_.put({.kind = Kind::frame_begin, .time = frame.start, .key = Outlet::name_key(set)});
    out_.put({.kind = Kind::frame_end, .time = frame.end, .key = Outlet::name_key(set)});
}

void FrameFeed::mark(Time time) {
    out_.put({.kind = Kind::frame_mark, .time = time});
    marks_.push_back(time);
    ++mark_count_;
    if (marks_.size() > max_marks) marks_.pop_front();
}

void FrameFeed::add(FrameImage image) {
    images_.push_back(std::move(image));
    if (images_.size() > max_pending_images) flush(images_.front().time);
}

void FrameFeed::flush(Time time) {
    for (; !images_.empty() && images_.front().time <= time; images_.pop_front()) {
        const auto later = std::ranges::upper_bound(marks_, images_.front().time);
        const std::uint64_t count = mark_count_ - static_cast<std::uint64_t>(marks_.end() - later);
        // A frame can have one.
        if (later == marks_.begin() || count <= pictured_) continue;
        pictured_ = count;
        const FrameImage image = to_wire(std::move(images_.front()));
        out_.put({.kind = Kind::staged_image, .payload = image.bc1});
        out_.put({.kind = Kind::image, .id = frames_before_ + count + 1, .value = image.width, .extra = image.height});
    }
}

}  // namespace visor::tracy_wire

// What a renderer's draws refer to, kept until the GPU has surely finished with it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace visor {

// A Frame has the member `free_from`: the number of the first draw at which it has surely finished.
template <typename Frame>
class FramesInFlight {
public:
    explicit FramesInFlight(std::uint32_t count) : count_(count) {}

    void set_count(std::uint32_t count) {
        for (Frame& frame : frames_) {
            frame.free_from += std::max(count, count_) - count_;
        }
        count_ = count;
    }

    // Null if none matches. It may be in flight.
    template <typename Matches>
    Frame* find(Matches matches) {
        const auto found = std::ranges::find_if(frames_, matches);
        return found != frames_.end() ? &*found : nullptr;
    }

    // The one that has been free for longest, so that none keeps an old pipeline or texture for ever.
    Frame& free_frame() {
        const auto oldest = std::ranges::min_element(frames_, {}, &Frame::free_from);
        return oldest != frames_.end() && oldest->free_from <= draws_ ? *oldest : frames_.emplace_back();
    }

    // Counts a draw that refers to the frame.
    void use(Frame& frame) { frame.free_from = draws_++ + count_; }

private:
    std::uint32_t count_;
    std::vector<Frame> frames_;
    std::uint64_t draws_ = 0;
};

}  // namespace visor

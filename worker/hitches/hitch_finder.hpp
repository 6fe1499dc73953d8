// Goes through the frames of a running recording, and explains the slow ones.
#pragma once

#include <deque>

#include "worker/model/hitch.hpp"
#include "worker/queries/frames.hpp"

namespace visor {

struct Finding {
    std::optional<Hitch> hitch;  // none for a call of visor_hitch() in no frame
    TimeRange range;             // the slow frames and their neighbours
    bool wants_capture = false;
};

// For one thread at a time. It is given ever later snapshots of one recording.
class HitchFinder {
public:
    // A frame that is longer than `limit` is a hitch whatever the median, and is worth a capture.
    explicit HitchFinder(std::optional<Time> limit) : limit_(limit) {}

    // The frame that `time` lies in is a hitch.
    void request(Time time) { requests_.push_back(time); }

    // A hitch is found once the GPU's times and a few more frames are in, or at once if `hurried`.
    std::vector<Finding> examine(const Snapshot& snapshot, bool hurried);

    std::uint64_t count() const { return count_; }

private:
    // Slow frames with no more than two others between them.
    struct Run {
        TimeRange range;
        std::optional<FrameCost> worst;
        std::optional<FrameCost> worst_on_gpu;
        Time typical = 0;
        Time typical_on_gpu = 0;
        std::vector<FrameCost> before;  // the latest ordinary frames
        std::uint64_t slow_frames = 0;
        int ordinary_since = 0;
        bool requested = false;
        bool over_limit = false;
    };

    void add(const FrameCost& cost);
    void close_run();
    bool is_slow(Time length, const std::deque<Time>& recent) const;
    static Hitch describe(const Snapshot& snapshot, const Run& run, bool explained);

    const std::optional<Time> limit_;
    SiteId set_{};
    std::uint64_t last_number_ = 0;
    Time examined_until_ = 0;
    std::uint64_t count_ = 0;
    std::vector<Time> requests_;
    std::deque<Time> lengths_;
    std::deque<Time> gpu_times_;
    std::deque<FrameCost> recent_;
    std::deque<FrameCost> ordinary_;
    std::optional<Run> run_;
    std::vector<Run> closed_;
};

}  // namespace visor

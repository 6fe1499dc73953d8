// The searches behind inspect mode's frame graph and keys, against a plain list of the frames.
#include "worker/queries/frame_search.hpp"

#include <random>

#include <gtest/gtest.h>

#include "tests/support/synthetic_recording.hpp"

namespace visor::test {
namespace {

constexpr Time budget = 16'000'000;

class FrameSearch : public testing::Test {
protected:
    FrameSearch() {
        Time now = 0;
        for (std::uint64_t number = 1; number <= 3000; ++number) {
            if (below(300) == 0) now += below(30'000'000'000);
            const Time length = 1 + below(below(200) == 0 ? 200 * budget : budget);
            frames.push_back({number, now, now + length});
            recording.add(main_frames, frames.back());
            now += length;
            if (number % 100 == 0) recording.seal();
        }
        snapshot = recording.publish();
    }

    Time below(Time limit) { return static_cast<Time>(random() % limit); }
    // Often exactly a frame's start, where the searches must be strict.
    Time any_time() {
        return below(2) == 0 ? frames[below(3000)].start : below(frames.back().end + 2 * budget) - budget;
    }

    std::mt19937_64 random{11};
    SyntheticRecording recording;
    std::vector<Frame> frames;
    SnapshotPtr snapshot;
};

TEST_F(FrameSearch, FindsTheNearestFrameOrHitchOnEitherSide) {
    for (int attempt = 0; attempt < 400; ++attempt) {
        const Time time = any_time();
        const std::optional<Time> limit = attempt % 2 == 0 ? std::optional(budget) : std::nullopt;
        Frame before;
        Frame after;
        for (const Frame& frame : frames) {
            if (limit && frame.length() <= 16'800'000) continue;
            if (frame.start < time) before = frame;
            if (frame.start > time && after.number == 0) after = frame;
        }
        EXPECT_EQ(frame_before(*snapshot, main_frames, time, limit).value_or(Frame{}).number, before.number);
        EXPECT_EQ(frame_after(*snapshot, main_frames, time, limit).value_or(Frame{}).number, after.number);
    }
}

TEST_F(FrameSearch, FramesAroundATimeAreCentredOnItUnlessHistoryEnds) {
    for (const auto& [index, first] : {std::pair{0, 1}, {49, 1}, {51, 2}, {1500, 1451}, {2990, 2901}}) {
        const std::vector<Frame> around = frames_around(*snapshot, main_frames, frames[index].start, 100);
        ASSERT_EQ(around.size(), 100U);
        EXPECT_EQ(around.front().number, first);
        EXPECT_EQ(around.back().number, first + 99);
    }
    EXPECT_EQ(frames_around(*snapshot, main_frames, 0, 5000).size(), frames.size());
}

TEST_F(FrameSearch, ColumnsHoldEveryFrameOnceAndKeepTheSlowest) {
    for (const Time resolution : {Time{1}, budget, 100 * budget, max_time}) {
        auto first = frames.begin();
        for (const FrameColumn& column : frame_columns(*snapshot, main_frames, snapshot->range, resolution)) {
            ASSERT_LE(column.count, frames.end() - first);
            const auto end = first + static_cast<std::ptrdiff_t>(column.count);
            EXPECT_EQ(column.range, (TimeRange{first->start, (end - 1)->end}));
            EXPECT_EQ(column.slowest.number, std::ranges::max_element(first, end, {}, &Frame::length)->number);
            first = end;
        }
        EXPECT_EQ(first, frames.end());
    }
}

}  // namespace
}  // namespace visor::test

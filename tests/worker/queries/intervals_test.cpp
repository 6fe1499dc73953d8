// The lanes of intervals and the search of messages, against brute force on seeded random input.
#include <random>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/synthetic_recording.hpp"
#include "worker/queries/interval_lanes.hpp"
#include "worker/queries/messages.hpp"

namespace visor {
namespace {

constexpr TimeRange all_time{0, max_time};

class Intervals : public testing::Test {
protected:
    Time below(Time limit) { return static_cast<Time>(random() % static_cast<std::uint64_t>(limit)); }

    // Returns them.
    std::vector<Span> add_spans(std::uint64_t count, Time longest) {
        std::vector<Span> spans;
        for (std::uint64_t id = 0; id < count; ++id) {
            const Time start = below(100'000);
            spans.push_back({start, start + below(below(10) == 0 ? longest : 40), id});
            recording.builder().add(spans.back());
        }
        return spans;
    }

    SyntheticRecording recording;
    std::mt19937_64 random{3};
};

TEST_F(Intervals, EachIsInOneCrowdAndNoLaneHasAnOverlap) {
    const std::vector<Span> spans = add_spans(20'000, 30'000);
    const SnapshotPtr snapshot = recording.publish();
    for (const Time resolution : {1, 64, 4096}) {
        const CrowdLanes<Span> lanes = span_lanes(*snapshot, all_time, resolution);
        EXPECT_LE(lanes.size(), most_interval_lanes);
        std::uint64_t count = 0;
        Time busy = 0;
        for (const auto& lane : lanes) {
            EXPECT_LE(std::ssize(lane), 2 * (100'000 / resolution + 1));
            Time end = 0;
            for (const Crowd<Span>& crowd : lane) {
                ASSERT_LE(std::exchange(end, crowd.range.end), crowd.range.start);
                count += crowd.count;
                busy += crowd.busy;
            }
        }
        for (const Span& span : spans) {
            busy -= span.end - span.start;
        }
        EXPECT_EQ(count, spans.size());
        EXPECT_EQ(busy, 0);
    }
}

TEST_F(Intervals, AWideOneStandsAloneWhileThereAreLanes) {
    std::set<std::uint64_t> wide;
    for (const Span& span : add_spans(2000, 1500)) {
        if (span.end - span.start >= 256) wide.insert(span.id);
    }
    ASSERT_GT(wide.size(), 100U);
    for (const auto& lane : span_lanes(*recording.publish(), all_time, 256)) {
        for (const Crowd<Span>& crowd : lane) {
            if (crowd.count == 1 && crowd.range == range_of(crowd.chief)) wide.erase(crowd.chief.id);
        }
    }
    EXPECT_THAT(wide, testing::IsEmpty());
}

TEST_F(Intervals, AShortWaitOutranksLongerHoldsInItsCrowd) {
    const TrackId thread = recording.track("main");
    recording.builder().add(quiet_locks, LockUse{.start = 0, .acquired = 0, .end = 90, .track = thread});
    recording.builder().add(contended_locks,
                            LockUse{.start = 100, .acquired = 102, .end = 103, .track = thread, .contended = true});
    const Crowd<LockUse> crowd = lock_lanes(*recording.publish(), all_time, 1000, false).at(thread).at(0).at(0);
    EXPECT_EQ(std::pair(crowd.count, crowd.chief.start), std::pair(std::uint64_t{2}, Time{100}));
}

TEST_F(Intervals, ACancelledQueryReadsNothing) {
    add_spans(100, 100);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THAT(span_lanes(*recording.publish(), all_time, 1, stop.get_token()), testing::IsEmpty());
}

TEST_F(Intervals, PagesOfASearchHoldEachMatchOnceEvenAmongEqualTimes) {
    const TrackId tracks[] = {recording.track("a"), recording.track("b")};
    std::multiset<std::string> wanted;
    for (int index = 0; index < 3000; ++index) {
        const Message message{below(20), tracks[below(2)], static_cast<VisorSeverity>(below(6)),
                              (below(2) == 0 ? "a Hit " : "miss ") + std::to_string(index)};
        recording.add(message);
        if (index % 500 == 0) recording.seal();
        if (message.track == tracks[1] && message.severity >= VISOR_SEVERITY_INFO && message.text[0] == 'a') {
            wanted.insert(message.text);
        }
    }
    const SnapshotPtr snapshot = recording.publish();
    std::multiset<std::string> found;
    MessagePage page{.older = 1};
    while (page.older > 0) {
        page = search_messages(*snapshot, all_time, {"hIT", VISOR_SEVERITY_INFO, tracks[1]}, page.first, 70);
        ASSERT_EQ(page.newer, found.size());
        ASSERT_TRUE(std::ranges::is_sorted(page.messages, {}, &Message::time));
        std::ranges::transform(page.messages, std::inserter(found, found.end()), &Message::text);
    }
    EXPECT_EQ(found, wanted);
}

}  // namespace
}  // namespace visor

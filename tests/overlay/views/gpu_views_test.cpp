// What the layer's zones look like: counts, idle gaps, arrows and the verdict.
#include <gmock/gmock.h>

#include "tests/overlay/views/screen.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/queries/gpu_schedule.hpp"

namespace visor::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// In each frame of 16 ms, main submits to two queues at 1 ms and then presents. The compute queue works from 2 to 4 ms,
// and the graphics queue, which waits for it, from 7 to 10.
class TwoQueues : public testing::Test {
protected:
    void play(bool is_complete, const std::string& present_mode = "FIFO") {
        const TrackId main = recording->track("main");
        const SiteId batch = recording->site(Site{"Submit"});
        const SiteId pass = recording->site(Site{"Shadow map", "vkCmdBeginRenderPass"});
        const SiteId present = recording->site(Site{.name = "vkQueuePresentKHR", .waiting = true});
        const SiteId semaphore = recording->site(Site{"Culled"});
        const GpuContextId graphics = recording->gpu_context({.name = "Graphics", .is_complete = is_complete});
        const GpuContextId compute = recording->gpu_context({.name = "Compute", .is_complete = is_complete});
        BlockBuilder& builder = recording->builder();
        builder.emit(encode_list<HostFact>({{"present mode", present_mode}}));
        for (std::uint64_t number = 1; number <= 100; ++number) {
            const auto at = [&](Time ms) { return (static_cast<Time>(number) * 16 + ms) * millisecond; };
            recording->zone(main, present, at(2), at(16));
            recording->add(main_frames, Frame{number, at(0), at(16), 14 * millisecond, main});
            recording->add(compute,
                           {batch, at(2), at(4), 2 * millisecond, 0, main, at(1), main, at(1), {.dispatches = 2}});
            recording->add(graphics, {batch, at(7), at(10), millisecond, 0, main, at(1), main, at(1), {1200, 0, 1, 3}});
            recording->add(graphics, {pass, at(8), at(10), 2 * millisecond, 1, main, at(0), main, at(1), {1200}});
            builder.add(Series{BlockType::gpu_semaphores, raw(compute)}, GpuSemaphore{at(4), {7, number, {}, true}});
            builder.add(Series{BlockType::gpu_semaphores, raw(graphics)}, GpuSemaphore{at(7), {7, number, semaphore}});
        }
        snapshot = recording->publish();
    }

    std::shared_ptr<SyntheticRecording> recording = std::make_shared<SyntheticRecording>();
    Screen screen{recording};
    SnapshotPtr snapshot;
};

TEST_F(TwoQueues, ShowWhereTheyIdleAndHowLongWorkWaited) {
    play(true);
    screen.inspect();
    screen.tap(ImGuiKey_LeftArrow);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("idle 13.0 ms"), HasSubstr("idle 14.0 ms"), HasSubstr("6.00 ms"),
                                     HasSubstr("1.00 ms")));

    const GpuSchedule schedule = gpu_schedule(*snapshot, {160 * millisecond, 176 * millisecond}, 10'000);
    std::vector<std::pair<Time, Time>> links;
    links.reserve(schedule.links.size());
    for (const GpuLink& link : schedule.links) {
        links.emplace_back(link.start / millisecond, link.end / millisecond);
    }
    EXPECT_THAT(links, testing::UnorderedElementsAre(std::pair(161, 167), std::pair(161, 162), std::pair(164, 167)));

    screen.move(screen.find("Submit").centre());
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Commands 1,200 draws, 1 transfer, 3 barriers"),
                                     HasSubstr("Waited for Culled, signalled by Compute 3.00 ms before it ran")));
    screen.click("GPU zones");
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Draws Dispatches Barriers"), HasSubstr("1,200 0 3")));
}

TEST_F(TwoQueues, AreNotCalledIdleIfTheGameChoseTheZonesOrSomeWereLost) {
    play(false);
    EXPECT_THAT(gpu_schedule(*snapshot, snapshot->range, 10'000).idle, testing::IsEmpty());
    Snapshot complete = *snapshot;
    complete.gpu_contexts.begin()->second.info.is_complete = true;
    const TimeRange between{171 * millisecond, 182 * millisecond};
    EXPECT_THAT(gpu_schedule(complete, between, 10'000).idle, testing::SizeIs(1));
    complete.add(
        encode_records<Gap>({BlockType::gaps}, {{175 * millisecond, 176 * millisecond, {}, GpuContextId{1}, 1}}));
    EXPECT_THAT(gpu_schedule(complete, between, 10'000).idle, testing::IsEmpty());
}

TEST_F(TwoQueues, AreVsyncBoundWhenPresentsWaitForTheDisplay) {
    play(true);
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), HasSubstr("Vsync-bound"));
}

TEST_F(TwoQueues, AreNotVsyncBoundInAModeThatDoesNotWait) {
    play(true, "mailbox");
    screen.show(VISOR_OVERLAY_HUD);
    EXPECT_THAT(screen.text(), AllOf(HasSubstr("Wait-bound"), Not(HasSubstr("Vsync"))));
}

}  // namespace
}  // namespace visor::test

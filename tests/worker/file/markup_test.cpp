// The blocks of locks, memory, jobs, hitches and the lists, in a file.

#include <random>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/rig.hpp"
#include "worker/file/excerpt.hpp"
#include "worker/hitches/causes.hpp"
#include "worker/queries/budgets.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/jobs.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

// It has one of each such record, with a value of its own in each field.
SnapshotPtr fixture() {
    return open_capture(FIXTURES "/version-1-markup.visor");
}

TEST(StoredMarkup, OfFormatVersion1StillOpensWhole) {
    const SnapshotPtr opened = fixture();
    const Snapshot& capture = *opened;
    constexpr SiteId site{3};
    constexpr SiteId zone{4};
    constexpr TrackId one{1};
    constexpr TrackId two{2};
    constexpr auto whole = ZoneState::whole;
    const Allocation block{0xFFFF800000000010, 48, 21, one, zone, StackId{2}};
    EXPECT_THAT(lock_uses_in(capture, always, false),
                ElementsAre(FieldsAre(10, 15, 19, 0x7000, site, one, zone, two, site, false, true, true, whole),
                            FieldsAre(90, 90, 100, 0x7008, site, two, zone, TrackId::none, SiteId::none, true, true,
                                      false, ZoneState::open)));
    EXPECT_THAT(live_allocations(capture, site, 30).value(), ElementsAre(block));
    EXPECT_THAT(live_allocations(capture, site, 60).value(), ElementsAre());
    EXPECT_THAT(intervals_in<Span>(capture, always), ElementsAre(FieldsAre(11, 31, 5, site, one, two, whole, "text")));
    EXPECT_THAT(intervals_in<Flow>(capture, always), ElementsAre(FieldsAre(12, 22, 32, 6, 7, site, one, two, whole)));
    EXPECT_THAT(records_in<Await>(capture, always), ElementsAre(FieldsAre(13, one, 7, true)));
    EXPECT_THAT(intervals_in<FiberRun>(capture, always), ElementsAre(FieldsAre(44, 54, two, one, whole)));
    EXPECT_THAT(intervals_in<Section>(capture, always),
                ElementsAre(FieldsAre(15, 35, 8, ZoneState::cut, "level", "cave")));
    EXPECT_THAT(intervals_in<Pause>(capture, always), ElementsAre(FieldsAre(76, 86, whole)));
    EXPECT_THAT(records_in<Bookmark>(capture, always), ElementsAre(FieldsAre(17, "here", true)));
    EXPECT_THAT(pixels_of(records_in<FrameImage>(capture, always).at(0)), ElementsAre(0xFF0000FF, 0xFFFF0000));
    EXPECT_THAT(all_hitches(capture),
                ElementsAre(FieldsAre(1, 70, SiteId::none, 9, 2, false, true, 69, 16,
                                      ElementsAre(FieldsAre(Cause::Kind::zone, zone, Cause::Route::lock, site, two,
                                                            "loader", 50, 4, 300, 2, "", 0)))));
    EXPECT_THAT(list_of<HostFact>(capture), ElementsAre(FieldsAre("cores", "8")));
    EXPECT_THAT(list_of<Tag>(capture), ElementsAre(FieldsAre("map", "cave")));
    EXPECT_THAT(list_of<Parameter>(capture), ElementsAre(FieldsAre("bias", Parameter::Kind::integer, -1, -5, 5)));
    EXPECT_THAT(list_of<ZoneBudget>(capture), ElementsAre(FieldsAre("zone", 40)));
    EXPECT_THAT(list_of<Pool>(capture), ElementsAre(FieldsAre(site, 1, 2, 48, true)));
    EXPECT_THAT(list_of<Incident>(capture), ElementsAre(FieldsAre(_, 95, 96, one, 11, "SIGSEGV", 16, StackId{2})));
    EXPECT_THAT(capture.pins, ElementsAre(TimeRange{1, 75}));
    EXPECT_EQ(capture.site(site).unit, Unit::bytes);
}

TEST(StoredMarkup, OfFormatVersion1HasItsStacksAndSamples) {
    const SnapshotPtr capture = fixture();
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(*capture);
    EXPECT_THAT(describe_stack(*code, StackId{2}),
                ElementsAre("dot (a.h:3, inlined)", "solve (b.cpp:4)", "[arena] (+0x14)"));
    EXPECT_EQ(code->code_of(code_address(1, 0x20)), "code");
    EXPECT_THAT(list_of<Module>(*capture),
                ElementsAre(FieldsAre("/games/arena", "ab12", "arena.pdb", 0x5000, Module::Machine::aarch64)));
    EXPECT_THAT(list_of<Sampling>(*capture), ElementsAre(FieldsAre(500, true, "why")));
    EXPECT_THAT(records_in<Sample>(*capture, {BlockType::samples, 1}, always),
                ElementsAre(FieldsAre(41, code_address(1, 0x24), StackId{1}, 7)));
    EXPECT_THAT(records_in<WaitStack>(*capture, {BlockType::wait_stacks, 1}, always),
                ElementsAre(FieldsAre(42, code_address(1, 0x28), StackId{2})));
    EXPECT_THAT(records_in<ThreadSpan>(*capture, {BlockType::thread_spans, 1}, always),
                ElementsAre(FieldsAre(43, 53, ThreadSpan::State::preempted, 5)));
    EXPECT_THAT(records_in<StackCost>(*capture, {BlockType::stack_costs, 1}, always), ElementsAre(FieldsAre(45, 47)));
}

void ask_everything(const Snapshot& capture) {
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(capture);
    StackWeights weights = allocated_by_stack(capture, always, {});
    add_samples(weights, capture, {always});
    bottom_up_tree(stack_tree(*code, weights, {.lists_inlined = true}).tree);
    symbol_costs(*code, weights);
    scheduled_time(capture, TrackId{1}, always);
    const std::vector<Frame> frames = frames_in(capture, main_frames, always);
    for (const Frame& frame : frames) {
        cpu_causes(capture, frame, frames);
    }
    budget_states(capture, frames);
    memory_by_frame(capture, frames);
    lock_statistics(capture, always);
    flow_statistics(capture, always);
    span_statistics(capture, always);
    excerpt(capture, {30, 60});
    for (const FrameImage& image : records_in<FrameImage>(capture, always)) {
        pixels_of(image);
    }
    for (const Hitch& hitch : all_hitches(capture)) {
        hitch_line(capture, hitch);
    }
    for (const Incident& incident : list_of<Incident>(capture)) {
        incident_line(capture, incident);
        for (const ThreadState& state : thread_states(capture, incident.end)) {
            state_remarks(capture, state);
        }
    }
}

// The sanitizers are what see most faults here.
TEST(StoredMarkup, WithWrongContentsUnderRightChecksumsIsRefusedOrReadSafely) {
    const SnapshotPtr whole = fixture();
    std::vector<BlockPtr> blocks;
    for (const auto& [series, list] : whole->series) {
        blocks.push_back(list.back());
    }
    for (const auto& [type, list] : whole->lists) {
        blocks.push_back(list);
    }
    std::mt19937 random(2);
    int refused = 0;
    constexpr int attempts = 3000;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const Block& block = *blocks[random() % blocks.size()];
        Bytes payload(block.payload().begin(), block.payload().end());
        payload[random() % payload.size()] = static_cast<std::uint8_t>(random() >> (attempt % 2 == 0 ? 0 : 28));
        try {
            Snapshot forged = *whole;
            forged.series.erase(block.series());
            forged.add(std::make_shared<const Block>(block.series(), block.range(), block.header().count, payload));
            ask_everything(forged);
        } catch (const FormatError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, attempts / 10);
    EXPECT_LT(refused, attempts * 9 / 10);
}

}  // namespace
}  // namespace visor

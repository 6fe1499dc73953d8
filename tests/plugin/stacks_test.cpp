// The stacks that a game takes itself.

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

class TakenStacks : public testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        const std::string output = folder / "stacks.visor";
        const Outcome outcome = run({std::string(PROGRAMS "/") + GetParam()}, {"VISOR_OUTPUT=" + output});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.err, "");
        capture = open_capture(output);
        code = CodeIndex::of(*capture);
    }

    std::vector<std::string> names_in(StackId stack) const {
        std::vector<std::string> names;
        for (const CodeAddress address : code->addresses_of(stack)) {
            names.push_back(code->function_at(address).name);
        }
        return names;
    }

    std::vector<std::string> stack_of(std::string_view text, std::size_t depth = SIZE_MAX) const {
        const std::vector<Message> messages = messages_in(*capture, capture->range);
        const auto message = std::ranges::find(messages, text, &Message::text);
        std::vector<std::string> names = names_in(message != messages.end() ? message->stack : StackId::none);
        names.resize(std::min(depth, names.size()));
        return names;
    }

    ScratchFolder folder;
    SnapshotPtr capture;
    std::shared_ptr<const CodeIndex> code;
};

INSTANTIATE_TEST_SUITE_P(, TakenStacks, testing::Values("stack_taker", "stack_taker_with_frame_pointers"));

TEST_P(TakenStacks, ReachThroughEverySortOfFrame) {
    EXPECT_THAT(stack_of("shallow"), ElementsAre("report"));
    EXPECT_THAT(stack_of("alloca", 3), ElementsAre("report", "with_alloca", "main"));
    EXPECT_THAT(stack_of("aligned", 3), ElementsAre("report", "with_aligned_frame", "main"));
    EXPECT_THAT(stack_of("large", 3), ElementsAre("report", "with_large_frame", "main"));
    EXPECT_THAT(stack_of("library"), IsSupersetOf({"report", "sorts", "main", "_start"}));
    EXPECT_THAT(stack_of("signal"), IsSupersetOf({"report", "raises", "main", "_start"}));
    EXPECT_THAT(stack_of("fiber", 2), ElementsAre("report", "fiber_body"));
    EXPECT_GE(stack_of("thread").size(), 3U);
    EXPECT_THAT(stack_of("bad frame", 1), ElementsAre("report"));
    EXPECT_THAT(stack_of("bad frame"), testing::Not(testing::Contains("_start")));
}

TEST_P(TakenStacks, AreStoredOnceAndTheirCostIsNoSelfTime) {
    const TrackId main = messages_in(*capture, capture->range).front().track;
    const std::vector<Zone> zones = zones_in(*capture, main, capture->range);
    ASSERT_EQ(zones.size(), 1002U);
    const Zone& outer = zones.front();
    EXPECT_EQ(outer.annotation.stack, StackId::none);
    EXPECT_EQ(zones.back().annotation.stack, StackId::none);
    EXPECT_THAT(describe_stack(*code, zones[1].annotation.stack).at(0),
                testing::MatchesRegex("nests \\(stack_taker.cpp:[0-9]+\\)"));
    EXPECT_EQ(zones[1000].annotation.stack, zones[1].annotation.stack);
    EXPECT_LT(code->nodes().size(), 100U);

    Time elsewhere = 0;
    const std::vector<StackCost> costs =
        records_in<StackCost>(*capture, {BlockType::stack_costs, raw(main)}, {outer.start + 1, outer.end});
    ASSERT_EQ(costs.size(), 1000U);
    for (const StackCost& cost : costs) {
        elsewhere += cost.end - cost.start;
    }
    EXPECT_GT(elsewhere, 0);
    for (const Zone& inner : std::span(zones).subspan(1)) {
        elsewhere += inner.end - inner.start;
    }
    // A cost's end is converted apart from the zones' times, and each may round the other way.
    EXPECT_NEAR(static_cast<double>(outer.self), static_cast<double>(outer.end - outer.start - elsewhere), 1000);
}

TEST_P(TakenStacks, SayWhatWasNeverFreed) {
    const std::vector<FunctionCost> allocated =
        function_costs(*code, allocated_by_stack(*capture, capture->range, {}), {});
    EXPECT_EQ(std::tuple(allocated.at(0).function->name, allocated[0].self), std::tuple("leaks", 300));
    EXPECT_EQ(std::tuple(allocated.at(1).function->name, allocated[1].self, allocated[1].total),
              std::tuple("main", 5, 305));
    EXPECT_EQ(total_of(live_by_stack(*capture, capture->range.end, {})), 300U);
}

}  // namespace
}  // namespace visor

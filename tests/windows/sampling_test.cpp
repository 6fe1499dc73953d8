// Stacks, the timer thread and DbgHelp.
#include <gmock/gmock.h>

#include "client/path.hpp"
#include "client/windows.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/stack_costs.hpp"

namespace visor {
namespace {

class WindowsSampling : public testing::Test {
protected:
    static std::string built(const std::string& name) {
        return utf8_of(path_of_module(nullptr).replace_filename(name).lexically_normal());
    }

    void record(const std::string& program) const {
        const Outcome outcome = run({built(program)}, {"VISOR_OUTPUT=" + output, "VISOR_SAMPLE_HZ=1000"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    void expect_three_to_one() const {
        const SnapshotPtr capture = open_capture(path_from(output));
        const std::shared_ptr<const CodeIndex> code = CodeIndex::of(*capture);
        StackWeights samples;
        add_samples(samples, *capture, {capture->range});
        std::map<std::string, FunctionCost> costs;
        for (const FunctionCost& cost : function_costs(*code, samples, {})) {
            costs[cost.function->name] = cost;
        }
        const std::uint64_t both = costs["three_parts"].self + costs["one_part"].self;
        ASSERT_GT(both, 400U) << testing::PrintToString(describe_stack(*code, samples.begin()->first.second));
        EXPECT_NEAR(static_cast<double>(costs["three_parts"].self) / static_cast<double>(both), 0.75, 0.05);
        EXPECT_GE(costs["share_time"].total, both);
        EXPECT_THAT(costs["one_part"].function->file, testing::EndsWith("hot_loops.cpp"));
        const CodeAddress symbol = costs["one_part"].function->symbol;
        EXPECT_FALSE(code->code_of(symbol).empty());
        EXPECT_THAT(code->module(symbol).build_id, testing::SizeIs(33));
        EXPECT_THAT(
            describe_stack(*code, messages_in(*capture, capture->range).at(0).stack),
            testing::ElementsAre(testing::StartsWith("share_time (hot_loops.cpp:"), testing::StartsWith("main (")));
        for (const auto& [id, track] : capture->tracks) {
            StackWeights own;
            add_samples(own, *capture, {capture->range, id});
            EXPECT_TRUE(track.name != "sleeper" || total_of(own) <= 2) << total_of(own);
        }
    }

    ScratchFolder folder;
    const std::string output = folder / "sampled.visor";
};

TEST_F(WindowsSampling, FindsTheSharesAndLeavesASleeperAlone) {
    record("hot_loops.exe");
    expect_three_to_one();
}

TEST_F(WindowsSampling, AStrippedGameGetsItsNamesLater) {
    std::filesystem::create_directory(folder / "symbols");
    const std::filesystem::path namesake = folder / "symbols/stripped_loops.exe";
    record("stripped_loops.exe");
    EXPECT_EQ(CodeIndex::of(*open_capture(path_from(output)))->only_symbol_named("three_parts"), nullptr);
    const auto symbolize = [&](const std::string& binary) {
        std::filesystem::remove(namesake);
        std::filesystem::copy_file(path_from(built(binary)), namesake);
        return run({built("../../bin/visor.exe"), "symbolize", output, "--search", folder / "symbols"});
    };
    EXPECT_THAT(symbolize("scenarios.exe").err, testing::HasSubstr("has the build id"));
    const Outcome outcome = symbolize("hot_loops.exe");
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    expect_three_to_one();
}

}  // namespace
}  // namespace visor

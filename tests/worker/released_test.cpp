// What the first release stored and sent. The files must never change, and every later Visor must pass.
// worker/file/capture_test.cpp, markup_test.cpp and mapping_test.cpp have the other kinds of block.

#include "tests/support/open_capture.hpp"
#include "tests/worker/foreign/importing.hpp"
#include "tests/worker/stream/served_game.hpp"
#include "worker/queries/code_index.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Released, ACaptureWithStacksSamplesAndTotalsOpensWhole) {
    const SnapshotPtr opened = open_capture(FIXTURES "/version-1-code.visor");
    const CodeAddress spawn = code_address(1, 0x200);
    EXPECT_FALSE(opened->truncated);
    EXPECT_THAT(describe_stack(*opened, StackId{2}), ElementsAre("spawn (spawn.cpp:7)", "main (main.cpp:3)"));
    EXPECT_EQ(CodeIndex::of(*opened)->code_of(spawn), "\x90\xC3");
    EXPECT_EQ(CodeIndex::of(*opened)->module(spawn).path, "/games/known");
    EXPECT_THAT(records_in<Sample>(*opened, {BlockType::samples, 1}, {0, 1000}),
                ElementsAre(FieldsAre(1000, spawn, StackId{1}, ms)));
    EXPECT_THAT(records_in<WaitStack>(*opened, {BlockType::wait_stacks, 1}, always),
                ElementsAre(FieldsAre(700, spawn, StackId{1})));
    EXPECT_THAT(records_in<ThreadSpan>(*opened, {BlockType::thread_spans, 1}, {750, 750}),
                ElementsAre(FieldsAre(700, 800, ThreadSpan::State::preempted, 3)));
    EXPECT_THAT(records_in<StackCost>(*opened, {BlockType::stack_costs, 2}, always), ElementsAre(FieldsAre(190, 200)));
    EXPECT_THAT(records_in<FrameTotal>(*opened, always), ElementsAre(FieldsAre(5000, SiteId{10}, 4, 30, 70)));
    EXPECT_THAT(list_of<Sampling>(*opened), ElementsAre(FieldsAre(1000, true, "")));
}

TEST(Released, AGamesStreamIsFollowedToItsEnd) {
    const Port port;
    RemoteGame viewer({"127.0.0.1", port.number()}, {});
    const Wire wire = port.accept();
    wire.send(read_file(FIXTURES "/../stream/version-1-game.bin"));
    const RemoteStatus status = final_status(viewer);
    EXPECT_EQ(status.phase, Phase::ended) << status.problem;
    EXPECT_THAT(event_lines(*viewer.latest()),
                ElementsAre("zone main 10-30 depth 0 self 20 update", "zone main 50-90 depth 0 self 40 update",
                            "frame main 0-40 self 40 #1 frame", "message main 60-60 #2 [hello]"));
}

TEST(Released, AViewersRequestsAreObeyed) {
    ServedGame game("secret");
    const Wire wire = Wire::to_port(game.port());
    wire.send(read_file(FIXTURES "/../stream/version-1-viewer.bin"));
    EXPECT_TRUE(game.hears("enemies = -3\npaused\nsampling at 500\n")) << game.heard();
    EXPECT_EQ(wire.receive(8), "\x89VISORS\n");
}

}  // namespace
}  // namespace visor

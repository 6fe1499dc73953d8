// Viewers that keep to the rules, fast or slow.

#include "tests/worker/stream/served_game.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"
#include "worker/stream/discovery.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

void expect_same_history(const Snapshot& seen, ServedGame& game) {
    const SnapshotPtr own = game.recording.publish();
    EXPECT_EQ(seen.range, own->range);
    EXPECT_EQ(seen.pins, own->pins);
    EXPECT_EQ(frame_ends(seen), frame_ends(*own));
    EXPECT_EQ(described_zones(seen, game.main), described_zones(*own, game.main));
    EXPECT_EQ(message_texts(seen), message_texts(*own));
    EXPECT_EQ(dropped_events(seen), 0U);
}

TEST(Following, ALateViewerGetsTheHistoryAndThenWhatIsNotYetSealed) {
    ServedGame game;
    game.play(1050, 1000);
    const auto viewer = game.join();
    expect_same_history(*game.seen_by(*viewer), game);
    EXPECT_EQ(frame_ends(*viewer->latest()).size(), 1050U);

    for (const int frames : {1, 48, 1, 130}) {
        game.play(frames, 10);
        expect_same_history(*game.seen_by(*viewer), game);
    }
    const TrackId loader = game.recording.track("loader");
    game.recording.zone(loader, game.recording.site("load"), game.now, game.now + 5);
    game.play(1);
    const SnapshotPtr seen = game.seen_by(*viewer);
    EXPECT_EQ(seen->track(loader).name, "loader");
    EXPECT_THAT(described_zones(*seen, loader), testing::ElementsAre(HasSubstr("load ")));
}

TEST(Following, ALateViewerGetsAPinnedHitchAndOldFrameTimesOfAHistoryThatHasWrapped) {
    ServedGame game("", std::size_t{2} << 20);
    game.play(300, 100);
    game.recording.history().pin({second, 2 * second}, 5);
    game.play(6000, 1000);
    ASSERT_GT(game.recording.latest()->range.start, 10 * second);
    const auto viewer = game.join();
    const SnapshotPtr seen = game.seen_by(*viewer);
    expect_same_history(*seen, game);
    EXPECT_TRUE(seen->knows({second, 2 * second}));
    EXPECT_EQ(frame_ends(*seen).size(), 6300U);
}

TEST(Following, ViewersComeAndGoAndAllGetTheEnd) {
    ServedGame game;
    game.play(150);
    const auto stays = game.join();
    auto returns = game.join();
    game.seen_by(*stays);
    game.seen_by(*returns);
    returns.reset();
    game.play(100);
    returns = game.join();
    game.seen_by(*returns);

    game.play(7);
    game.server.close();
    for (RemoteGame* viewer : {stays.get(), returns.get()}) {
        EXPECT_EQ(final_status(*viewer).phase, Phase::ended);
        EXPECT_FALSE(viewer->latest()->truncated);
        expect_same_history(*viewer->latest(), game);
    }
}

TEST(Following, AViewerKeepsToItsOwnBudget) {
    ServedGame game;
    game.play(6000, 1000);
    RemoteGame viewer(game.server.listen(std::nullopt), {.history_bytes = std::size_t{2} << 20});
    const SnapshotPtr seen = game.seen_by(viewer);
    EXPECT_GT(seen->range.start, 30 * second);
    EXPECT_LE(seen->overhead.history_bytes, std::size_t{2} << 20);
}

TEST(Following, AViewerSetsParametersAndPauses) {
    ServedGame game;
    game.play(1);
    const auto viewer = game.join();
    viewer->set_parameter("lights", -3);
    viewer->set_paused(true);
    viewer->set_paused(false);
    EXPECT_TRUE(game.hears("lights = -3\npaused\nresumed\n"));
}

TEST(Following, AViewerThatNeverReadsHoldsNoBlockAndIsToldWhatItMissed) {
    ServedGame game("", std::size_t{2} << 20);
    game.play(100, 1000);
    const Wire stuck = Wire::to_port(game.port());
    stuck.send(greeting_and_hello());
    std::string stream = stuck.receive(100);
    const auto healthy = game.join();

    // Far more than the budget and the sockets' buffers hold.
    std::vector<std::weak_ptr<const Block>> blocks;
    for (int round = 0; round < 40; ++round) {
        game.play(100, 5000);
        blocks.emplace_back(game.recording.latest()->blocks({BlockType::messages}).back());
        game.seen_by(*healthy);
    }
    EXPECT_TRUE(
        wait_until([&] { return std::ranges::count(blocks, false, &std::weak_ptr<const Block>::expired) <= 4; }));
    EXPECT_EQ(healthy->status().missed_events, 0U);
    EXPECT_EQ(message_texts(*healthy->latest()).size(), 4100U);

    // It reads at last.
    std::jthread reader([&] {
        stream += stuck.receive();
        stuck.finish_sending();
    });
    game.server.close();
    reader.join();

    const Port replay;
    RemoteGame viewer({"127.0.0.1", replay.number()}, {});
    const Wire wire = replay.accept();
    wire.send(stream);
    const RemoteStatus status = final_status(viewer);
    ASSERT_EQ(status.phase, Phase::ended) << status.problem;
    const SnapshotPtr seen = viewer.latest();
    EXPECT_GT(status.missed_events, 0U);
    EXPECT_EQ(dropped_events(*seen), status.missed_events);
    // A zone is two events. Old frames outlive their detail, so none is missed.
    EXPECT_EQ(frame_ends(*seen).size(), 4100U);
    EXPECT_EQ(message_texts(*seen).size() + 2 * described_zones(*seen, game.main).size() + status.missed_events,
              3 * 4100U);
    std::vector<bool> is_accounted_for(4100);
    for (const Message& message : records_in<Message>(*seen, always)) {
        is_accounted_for[message.time / (10 * ms)] = true;
    }
    for (std::size_t frame = 0; frame < is_accounted_for.size(); ++frame) {
        const Time time = static_cast<Time>(frame) * 10 * ms;
        ASSERT_TRUE(is_accounted_for[frame] || !gaps_in(*seen, {time, time + 1}).empty()) << frame;
    }
}

TEST(Following, AStuckViewerDoesNotKeepThePortFromClosing) {
    ServedGame game;
    game.play(2000, 5000);
    const std::uint16_t port = game.port();
    const Wire stuck = Wire::to_port(port);
    stuck.send(greeting_and_hello());
    stuck.receive(100);
    game.server.close();
    EXPECT_THROW(Wire::to_port(port), std::system_error);
}

TEST(Following, AGameIsListedWhileItListens) {
    ServedGame game("secret");
    EXPECT_THAT(listening_games(), testing::IsEmpty());
    const std::string address = "127.0.0.1:" + std::to_string(game.port());
    EXPECT_THAT(listening_games(), testing::ElementsAre(testing::FieldsAre(game.recording.latest()->info.program,
                                                                           testing::_, address, true)));
    game.server.close();
    EXPECT_THAT(listening_games(), testing::IsEmpty());
}

TEST(Addresses, AreReadAsUsersWriteThem) {
    const auto read = [](const char* text) { return parse_address(text).value_or(Address{"none"}).text(); };
    EXPECT_EQ(read("8090"), "127.0.0.1:8090");
    EXPECT_EQ(read("devkit.lan:1"), "devkit.lan:1");
    EXPECT_EQ(read("[::1]:65535"), "[::1]:65535");
    for (const char* wrong : {"", "host", "host:", ":80", "65536", "-1", "::1:80", "run.visor", "a/b:80", "80 "}) {
        EXPECT_EQ(read(wrong), "none:0") << wrong;
    }
}

}  // namespace
}  // namespace visor

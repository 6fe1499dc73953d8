// Strangers, other versions and garbage, at each end of the stream.

#include "tests/worker/stream/served_game.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/queries/lanes.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

using protocol::encode;
using testing::HasSubstr;

std::string listening_error(ServedGame& game, const Address& address) {
    try {
        game.server.listen(address);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no error";
}

std::string block_of(BlockType type, const std::string& payload, std::uint32_t stream = 0) {
    const Bytes bytes(payload.begin(), payload.end());
    return as_text(Block({type, stream}, {}, 0, bytes).stored());
}

TEST(WaryGame, ListensBeyondLoopbackOnlyWithAToken) {
    // An address for documentation, which no machine has.
    const Address elsewhere{"192.0.2.1", 0};
    ServedGame open;
    EXPECT_EQ(listening_error(open, elsewhere),
              "cannot listen on 192.0.2.1:0: any address but loopback needs VISOR_TOKEN");
    ServedGame guarded("secret");
    EXPECT_THAT(listening_error(guarded, elsewhere), HasSubstr("Cannot assign requested address"));
}

TEST(WaryGame, StaysWhereItListensIfAnotherPortIsTaken) {
    ServedGame game;
    const std::uint16_t port = game.port();
    const Port taken;
    EXPECT_THAT(listening_error(game, {"localhost", taken.number()}), HasSubstr("Address already in use"));
    EXPECT_THAT(listening_error(game, {"a-name", 0}), HasSubstr("its host must be localhost or an IP address"));
    EXPECT_EQ(game.port(), port);
}

TEST(WaryGame, GivesNothingAndDoesNothingForAWrongToken) {
    ServedGame game("secret");
    game.play(100);
    for (const std::string& token :
         {std::string(), std::string("secre"), std::string("secretsecret"), std::string(5000, 's')}) {
        const auto viewer = game.join(token);
        viewer->set_paused(true);
        const RemoteStatus status = final_status(*viewer);
        EXPECT_EQ(status.phase, Phase::wrong_token);
        EXPECT_THAT(status.problem, HasSubstr(token.empty() ? "it gave no token" : "its token is wrong"));
        EXPECT_LT(status.received_bytes, 100U);
    }
    EXPECT_EQ(frame_ends(*game.seen_by(*game.join("secret"))).size(), 100U);
    EXPECT_THAT(game.heard(), testing::Not(HasSubstr("paused")));
}

TEST(WaryGame, TellsAViewerOfAnotherVersionItsOwn) {
    ServedGame game;
    const Wire newer = Wire::to_port(game.port());
    newer.send(as_text(protocol::greeting({2, 3})));
    EXPECT_EQ(newer.receive(), as_text(protocol::greeting({1, 1})));
    EXPECT_TRUE(game.hears("it speaks stream versions 2 to 3, and this game version 1"));
}

TEST(WaryGame, WorksWithANewerViewerThatStillSpeaksItsVersion) {
    ServedGame game;
    const Wire newer = Wire::to_port(game.port());
    newer.send(as_text(protocol::greeting({1, 4})) + block_of(BlockType{128}, {"\0more", 5}) +
               block_of(BlockType{200}, "unheard of") + as_text(encode(protocol::Message::pause, 1)->stored()));
    EXPECT_TRUE(game.hears("paused"));
}

TEST(WaryGame, DropsAViewerThatSendsGarbageAndServesTheOthers) {
    ServedGame game;
    game.play(10);
    const auto viewer = game.join();
    const std::string greeting = as_text(protocol::greeting());
    const std::string parameter = block_of(BlockType{raw(protocol::Message::parameter)}, "\x7F");
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {"GET", "it is not a Visor viewer"},
             {greeting + std::string(48, 'x'), "checksum"},
             {greeting + parameter, "it did not say hello"},
             {greeting + block_of(BlockType{128}, std::string(4097, 'x')).substr(0, 48), "the limit is 4096"},
             {greeting_and_hello() + parameter, "contents end early"}}) {
        const Wire wire = Wire::to_port(game.port());
        wire.send(bytes);
        wire.receive();
        EXPECT_THAT(game.heard(), HasSubstr(cause));
    }
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        std::string payload(random() % 12, ' ');
        std::ranges::generate(payload, [&] { return static_cast<char>(random()); });
        const Wire wire = Wire::to_port(game.port());
        wire.send(greeting_and_hello() + block_of(BlockType{static_cast<std::uint16_t>(random() % 140)}, payload));
        wire.finish_sending();
        wire.receive();
    }
    game.play(10);
    EXPECT_EQ(frame_ends(*game.seen_by(*viewer)).size(), 20U);
}

TEST(WaryGame, LimitsViewersAndIsNotKeptFromThemBySilentStrangers) {
    ServedGame game;
    game.play(1);
    std::vector<Wire> strangers;
    while (strangers.size() < 40) {
        strangers.push_back(Wire::to_port(game.port()));
    }
    std::vector<std::unique_ptr<RemoteGame>> viewers;
    while (viewers.size() < protocol::max_viewers) {
        game.seen_by(*viewers.emplace_back(game.join()));
    }
    EXPECT_EQ(strangers[0].receive(), "");
    EXPECT_THAT(final_status(*game.join()).problem, HasSubstr("the game has 16 viewers already"));
    viewers.pop_back();
    EXPECT_TRUE(wait_until([&] {
        const Wire wire = Wire::to_port(game.port());
        wire.send(greeting_and_hello());
        return wire.receive(200).size() == 200;
    }));
}

// A viewer of a game that sends given bytes and then dies.
class WaryViewer : public testing::Test {
protected:
    RemoteStatus watch(const std::string& stream) {
        const Port port;
        RemoteGame viewer({"127.0.0.1", port.number()}, {});
        const Wire wire = port.accept();
        wire.send(stream);
        wire.finish_sending();
        RemoteStatus status = final_status(viewer);
        seen = viewer.latest();
        return status;
    }

    static std::string whole_stream() {
        ServedGame game;
        game.play(250, 20);
        const Wire wire = Wire::to_port(game.port());
        wire.send(greeting_and_hello());
        const std::string start = wire.receive(1);
        const std::jthread closer([&] { game.server.close(); });
        const std::string rest = wire.receive();
        wire.finish_sending();
        return start + rest;
    }

    const std::string welcome =
        as_text(protocol::greeting()) + as_text(encode(protocol::Message::welcome, 0)->stored());
    SnapshotPtr seen;
};

TEST_F(WaryViewer, NamesWhatItFindsInPlaceOfAGame) {
    EXPECT_EQ(watch("SSH-2.0\r\n").problem, "what answers there is not a game with Visor");
    EXPECT_EQ(watch("").problem, "the connection was closed");
    EXPECT_EQ(watch(as_text(protocol::greeting({2, 2}))).problem,
              "the game speaks stream version 2, and this Visor version 1");
    EXPECT_THAT(watch(as_text(protocol::greeting()) + block_of(BlockType::end, "")).problem,
                HasSubstr("it has no welcome"));
    EXPECT_EQ(watch(as_text(protocol::greeting()) + std::string(100, 'x')).phase, Phase::failed);
}

TEST_F(WaryViewer, SkipsWhatANewerGameAdds) {
    const std::string stream = whole_stream();
    const std::size_t end = stream.size() - encode_range(BlockType::end, {})->stored().size();
    const std::string news = block_of(BlockType{60}, "events") + block_of(BlockType{200}, "message");
    EXPECT_EQ(
        watch(as_text(protocol::greeting({1, 9})) + stream.substr(16, end - 16) + news + stream.substr(end)).phase,
        Phase::ended);
    EXPECT_EQ(frame_ends(*seen).size(), 250U);
}

TEST_F(WaryViewer, KeepsWhatCameBeforeTheGameDiedAsTruncated) {
    const std::string stream = whole_stream();
    std::size_t frames = 0;
    for (std::size_t size = 100; size < stream.size() + 200; size += 200) {
        EXPECT_EQ(watch(stream.substr(0, std::min(size, stream.size() - 1))).phase, Phase::lost);
        EXPECT_TRUE(seen->truncated);
        EXPECT_GE(frame_ends(*seen).size(), frames);
        frames = frame_ends(*seen).size();
    }
    EXPECT_EQ(frames, 250U);
}

TEST_F(WaryViewer, NoticesDamageAnywhere) {
    const std::string stream = whole_stream();
    for (std::size_t at = 16; at < stream.size(); at += 97) {
        std::string damaged = stream;
        damaged[at] ^= 4;
        EXPECT_THAT(watch(damaged).problem, HasSubstr("the stream is damaged: ")) << at;
    }
}

TEST_F(WaryViewer, RefusesOrReadsSafelyWrongContentsUnderRightChecksums) {
    const std::string stream = whole_stream();
    std::vector<BlockPtr> blocks;
    for (Bytes rest(stream.begin() + 16, stream.end()); !rest.empty();) {
        const auto end =
            rest.begin() + static_cast<std::ptrdiff_t>(BlockHeader::size + BlockHeader::parse(rest).payload_size);
        blocks.push_back(std::make_shared<const Block>(Bytes(rest.begin(), end)));
        rest.erase(rest.begin(), end);
    }
    std::mt19937 random(2);
    std::map<Phase, int> outcomes;
    for (int round = 0; round < 300; ++round) {
        std::vector<BlockPtr> forged = blocks;
        BlockPtr& victim = forged[random() % forged.size()];
        BlockHeader header = victim->header();
        Bytes payload(victim->payload().begin(), victim->payload().end());
        const std::size_t kind = random() % 5;
        if (kind == 0 && !payload.empty()) payload[random() % payload.size()] = static_cast<std::uint8_t>(random());
        if (kind == 1) header.series = blocks[random() % blocks.size()]->series();
        if (kind == 2) header.range = {static_cast<Time>(random() % 2) * header.range.end, max_time};
        if (kind == 3) header.count = static_cast<std::uint32_t>(random());
        victim = std::make_shared<const Block>(header.series, header.range, header.count, payload);
        if (kind == 4) std::swap(victim, forged[random() % forged.size()]);
        std::string bytes = stream.substr(0, 16);
        for (const BlockPtr& block : forged) {
            bytes += as_text(block->stored());
        }
        ++outcomes[watch(bytes).phase];
        try {
            LaneCache cache(1 << 20);
            zone_statistics(*seen, always);
            frame_ends(*seen);
            for (const std::uint32_t track : seen->streams(BlockType::zones)) {
                track_lanes(*seen, cache, TrackId{track}, {0, 3 * second}, ms);
            }
        } catch (const FormatError&) {
            continue;  // as from a file
        }
    }
    EXPECT_GT(outcomes[Phase::ended], 0);
    EXPECT_GT(outcomes[Phase::lost], 0);
}

TEST_F(WaryViewer, RefusesTablesWithoutEnd) {
    const Port port;
    RemoteGame viewer({"127.0.0.1", port.number()}, {.history_bytes = 1 << 20});
    const Wire wire = port.accept();
    std::string stream = welcome;
    for (std::uint32_t id = 1; id < 5000; ++id) {
        stream += as_text(encode_track(Track{.id = TrackId{id}, .name = std::string(500, 'x')})->stored());
    }
    ByteWriter no_tails;
    no_tails.number(0);
    no_tails.number(0);
    wire.send(stream + as_text(encode(protocol::Message::update, no_tails)->stored()));
    EXPECT_THAT(final_status(viewer).problem, HasSubstr("the game's tables take more than twice the history's budget"));
}

}  // namespace
}  // namespace visor

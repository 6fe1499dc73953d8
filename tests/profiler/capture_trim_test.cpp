// `visor capture` on a real game that listens, and `visor trim`.

#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "tests/support/wire.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/stream/discovery.hpp"
#include "worker/stream/remote_game.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

std::vector<Time> ends_of_frames(const Snapshot& snapshot) {
    std::vector<Time> ends;
    for (const Frame& frame : frames_in(snapshot, main_frames, snapshot.range)) {
        ends.push_back(frame.end);
    }
    return ends;
}

class Capturing : public testing::Test {
protected:
    using Texts = std::vector<std::string>;
    enum Order { quit = 1, crash, stop_listening, fork_a_child };

    Capturing() { setenv("XDG_DATA_HOME", folder.path().c_str(), 1); }

    void start(Texts variables = {"VISOR_LISTEN=0"}, const Texts& command = {SERVED_GAME}) {
        variables.push_back("VISOR_OUTPUT=" + own);
        game.emplace(command, variables);
        ASSERT_TRUE(prints("frame 100\n")) << game->err();
        if (const auto games = listening_games(); !games.empty()) address = games[0].address;
    }

    bool prints(const std::string& text) {
        return wait_until([&] { return game->out().find(text) != std::string::npos; });
    }

    std::unique_ptr<Process> join(const std::string& path) {
        auto capture = std::make_unique<Process>(Texts{VISOR_PROGRAM, "capture", address, "-o", path});
        EXPECT_TRUE(wait_until([&] { return capture->err().find("recording served_game") != std::string::npos; }));
        return capture;
    }

    void order(Order order) {
        viewer.emplace(*parse_address(address), RemoteGame::Options());
        viewer->set_parameter("order", order);
    }

    std::size_t sockets() const {
        return std::ranges::count_if(std::filesystem::directory_iterator("/proc/" + std::to_string(game->id()) + "/fd"),
                                     [](const auto& entry) { return entry.is_socket(); });
    }

    ScratchFolder folder;
    const std::string own = folder / "own.visor";
    const std::string copy = folder / "copy.visor";
    std::optional<Process> game;
    std::string address;
    std::optional<RemoteGame> viewer;
};

TEST_F(Capturing, NothingListensUnlessAsked) {
    start({"VISOR_LISTEN=soon"});
    EXPECT_THAT(game->err(), HasSubstr("VISOR_LISTEN"));
    const std::size_t inherited = sockets();
    start({});
    EXPECT_EQ(address, "");
    EXPECT_EQ(sockets(), inherited);
    start();
    EXPECT_EQ(sockets(), inherited + 1);
    EXPECT_THAT(game->err(), HasSubstr("listening on " + address));
    EXPECT_THAT(address, testing::StartsWith("127.0.0.1:"));
}

TEST_F(Capturing, AGameThatMayNotListenSaysWhyAndPlaysOn) {
    start({"VISOR_LISTEN=192.0.2.1:0"});
    EXPECT_THAT(game->err(), HasSubstr("any address but loopback needs VISOR_TOKEN"));
    start({}, {SERVED_GAME, "soon"});
    EXPECT_THAT(game->out(), testing::StartsWith("port 0\n"));
    EXPECT_THAT(game->err(), HasSubstr("visor_listen: expected PORT or HOST:PORT, not \"soon\""));
    EXPECT_EQ(address, "");
}

TEST_F(Capturing, TheGameOpensAndClosesItsPortAndAChildLeavesItAlone) {
    start({}, {SERVED_GAME, ""});
    EXPECT_THAT(game->out(), testing::StartsWith("port " + address.substr(address.find(':') + 1) + "\n"));
    const auto capture = join(copy);
    order(fork_a_child);
    ASSERT_TRUE(prints("obeyed with status 0"));
    EXPECT_EQ(listening_games().size(), 1U);
    EXPECT_TRUE(capture->running());
    order(stop_listening);
    EXPECT_EQ(capture->wait().status, 0);
    EXPECT_FALSE(open_capture(copy)->truncated);
    EXPECT_THAT(listening_games(), testing::IsEmpty());
    EXPECT_TRUE(game->running());
}

TEST_F(Capturing, ToTheGamesEndEqualsItsOwnFileThoughAnotherViewerIsKilled) {
    start();
    const auto capture = join(copy);
    join(folder / "killed.visor").reset();
    order(quit);
    EXPECT_EQ(game->wait().status, 0);
    EXPECT_EQ(capture->wait().status, 0);
    EXPECT_GT(ends_of_frames(*open_capture(copy)).size(), 99U);
    const Outcome expected = run({VISOR_PROGRAM, "stats", own, "--json"});
    EXPECT_THAT(expected.out, HasSubstr("\"update\""));
    EXPECT_EQ(run({VISOR_PROGRAM, "stats", copy, "--json"}).out, expected.out);
    EXPECT_TRUE(open_capture(folder / "killed.visor")->truncated);
}

TEST_F(Capturing, CtrlCLeavesAWholeFile) {
    start();
    const auto capture = join(copy);
    const std::size_t played = std::ranges::count(game->out(), '\n');
    ASSERT_TRUE(prints("frame " + std::to_string(played + 100)));
    capture->signal(SIGINT);
    const Outcome outcome = capture->wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("saved " + copy));
    order(quit);
    game->wait();
    const SnapshotPtr captured = open_capture(copy);
    EXPECT_FALSE(captured->truncated);
    const std::vector<Time> ends = ends_of_frames(*captured);
    ASSERT_GE(ends.size(), played);
    std::vector<Time> own_ends = ends_of_frames(*open_capture(own));
    own_ends.resize(ends.size());
    EXPECT_EQ(ends, own_ends);
}

TEST_F(Capturing, CtrlCLeavesAWholeFileOfAGameThatADebuggerHasStopped) {
    start();
    const auto capture = join(copy);
    game->signal(SIGSTOP);
    capture->signal(SIGINT);
    EXPECT_EQ(capture->wait().status, 0);
    EXPECT_FALSE(open_capture(copy)->truncated);
    EXPECT_GE(ends_of_frames(*open_capture(copy)).size(), 99U);
}

TEST_F(Capturing, AGameThatIsKilledLeavesATruncatedFileAndNoListing) {
    start();
    const auto capture = join(copy);
    game.reset();
    const Outcome outcome = capture->wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("so the capture is truncated"));
    EXPECT_TRUE(open_capture(copy)->truncated);
    EXPECT_GE(ends_of_frames(*open_capture(copy)).size(), 99U);
    EXPECT_THAT(listening_games(), testing::IsEmpty());
}

TEST_F(Capturing, AGameThatCrashesSendsAllUpToTheCrash) {
    start();
    const auto capture = join(copy);
    order(crash);
    EXPECT_EQ(game->wait().status, 128 + SIGABRT);
    const Outcome outcome = capture->wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("the game crashed"));
    EXPECT_EQ(list_of<Incident>(*open_capture(copy)).size(), 1U);
    EXPECT_EQ(ends_of_frames(*open_capture(copy)), ends_of_frames(*open_capture(own)));
}

TEST_F(Capturing, NeedsTheTokenAndKeepsAnEarlierFileWithoutIt) {
    start({}, {VISOR_PROGRAM, "run", "--listen", "localhost:0", "--token", "secret", "--", SERVED_GAME});
    write_file(copy, "earlier");
    const Texts command{VISOR_PROGRAM, "capture", address, "-o", copy, "--seconds", "0.2", "--level", "9"};
    const Outcome refused = run(command, {"VISOR_TOKEN=guess"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("its token is wrong"));
    EXPECT_EQ(read_file(copy), "earlier");
    EXPECT_EQ(run(command, {"VISOR_TOKEN=secret"}).status, 0);
    EXPECT_FALSE(open_capture(copy)->truncated);
    EXPECT_GT(open_capture(copy)->range.length(), 400 * millisecond);
}

TEST_F(Capturing, WhatIsNoGameIsNamed) {
    const Port port;
    Process capture({VISOR_PROGRAM, "capture", std::to_string(port.number()), "-o", copy});
    const Wire wire = port.accept();
    wire.send("HTTP/1.1 400 Bad Request\r\n");
    const Outcome outcome = capture.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("is not a game with Visor"));
    EXPECT_FALSE(std::filesystem::exists(copy));
    EXPECT_EQ(run({VISOR_PROGRAM, "capture", "game", "-o", copy}).status, 2);
}

// Ten seconds in frames of 10 ms, with the section "boss" from 4 to 5 s.
class Trimming : public testing::Test {
protected:
    Trimming() {
        SyntheticRecording recording;
        const TrackId main = recording.track("main");
        const SiteId update = recording.site("update");
        for (std::uint64_t frame = 0; frame < 1000; ++frame) {
            const Time start = static_cast<Time>(frame) * 10 * millisecond;
            recording.zone(main, update, start + millisecond, start + 2 * millisecond);
            recording.add(main_frames, Frame{frame + 1, start, start + 10 * millisecond});
            if (frame % 70 == 0) recording.seal();
        }
        recording.builder().add(Section{4 * one_second, 5 * one_second, 1, ZoneState::whole, "level", "boss"});
        save_capture(recording.publish(), whole);
    }

    Outcome trim(std::vector<std::string> flags) {
        flags.insert(flags.begin(), {VISOR_PROGRAM, "trim", whole, "-o", part});
        return run(flags);
    }

    ScratchFolder folder;
    const std::string whole = folder / "whole.visor";
    std::string part = folder / "part.visor";
};

TEST_F(Trimming, KeepsARangeOrASectionAtItsOwnTimes) {
    ASSERT_EQ(trim({"--from", "2.5", "--to", "4"}).status, 0);
    EXPECT_EQ(open_capture(part)->range, (TimeRange{2500 * millisecond, 4 * one_second}));
    EXPECT_LT(std::filesystem::file_size(part), std::filesystem::file_size(whole) / 2);
    EXPECT_THAT(run({VISOR_PROGRAM, "stats", part, "--csv"}).out, HasSubstr(",150,150000000,"));

    ASSERT_EQ(trim({"--section", "boss"}).status, 0);
    EXPECT_EQ(ends_of_frames(*open_capture(part)).size(), 100U);
    EXPECT_EQ(open_capture(part)->range.start, 4 * one_second);
}

TEST_F(Trimming, CanReplaceItsInput) {
    const std::string before = run({VISOR_PROGRAM, "stats", whole, "--json"}).out;
    part = whole;
    ASSERT_EQ(trim({"--level", "19"}).status, 0);
    EXPECT_EQ(run({VISOR_PROGRAM, "stats", whole, "--json"}).out, before);
}

TEST_F(Trimming, NamesWhatIsWrongAndWritesNothing) {
    EXPECT_THAT(trim({"--from", "11"}).err, HasSubstr("it has nothing in that range"));
    EXPECT_THAT(trim({"--section", "menu"}).err, HasSubstr("menu"));
    EXPECT_EQ(trim({"--section", "menu"}).status, 1);
    EXPECT_EQ(trim({"--from", "3", "--to", "2"}).status, 2);
    EXPECT_EQ(trim({"--from", "nan"}).status, 2);
    EXPECT_EQ(trim({"--level", "20"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(part));
    part = folder / "missing/part.visor";
    EXPECT_THAT(trim({}).err, HasSubstr("No such file or directory"));
}

}  // namespace
}  // namespace visor

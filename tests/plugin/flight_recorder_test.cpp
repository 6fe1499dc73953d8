// The shared library in real processes that hitch, stall and crash.

#include <sched.h>
#include <sys/resource.h>

#include <csignal>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/statistics.hpp"
#include "worker/wording/explanation.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Not;

class FlightRecorder : public testing::Test {
protected:
    Outcome play(const std::string& trouble, std::vector<std::string> variables = {}) {
        variables.push_back(capture_dir);
        return run({troubles, trouble}, variables);
    }

    std::vector<std::string> captures() const {
        std::error_code missing;
        std::vector<std::string> paths;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder / "captures", missing)) {
            paths.push_back(entry.path());
        }
        return paths;
    }

    // On a busy machine, other frames are hitches too.
    static std::vector<Hitch> hitches_of(const Snapshot& snapshot, const std::string& zone) {
        std::vector<Hitch> hitches = all_hitches(snapshot);
        std::erase_if(hitches, [&](const Hitch& hitch) {
            return hitch.causes.empty() || snapshot.site(hitch.causes[0].site).name != zone;
        });
        return hitches;
    }

    // The incident, then "thread: zones; remark; remark" for each.
    static std::vector<std::string> incident_report(const Snapshot& snapshot) {
        std::vector<std::string> lines;
        for (const Incident& incident : list_of<Incident>(snapshot)) {
            lines.push_back(incident_line(snapshot, incident));
            for (const ThreadState& state : thread_states(snapshot, incident.end)) {
                lines.push_back(snapshot.track(state.track).name + ": " + zone_path(snapshot, state));
                for (const std::string& remark : state_remarks(snapshot, state)) {
                    lines.back() += "; " + remark;
                }
            }
        }
        return lines;
    }

    ScratchFolder folder;
    const std::string troubles = PROGRAMS "/troubles";
    const std::string capture_dir = "VISOR_CAPTURE_DIR=" + folder / "captures";
    const std::string output = folder / "run.visor";
};

TEST_F(FlightRecorder, TheReferenceLoadsHitchLeavesACaptureThatNamesItsCause) {
    ASSERT_EQ(run({PROGRAMS "/zone_load", "game", "300", "200"}, {"VISOR_HITCH_MS=50", "VISOR_POOL_MB=64", capture_dir})
                  .status,
              0);
    std::vector<std::string> lines;
    for (const std::string& path : captures()) {
        const SnapshotPtr snapshot = open_capture(path);
        for (const Hitch& hitch : all_hitches(*snapshot)) {
            if (hitch.frame_number == 200) lines.push_back(hitch_line(*snapshot, hitch));
        }
    }
    EXPECT_THAT(lines, Contains(MatchesRegex("[0-9.]+ ms: load texture \\+[0-9.]+ ms, main thread")));
}

TEST_F(FlightRecorder, AHitchInTheLastFrameIsSavedWithItsTagsAndBookmarksAndTheGameIsTold) {
    const Outcome outcome = play("hitch", {"VISOR_HITCH_MS=290"});
    ASSERT_THAT(captures(), ElementsAre(EndsWith("-hitch.visor")));
    EXPECT_EQ(outcome.out, "1 " + captures()[0] + "\n");
    const SnapshotPtr snapshot = open_capture(captures()[0]);
    EXPECT_EQ(hitches_of(*snapshot, "load texture").size(), 1U);
    EXPECT_THAT(list_of<Tag>(*snapshot), ElementsAre(Field(&Tag::value, "cave")));
    EXPECT_THAT(records_in<Bookmark>(*snapshot, snapshot->range), ElementsAre(Field(&Bookmark::text, "before")));
}

TEST_F(FlightRecorder, WithoutALimitAHitchIsExplainedInTheOutputAndNothingElseIsSaved) {
    play("hitch", {"VISOR_OUTPUT=" + output});
    EXPECT_THAT(captures(), IsEmpty());
    EXPECT_EQ(hitches_of(*open_capture(output), "load texture").size(), 1U);
}

TEST_F(FlightRecorder, TheGameCanAskForAHitch) {
    EXPECT_THAT(play("request").out, testing::StartsWith("1 "));
    EXPECT_THAT(all_hitches(*open_capture(captures().at(0))), Contains(Field(&Hitch::requested, true)));
}

TEST_F(FlightRecorder, HitchCapturesStopAtTheDiskLimitAndDeleteNothing) {
    fs::create_directory(folder / "captures");
    write_file(folder / "captures/old-hitch.visor", std::string(1 << 20, 'x'));
    const Outcome outcome = play("hitch", {"VISOR_HITCH_MS=290", "VISOR_HITCH_DISK_MB=1"});
    EXPECT_THAT(outcome.err, MatchesRegex("visor: a hitch was not saved: [^\n]*raise VISOR_HITCH_DISK_MB\n"));
    EXPECT_THAT(captures(), ElementsAre(EndsWith("old-hitch.visor")));
}

TEST_F(FlightRecorder, AFullDiskAndAnImpossibleFolderGiveOneMessageEachAndTheGameGoesOn) {
    write_file(folder / "captures", "a file");
    const Outcome outcome = play("hitch", {"VISOR_HITCH_MS=0.1", "VISOR_OUTPUT=/dev/full"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, MatchesRegex("visor: cannot write /dev/full: No space left[^\n]*\n"
                                          "visor: a hitch was not saved: cannot make the folder[^\n]*\n"));
}

TEST_F(FlightRecorder, APinnedHitchIsStillThereAfterTheHistoryHasWrappedTenTimes) {
    play("wrap", {"VISOR_HISTORY_MB=4", "VISOR_POOL_MB=128", "VISOR_OUTPUT=" + output});
    const SnapshotPtr snapshot = open_capture(captures().at(0));
    EXPECT_GT(fs::file_size(output), 10 * fs::file_size(captures()[0]));
    const Hitch hitch = hitches_of(*snapshot, "load texture").at(0);
    EXPECT_LT(hitch.end, snapshot->range.start);
    EXPECT_TRUE(snapshot->knows(range_of(hitch)));
    EXPECT_EQ(snapshot->site(zone_statistics(*snapshot, range_of(hitch)).sites.at(0).site).name, "load texture");
    const SnapshotPtr whole = open_capture(output);
    EXPECT_EQ(run_statistics(*snapshot, main_frames).frames.count, frames_in(*whole, main_frames, whole->range).size());
}

TEST_F(FlightRecorder, ASaveThatIsStuckHoldsUpNeitherTheGameNorTheCollector) {
    EXPECT_EQ(play("stuck-save").status, 0);
}

TEST_F(FlightRecorder, AStopFromTheCallbackIsRefused) {
    const Outcome outcome = play("stop-in-callback");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("cannot be stopped from the callback"));
}

TEST_F(FlightRecorder, TheWatchdogSavesADeadlockWithWhoWaitsForWhom) {
    Process game({troubles, "deadlock"}, {capture_dir, "VISOR_WATCHDOG_MS=1000"});
    ASSERT_TRUE(wait_until([&] { return game.out().ends_with("\n"); }));
    EXPECT_EQ(game.out(), "2 " + captures().at(0) + "\n");
    EXPECT_THAT(incident_report(*open_capture(captures()[0])),
                ElementsAre(HasSubstr("no frame has ended for"),
                            "main thread: stream level; waits for lock assets, held by loader; holds lock world",
                            "loader: unpack; waits for lock world, held by main thread; holds lock assets"));
}

TEST_F(FlightRecorder, HitchesThatHaveUsedUpTheirCapturesLeaveTheWatchdogIts) {
    const Process game({troubles, "hitch-then-hang"}, {capture_dir, "VISOR_WATCHDOG_MS=1000"});
    EXPECT_TRUE(wait_until([&] { return game.out().find("-stall.visor") != std::string::npos; }));
}

TEST_F(FlightRecorder, WhatTheCallbackAllocatesIsRecorded) {
    EXPECT_THAT(play("hand-over", {"VISOR_OUTPUT=" + output}).err, Not(HasSubstr("freed")));
    EXPECT_THAT(list_of<Pool>(*open_capture(output)), ElementsAre(Field(&Pool::peak_bytes, 1)));
}

TEST_F(FlightRecorder, TheCollectorTakesItsPriorityAndItsCore) {
    const int core = sched_getcpu();
    Process game({troubles, "deadlock"},
                 {"VISOR_COLLECTOR_PRIORITY=19", "VISOR_COLLECTOR_CORE=" + std::to_string(core)});
    const auto is_placed = [&](const fs::directory_entry& task) {
        const int id = std::stoi(task.path().filename());
        cpu_set_t cores{};
        sched_getaffinity(id, sizeof cores, &cores);
        return read_file(task.path() / "comm") == "visor collector\n" && getpriority(PRIO_PROCESS, id) == 19 &&
               CPU_COUNT(&cores) == 1 && CPU_ISSET(core, &cores);
    };
    const std::string process = "/proc/" + std::to_string(game.id());
    EXPECT_TRUE(wait_until([&] { return std::ranges::any_of(fs::directory_iterator(process + "/task"), is_placed); }));
    EXPECT_EQ(getpriority(PRIO_PROCESS, game.id()), getpriority(PRIO_PROCESS, 0));
    EXPECT_THAT(play("statistics", {"VISOR_COLLECTOR_CORE=1023"}).err, HasSubstr("VISOR_COLLECTOR_CORE is ignored"));
}

TEST_F(FlightRecorder, TheGameReadsItsOwnStatistics) {
    std::istringstream out(play("statistics").out);
    double mean = 0, max = 0, count = 0, zone = 0, knows_unknown = 1;
    out >> mean >> max >> count >> zone >> knows_unknown;
    EXPECT_GE(zone, 0.5);
    EXPECT_GE(mean, 0.5);
    EXPECT_GE(max, mean);
    EXPECT_NEAR(count, 1, 0.06);
    EXPECT_EQ(knows_unknown, 0);
}

TEST_F(FlightRecorder, MemoryIsFlatOverAHundredRecordings) {
    std::istringstream out(play("restart", {"VISOR_POOL_MB=1", "VISOR_OUTPUT=" + output, "MALLOC_ARENA_MAX=1"}).out);
    long at_fifty = 0, at_hundred = 0;
    ASSERT_TRUE(out >> at_fifty >> at_hundred);
    // A recording's table of allocations alone has 256 pages.
    EXPECT_LT(at_hundred - at_fifty, 1500);
}

TEST_F(FlightRecorder, AnAllocatorMayRecordUnderItsLockAndSeesNothingOfVisors) {
    const Outcome outcome = run({PROGRAMS "/own_allocator"}, {capture_dir, "VISOR_OUTPUT=" + output});
    EXPECT_EQ(outcome.status, 0);
    const SnapshotPtr snapshot = open_capture(output);
    std::map<std::string, std::uint64_t> bytes;
    for (const Pool& pool : list_of<Pool>(*snapshot)) {
        bytes[snapshot->site(pool.site).name] = pool.bytes;
    }
    EXPECT_THAT(bytes,
                ElementsAre(testing::Pair("arena", 0), testing::Pair("heap", 1000), testing::Pair("malloc", 77)));
    EXPECT_THAT(messages_in(*snapshot, snapshot->range), ElementsAre(Field(&Message::text, "1")));
}

TEST_F(FlightRecorder, WhileDormantNoCallTakesMemory) {
    EXPECT_EQ(run({PROGRAMS "/own_allocator", "dormant"}, {capture_dir}).status, 0);
    EXPECT_THAT(captures(), IsEmpty());
}

TEST_F(FlightRecorder, AStopRestoresTheHostsHandlerAndLeavesNoThreadAndAnUnloadedCallbackIsNotCalled) {
    EXPECT_EQ(run({PROGRAMS "/fault_host", LIBRARY, PROGRAMS "/libgame_module.so"}, {capture_dir}).status, 0);
    EXPECT_THAT(captures(), ElementsAre(Not(HasSubstr("-crash"))));
}

TEST_F(FlightRecorder, ACrashLeavesWholeCapturesWithItsSignalAndOpenZonesAndEndsTheGameAsItWould) {
    const std::array<std::tuple<const char*, int, const char*, const char*>, 4> crashes{{
        {"segfault", 128 + SIGSEGV, "SIGSEGV \\(signal 11\\) at address 0x10, on loader", "loader: unpack > doomed"},
        {"own-handler", 42, "SIGSEGV \\(signal 11\\) at address 0x10, on loader", "loader: unpack > doomed"},
        {"abort", 128 + SIGABRT, "SIGABRT \\(signal 6\\), on loader", "loader: unpack"},
        {"overflow", 128 + SIGSEGV, "SIGSEGV .* on loader", "loader: unpack"},
    }};
    for (const auto& [trouble, status, line, state] : crashes) {
        SCOPED_TRACE(trouble);
        fs::remove_all(folder / "captures");
        EXPECT_EQ(play(trouble, {"VISOR_OUTPUT=" + output}).status, status);
        ASSERT_THAT(captures(), ElementsAre(EndsWith("-crash.visor")));
        for (const std::string& path : {output, captures()[0]}) {
            const SnapshotPtr snapshot = open_capture(path);
            EXPECT_FALSE(snapshot->truncated);
            EXPECT_THAT(incident_report(*snapshot), ElementsAre(MatchesRegex(line), HasSubstr("main thread"), state));
        }
    }
}

TEST_F(FlightRecorder, WithOnlyAnOutputACrashSavesNothingElse) {
    run({troubles, "segfault"}, {"VISOR_OUTPUT=" + output, "XDG_DATA_HOME=" + folder / "captures"});
    EXPECT_EQ(list_of<Incident>(*open_capture(output)).size(), 1U);
    EXPECT_THAT(captures(), IsEmpty());
}

TEST_F(FlightRecorder, AGameThatFaultsOnPurposeGetsOneCaptureAndAWholeOutput) {
    EXPECT_EQ(play("recover", {"VISOR_OUTPUT=" + output}).status, 0);
    EXPECT_EQ(captures().size(), 1U);
    const SnapshotPtr snapshot = open_capture(output);
    EXPECT_FALSE(snapshot->truncated);
    EXPECT_EQ(zone_statistics(*snapshot, snapshot->range).sites.size(), 2U);
}

TEST_F(FlightRecorder, ACrashGoesOnWhenTheCollectorIsStuck) {
    EXPECT_EQ(play("stuck-collector").status, 128 + SIGSEGV);
}

TEST_F(FlightRecorder, NoCrashIsSavedForAChildOrAfterOptingOut) {
    EXPECT_EQ(play("child").status, 0);
    EXPECT_EQ(play("opt-out", {"VISOR_CRASH_CAPTURE=1"}).status, 128 + SIGSEGV);
    EXPECT_EQ(play("segfault", {"VISOR_CRASH_CAPTURE=0"}).status, 128 + SIGSEGV);
    EXPECT_THAT(captures(), IsEmpty());
}

}  // namespace
}  // namespace visor

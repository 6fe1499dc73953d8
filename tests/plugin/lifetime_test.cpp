// The shared library in real processes: how a recording starts and ends, and what it leaves.

#include <csignal>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::Pair;

class Plugin : public testing::Test {
protected:
    // Expects a clean exit and a whole file.
    SnapshotPtr record(const std::vector<std::string>& command, std::vector<std::string> variables = {}) {
        variables.push_back("VISOR_OUTPUT=" + output);
        const Outcome outcome = run(command, variables);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.err, "");
        SnapshotPtr snapshot = open_capture(output);
        EXPECT_FALSE(snapshot->truncated);
        return snapshot;
    }

    static std::map<std::string, std::uint64_t> counts(const Snapshot& snapshot) {
        std::map<std::string, std::uint64_t> by_name;
        for (const SiteStatistics& site : zone_statistics(snapshot, snapshot.range).sites) {
            by_name[snapshot.site(site.site).name] += site.summary.count;
        }
        return by_name;
    }

    static std::vector<std::string> output_lines(const std::string& shell_command) {
        std::istringstream out(run({"sh", "-c", shell_command}).out);
        return {std::istream_iterator<std::string>(out), {}};
    }

    ScratchFolder folder;
    const std::string output = folder / "run.visor";
    const std::string scenarios = PROGRAMS "/scenarios";
};

TEST_F(Plugin, RecordsFromBeforeMainUntilAfterIt) {
    EXPECT_THAT(counts(*record({scenarios, "nothing"})), ElementsAre(Pair("after main", 1), Pair("before main", 1)));
}

TEST_F(Plugin, InAModuleThatItsHostUnloadsAndNeverStopsLeavesAWholeFile) {
    EXPECT_THAT(counts(*record({PROGRAMS "/module_host", PROGRAMS "/libgame_module.so"})),
                ElementsAre(Pair("in module", 3)));
}

TEST_F(Plugin, SurvivesAnExitFromAnotherThreadWhileOthersRecord) {
    for (int attempt = 0; attempt < 20; ++attempt) {
        ASSERT_THAT(counts(*record({scenarios, "exit"})), Contains(Pair("after main", 1)));
    }
}

TEST_F(Plugin, WorksInAGameThatIsBuiltWithAddressSanitizer) {
    EXPECT_THAT(counts(*record({PROGRAMS "/sanitized_scenarios", "threads"})), Contains(Pair("brief", 20)));
}

TEST_F(Plugin, RecordsAThousandThreadsAtOnce) {
    EXPECT_THAT(counts(*record({scenarios, "crowd"}, {"VISOR_POOL_MB=1"})), Contains(Pair("together", 1000)));
}

TEST_F(Plugin, OpensNoSocket) {
    const Process game({scenarios, "for-ever"}, {"VISOR_OUTPUT=" + output});
    ASSERT_TRUE(
        wait_until([&] { return !read_file(output).empty() && counts(*open_capture(output)).contains("busy"); }));
    const auto open_files = [](const std::string& process) {
        std::set<std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator("/proc/" + process + "/fd")) {
            std::error_code closed;
            files.insert(std::filesystem::read_symlink(entry, closed));
        }
        return files;
    };
    std::set<std::string> targets = open_files(std::to_string(game.id()));
    for (const std::string& inherited : open_files("self")) {
        targets.erase(inherited);
    }
    EXPECT_THAT(targets, Contains(output));
    EXPECT_THAT(targets, Not(Contains(testing::StartsWith("socket:"))));
}

TEST_F(Plugin, LeavesAForkedChildOut) {
    EXPECT_THAT(counts(*record({scenarios, "fork"})),
                ElementsAre(Pair("after main", 1), Pair("before main", 1), Pair("parent", 1)));
}

TEST_F(Plugin, FollowsAFiberThatChangesThreadInsideAZone) {
    const SnapshotPtr snapshot = record({scenarios, "fiber"});
    std::map<std::string, std::uint64_t> by_track;
    for (const auto& [track, count] : zone_statistics(*snapshot, snapshot->range).zones_per_track) {
        by_track[snapshot->track(track).name] = count;
    }
    EXPECT_THAT(by_track, ElementsAre(Pair("fiber", 2), Pair("first", 3), Pair("second", 1)));
}

TEST_F(Plugin, TakesEveryZoneOfTheReferenceLoadToTheFile) {
    const SnapshotPtr snapshot =
        record({PROGRAMS "/zone_load", "game", "2000"}, {"VISOR_POOL_MB=320", "VISOR_HISTORY_MB=4"});
    EXPECT_THAT(zone_statistics(*snapshot, snapshot->range).zones_per_track, ElementsAre(Pair(testing::_, 20'000'000)));
    EXPECT_EQ(dropped_events(*snapshot), 0U);
    EXPECT_EQ(frames_in(*snapshot, main_frames, snapshot->range).size(), 1999U);
}

TEST_F(Plugin, OfAKilledGameLeavesATruncatedFileWithItsZones) {
    Process game({scenarios, "for-ever"}, {"VISOR_OUTPUT=" + output});
    ASSERT_TRUE(
        wait_until([&] { return !read_file(output).empty() && counts(*open_capture(output)).contains("busy"); }));
    game.signal(SIGKILL);
    game.wait();
    const SnapshotPtr snapshot = open_capture(output);
    EXPECT_TRUE(snapshot->truncated);
    EXPECT_EQ(snapshot->info.program, "scenarios");
    EXPECT_THAT(counts(*snapshot), Contains(Key("busy")));
}

TEST_F(Plugin, CompletesASaveThatWasAskedForJustBeforeExit) {
    const Outcome outcome = run({scenarios, "save"}, {"XDG_DATA_HOME=" + folder.path().string()});
    const std::filesystem::path saved = *std::filesystem::directory_iterator(folder / "visor/captures");
    EXPECT_EQ(outcome.err, "visor: saved " + saved.string() + "\n");
    EXPECT_THAT(counts(*open_capture(saved)), Contains(Key("before main")));
}

TEST_F(Plugin, ReportsABadVariableAndRecordsAllTheSame) {
    const Outcome outcome = run({scenarios, "nothing"}, {"VISOR_HISTORY_MB=12MB", "VISOR_OVERLAY=on",
                                                         "VISOR_FRAME_BUDGET_MS=8.5", "VISOR_OUTPUT=" + output});
    EXPECT_THAT(outcome.err,
                HasSubstr("VISOR_HISTORY_MB is ignored: expected a whole number from 4 to 65536, not \"12MB\""));
    EXPECT_THAT(outcome.err, HasSubstr("VISOR_OVERLAY is ignored"));
    EXPECT_EQ(open_capture(output)->info.frame_budget, 8'500'000);
}

TEST_F(Plugin, WhileDormantHasNoThreadAndIgnoresTheEnvironment) {
    const Outcome outcome = run({PROGRAMS "/dormant_game"}, {"VISOR_OUTPUT=" + output, "VISOR_HISTORY_MB=bad"});
    EXPECT_EQ(std::tie(outcome.status, outcome.out, outcome.err), std::tuple(0, "1 ", ""));
    EXPECT_FALSE(std::filesystem::exists(output));
}

TEST_F(Plugin, OnceDormantRecordsOnlyFromStartToStop) {
    const Outcome outcome = run({PROGRAMS "/dormant_game", output});
    EXPECT_EQ(std::tie(outcome.status, outcome.out), std::tuple(0, "1 4 "));
    EXPECT_THAT(outcome.err, HasSubstr("VisorSettings.history_mb: expected a whole number from 4"));
    EXPECT_THAT(outcome.err, HasSubstr("a recording is running already"));
    EXPECT_THAT(counts(*open_capture(output)), ElementsAre(Pair("kept", 1), Pair("started", 1)));
    EXPECT_THAT(read_file(PROGRAMS "/dormant_game"), Not(HasSubstr("compiled out")));
}

TEST_F(Plugin, ExportsOnlyItsOwnNamesAndNeedsOnlyTheCLibrary) {
    const std::vector<std::string> symbols = output_lines("nm -Dj --defined-only '" LIBRARY "'");
    EXPECT_THAT(symbols, Contains("visor_zone_begin"));
    EXPECT_THAT(symbols, testing::Each(testing::StartsWith("visor_")));
    const std::vector<std::string> needed = output_lines("objdump -p '" LIBRARY "' | sed -n 's/NEEDED//p'");
    EXPECT_THAT(needed, Contains("libc.so.6"));
    EXPECT_THAT(needed, testing::Each(testing::MatchesRegex("(libc|libm|ld-linux.*)\\.so\\..*")));
}

}  // namespace
}  // namespace visor

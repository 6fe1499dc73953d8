// visor.dll in real programs, and visor.exe on what they leave. Every path has letters that are in no code page.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "client/path.hpp"
#include "client/windows.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/zones.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

std::string beside_test(const std::string& name) {
    return utf8_of(path_of_module(nullptr).replace_filename(name).lexically_normal());
}

// By "track: site".
std::map<std::string, int> zone_counts(const Snapshot& capture) {
    std::map<std::string, int> counts;
    for (const auto& [id, track] : capture.tracks) {
        for (const Zone& zone : zones_in(capture, id, {0, max_time})) {
            ++counts[(track.name.starts_with("thread ") ? "" : track.name + ": ") + capture.site(zone.site).name];
        }
    }
    return counts;
}

class WindowsPlugin : public testing::Test {
protected:
    Words variables() const { return {"VISOR_OUTPUT=" + output, "VISOR_CAPTURE_DIR=" + folder + "captures"}; }
    Outcome play(const std::string& program, const std::string& scenario) const {
        return run({beside_test(program), scenario}, variables());
    }

    SnapshotPtr whole_output() const {
        SnapshotPtr capture = open_capture(path_from(output));
        EXPECT_FALSE(capture->truncated);
        EXPECT_EQ(dropped_events(*capture), 0U);
        return capture;
    }

    std::filesystem::path only_saved_file() const {
        const std::vector<std::filesystem::path> files(
            std::filesystem::directory_iterator(path_from(folder + "captures")), {});
        EXPECT_EQ(files.size(), 1U);
        return files.at(0);
    }

    void expect_crash(const std::string& name, std::uint64_t address) const {
        for (const SnapshotPtr& capture : {whole_output(), open_capture(only_saved_file())}) {
            const std::vector<Incident> incidents = list_of<Incident>(*capture);
            ASSERT_EQ(incidents.size(), 1U);
            EXPECT_EQ(incidents[0].signal_name, name);
            EXPECT_EQ(incidents[0].address, address);
            EXPECT_THAT(zone_counts(*capture), ElementsAre(Pair("main thread: about to crash", 1)));
        }
    }

    ScratchFolder scratch;
    const std::string folder = scratch / "" + "größe 测试\\";
    const bool is_made = create_directory(path_from(folder));
    const std::string output = folder + "run.visor";
    const std::string visor = beside_test("../../bin/visor.exe");
};

TEST_F(WindowsPlugin, TakesZonesFromSeveralDllsOnTheFastPathFromBeforeMainUntilAfterIt) {
    const Outcome outcome = play("scenarios.exe", "dlls");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    // Of 400,000: one for each site, and one for each chunk.
    EXPECT_THAT(std::stoi(outcome.out), testing::AllOf(testing::Gt(0), testing::Lt(400)));
    const SnapshotPtr capture = whole_output();
    EXPECT_EQ(capture->info.program, "scenarios");
    EXPECT_THAT(zone_counts(*capture),
                UnorderedElementsAre(Pair("main thread: before main", 1), Pair("main thread: after main", 1),
                                     Pair("main thread: frame", 1), Pair("main thread: engine", 50'000),
                                     Pair("main thread: physics", 50'000), Pair("物理 ü: frame", 1),
                                     Pair("物理 ü: engine", 50'000), Pair("物理 ü: physics", 50'000)));
}

TEST_F(WindowsPlugin, NoticesEachThreadsEndAndLeavesItsLastErrorAlone) {
    const Outcome outcome = play("scenarios.exe", "threads");
    EXPECT_EQ(outcome.out, "");
    const SnapshotPtr capture = whole_output();
    EXPECT_EQ(zone_counts(*capture)["job"], 300);
    for (const auto& [id, track] : capture->tracks) {
        for (const Zone& zone : zones_in(*capture, id, {0, max_time})) {
            ASSERT_NE(zone.state, ZoneState::open) << track.name;
        }
    }
}

TEST_F(WindowsPlugin, FollowsAFiberThatChangesThreadInsideAZone) {
    EXPECT_EQ(play("scenarios.exe", "fiber").err, "");
    EXPECT_THAT(zone_counts(*whole_output()),
                testing::IsSupersetOf({Pair("script: on the fiber", 1), Pair("main thread: after the fiber", 1)}));
}

TEST_F(WindowsPlugin, InADllThatItsHostUnloadsLeavesAWholeFileWhetherThatStopsItOrNot) {
    for (const char* ending : {"return", "stop"}) {
        const Outcome outcome = play("module_host.exe", ending);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_LT(std::stoi(outcome.out), 40) << "calls that left the fast path";
        EXPECT_THAT(zone_counts(*whole_output()), ElementsAre(Pair("main thread: engine", 10'000))) << ending;
    }
}

TEST_F(WindowsPlugin, DoesNotHoldUpExitProcessAndLeavesAFileThatOpens) {
    EXPECT_EQ(play("module_host.exe", "ExitProcess").status, 7);
    EXPECT_THAT(zone_counts(*open_capture(path_from(output))), ElementsAre(Pair("main thread: engine", 10'000)));
}

TEST_F(WindowsPlugin, WhileDormantIgnoresTheEnvironment) {
    EXPECT_EQ(play("dormant_game.exe", "").status, 0);
    EXPECT_TRUE(is_empty(path_from(folder)));
}

TEST_F(WindowsPlugin, AFaultLeavesWholeCapturesAndThenGoesToTheHost) {
    const Outcome outcome = play("scenarios.exe", "fault");
    EXPECT_EQ(static_cast<DWORD>(outcome.status), EXCEPTION_ACCESS_VIOLATION);
    EXPECT_THAT(outcome.out, HasSubstr("the host's filter ran"));
    expect_crash("EXCEPTION_ACCESS_VIOLATION", 16);
}

TEST_F(WindowsPlugin, AnAbortLeavesWholeCaptures) {
    EXPECT_NE(play("scenarios.exe", "abort").status, 0);
    expect_crash("SIGABRT", 0);
}

// Wine then has no stack left to end the process with.
TEST_F(WindowsPlugin, AStackOverflowLeavesWholeCaptures) {
    {
        const Process game({beside_test("scenarios.exe"), "overflow"}, variables());
        ASSERT_TRUE(wait_until([&] { return game.err().find("visor: saved") != std::string::npos; }));
    }
    expect_crash("EXCEPTION_STACK_OVERFLOW", 0);
}

TEST_F(WindowsPlugin, AStopRestoresTheHostsFilter) {
    EXPECT_EQ(play("scenarios.exe", "filter").out, "restored");
}

TEST_F(WindowsPlugin, CompletesASaveBeforeExitAndGivesItsPathInUtf8) {
    const Outcome outcome = play("scenarios.exe", "save");
    EXPECT_EQ(outcome.out, utf8_of(only_saved_file()));
}

TEST_F(WindowsPlugin, ShowsTheZonesOfADirect3DGameThatIsMarkedUpForTracy) {
    const Outcome outcome = play("tracy_game.exe", "");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::size_t frames = std::stoul(outcome.out);
    EXPECT_LT(frames, 1000U) << "the overlay never showed both";
    const SnapshotPtr capture = whole_output();
    ASSERT_EQ(capture->gpu_contexts.size(), 1U);
    const GpuContextInfo& info = capture->gpu_contexts.begin()->second.info;
    EXPECT_EQ(info.name, "Graphics");
    std::map<std::string, std::size_t> counts;
    for (const GpuZone& zone : gpu_zones_in(*capture, info.id, {0, max_time})) {
        ++counts[capture->site(zone.site).name];
    }
    EXPECT_THAT(counts, testing::AllOf(testing::SizeIs(11), testing::Each(Pair(testing::Ne("inactive"), frames))));
}

TEST_F(WindowsPlugin, VisorRunPassesArgumentsAndStatusAndVisorStatsReadsTheOutput) {
    const Outcome ran = run({visor, "run", "-o", output, "--", beside_test("scenarios.exe"), "arguments", "a b", "",
                             R"(say \"hi\")", R"(C:\my games\\)"});
    EXPECT_EQ(ran.status, 42) << ran.err;
    EXPECT_EQ(ran.out, R"(<a b><><say "hi"><C:\my games\>)");

    ASSERT_EQ(play("scenarios.exe", "dlls").status, 0);
    const Outcome stats = run({visor, "stats", output, "--json"});
    ASSERT_EQ(stats.status, 0) << stats.err;
    EXPECT_EQ(nlohmann::json::parse(stats.out)["threads"][1]["name"], "物理 ü");
    EXPECT_THAT(stats.out, testing::Not(HasSubstr("\r")));

    const std::string copy = folder + "копия.visor";
    const Outcome trimmed = run({visor, "trim", output, "-o", copy, "--from", "0"});
    EXPECT_EQ(trimmed.status, 0) << trimmed.err;
    EXPECT_THAT(run({visor, "compare", output, copy}).out, HasSubstr("копия"));

    const Outcome missing = run({visor, "stats", folder + "none.visor"});
    EXPECT_EQ(missing.status, 1);
    EXPECT_THAT(missing.err, HasSubstr(folder + "none.visor: cannot open it: No such file"));
    EXPECT_THAT(run({visor, "run", "--", "no-such-game"}).err,
                HasSubstr("cannot start \"no-such-game\": No such file"));
    EXPECT_THAT(run({visor, "run", "-o", folder + "absent/run.visor", "--", "game"}).err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace visor

// The reports on a capture that has every kind of markup. It is 100 ms long, in frames of 10 ms.
// The sections "caves" cover 10 to 40 ms, where two overlap, and 60 to 80 ms.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/file/capture_writer.hpp"

namespace visor {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr Time ms = millisecond;
constexpr auto whole = ZoneState::whole;

// Takes the JSON that is expected as text.
#define EXPECT_JSON(actual, expected) EXPECT_EQ(actual, Json::parse(expected))

class Playtest : public testing::Test {
protected:
    void SetUp() override {
        add_frames_and_zones();
        add_jobs_and_locks();
        add_memory();
        add_remarks();
        add_hitches();
    }

    void add_frames_and_zones() {
        for (Time frame = 0; frame < 10; ++frame) {
            const Time start = frame * 10 * ms;
            recording.add(SiteId::none, Frame{static_cast<std::uint64_t>(frame) + 1, start, start + 10 * ms});
            recording.zone(main, update, start + ms, start + (frame == 4 ? 9 : 3) * ms);
        }
        recording.add(recording.gpu_context({.name = "graphics"}), GpuZone{load, 45 * ms, 46 * ms, ms});
        recording.zone(loader, load, 10 * ms, 15 * ms);
        builder.add(Section{10 * ms, 30 * ms, 1, whole, "level", "caves"});
        builder.add(Section{20 * ms, 40 * ms, 2, whole, "level", "caves"});
        builder.add(Section{40 * ms, 60 * ms, 3, whole, "", "menu\n"});
        builder.add(Section{60 * ms, 80 * ms, 4, whole, "music", "caves"});
        builder.emit(encode_list<ZoneBudget>({{"update", 5 * ms}}));
    }

    void add_jobs_and_locks() {
        builder.add(Span{12 * ms, 18 * ms, 1, load, main, loader});
        builder.add(Span{35 * ms, 65 * ms, 2, load, main, loader});
        builder.add(Flow{11 * ms, 12 * ms, 15 * ms, 1, 0, paths, main, loader});
        builder.add(Flow{41 * ms, 45 * ms, 46 * ms, 2, 0, paths, main, loader});
        builder.add(Flow{61 * ms, 63 * ms, 68 * ms, 3, 0, paths, main, loader});
        for (const Time start : {11 * ms, 41 * ms, 61 * ms}) {
            builder.add(contended_locks, LockUse{start, start + 2 * ms, start + 3 * ms, 8, world, main, update, loader,
                                                 load, start == 11 * ms, true, true});
        }
        const TrackId fiber{3};
        builder.add_track({.id = fiber, .name = "script", .is_fiber = true}, 0);
        builder.add(FiberRun{38 * ms, 42 * ms, fiber, main});
        builder.add(FiberRun{50 * ms, 51 * ms, fiber, loader});
    }

    // 100 bytes live throughout, 20 from 12 to 22 ms, 5,000 between the sections, and 3 from 62 ms on.
    void add_memory() {
        using Kind = MemoryEvent::Kind;
        const Allocation brief{2, 20, 12 * ms, main, update};
        const Allocation large{3, 5000, 45 * ms, loader, load};
        builder.add(heap, MemoryEvent{ms, Kind::allocated, {1, 100, ms, main}});
        builder.add(heap, MemoryEvent{12 * ms, Kind::allocated, brief});
        builder.add(heap, MemoryEvent{22 * ms, Kind::freed, brief});
        builder.add(heap, MemoryEvent{45 * ms, Kind::allocated, large});
        builder.add(heap, MemoryEvent{55 * ms, Kind::freed, large});
        builder.add(heap, MemoryEvent{62 * ms, Kind::allocated, {4, 3, 62 * ms, main, update}});
        builder.emit(encode_list<Pool>({{heap, 103, 2, 5100}}));
    }

    void add_remarks() {
        recording.add(Message{15 * ms, loader, VISOR_SEVERITY_WARNING, "100%s {}\n\x1B[2J"});
        recording.add(Message{50 * ms, main, VISOR_SEVERITY_INFO, "paused"});
        builder.add(Bookmark{25 * ms, "stuck\there"});
        builder.add(Bookmark{45 * ms, "", true});
        builder.add(Bookmark{90 * ms, "late"});
        builder.add(FrameImage{15 * ms, 4, 4, std::string(8, 'x')});
        builder.add(FrameImage{55 * ms, 4, 4, std::string(8, 'x')});
        builder.add(Pause{78 * ms, 83 * ms});
        const SiteId cpu_load = recording.site(Site{.name = "CPU load: game", .unit = Unit::percent});
        recording.add(cpu_load, PlotPoint{15 * ms, 20});
        recording.add(cpu_load, PlotPoint{50 * ms, 60});
        builder.emit(encode_list<Tag>({{"map", "caves\xFF"}}));
        builder.emit(encode_list<HostFact>({{"Cores", "8"}}));
        using Kind = Parameter::Kind;
        builder.emit(encode_list<Parameter>(
            {{"enemies", Kind::integer, 7, 0, 9}, {"fog", Kind::boolean, 1, 0, 1}, {"respawn", Kind::trigger}}));
    }

    void add_hitches() {
        using Kind = Cause::Kind;
        builder.add(Hitch{
            .start = 10 * ms,
            .end = 20 * ms,
            .frame_number = 2,
            .on_gpu = true,
            .length = 30 * ms,
            .typical = 4 * ms,
            .causes = {{.kind = Kind::gpu_zone, .site = load, .place = "graphics", .time = 27 * ms, .typical = ms}}});
        builder.add(
            Hitch{.start = 40 * ms,
                  .end = 50 * ms,
                  .frame_number = 5,
                  .slow_frames = 2,
                  .requested = true,
                  .length = 81 * ms,
                  .typical = 10 * ms,
                  .causes = {{Kind::zone, load, Cause::Route::lock, world, loader, "loader", 70 * ms, 0, 1200, 3},
                             {.kind = Kind::queued, .site = paths, .time = 3 * ms, .typical = ms},
                             {.kind = Kind::unmarked, .track = main, .place = "main", .time = ms, .typical = 2 * ms}}});
    }

    // From 95 ms on, main waits for a lock that loader holds while it runs a job.
    void get_stuck(const Incident& incident) {
        constexpr auto open = ZoneState::open;
        recording.begin(main, update, 94 * ms);
        recording.begin(loader, load, 90 * ms);
        builder.seal_until(100 * ms);
        builder.emit(encode_list<LockUse>(
            {{91 * ms, 91 * ms, 100 * ms, 8, world, loader, load, {}, {}, false, true, true, open},
             {95 * ms, 100 * ms, 100 * ms, 8, world, main, update, {}, {}, false, false, true, open}}));
        builder.emit(encode_list<Flow>({{85 * ms, 90 * ms, 100 * ms, 9, 0, paths, main, loader, open}}));
        builder.emit(encode_list<Incident>({incident}));
    }

    Outcome report(const char* command, Words flags = {}) {
        if (!std::filesystem::exists(path)) {
            OutputFile file;
            file.open(path, OutputFile::Mode::create_new);
            write_capture(recording.publish(), file);
        }
        flags.insert(flags.begin(), {VISOR_PROGRAM, command, path});
        return run(flags);
    }

    Json json(const char* command, Words flags = {}) {
        flags.emplace_back("--json");
        const Outcome outcome = report(command, flags);
        EXPECT_EQ(outcome.err, "");
        return Json::parse(outcome.out);
    }

    SyntheticRecording recording;
    BlockBuilder& builder = recording.builder();
    const TrackId main = recording.track("main");
    const TrackId loader = recording.track("loader");
    const SiteId update = recording.site("update");
    const SiteId load = recording.site("load");
    const SiteId paths = recording.site("paths");
    const SiteId world = recording.site("world");
    const SiteId heap = recording.site("heap");
    ScratchFolder folder;
    const std::string path = folder / "game.visor";
};

TEST_F(Playtest, StatsJsonHasTheFiguresOfEachKindOfMarkup) {
    Json stats = json("stats");
    EXPECT_JSON(stats["locks"], R"([{"name": "world", "file": "game.cpp", "line": 1, "holds": 3, "shared_holds": 1,
        "hold_ns": 3e6, "max_hold_ns": 1e6, "waits": 3, "wait_ns": 6e6, "max_wait_ns": 2e6,
        "blocked": [{"waiter": "main", "holder": "loader", "holder_zone": "load", "waits": 3, "wait_ns": 6e6}]}])");
    EXPECT_JSON(stats["pools"], R"([{"name": "heap", "live_bytes": 103, "live_allocations": 2, "peak_bytes": 5100,
        "in_doubt": false, "allocations": 4, "allocated_bytes": 5123, "frees": 2,
        "allocations_per_frame": {"mean": 0.4, "max": 1},
        "zones": [{"name": "load", "allocations": 1, "allocated_bytes": 5000},
                  {"name": null, "allocations": 1, "allocated_bytes": 100},
                  {"name": "update", "allocations": 2, "allocated_bytes": 23}]}])");
    EXPECT_JSON(stats["flows"], R"([{"name": "paths", "file": "game.cpp", "line": 1, "count": 3,
        "queued_ns": 7e6, "max_queued_ns": 4e6, "run_ns": 9e6, "max_run_ns": 5e6}])");
    EXPECT_JSON(stats["spans"], R"([{"name": "load", "file": "game.cpp", "line": 1, "count": 2,
        "total_ns": 36e6, "min_ns": 6e6, "max_ns": 30e6}])");
    EXPECT_JSON(stats["threads"], R"([{"name": "main", "zone_count": 10}, {"name": "loader", "zone_count": 1},
        {"name": "script", "zone_count": 0, "fiber": {"runs": 2, "total_ns": 5e6, "threads": ["main", "loader"]}}])");
    EXPECT_JSON(stats["sections"][0], R"({"label": "caves", "category": "level", "count": 2, "duration_ns": 30e6,
        "frames": {"count": 3, "mean_ns": 10e6, "p50_ns": 10e6, "p99_ns": 10e6, "max_ns": 10e6}})");
    EXPECT_EQ(stats["sections"].size(), 3U);
    EXPECT_JSON(stats["budgets"],
                R"([{"name": "update", "limit_ns": 5e6, "frames_over": 1, "mean_ns": 26e5, "max_ns": 8e6}])");
    EXPECT_JSON(stats["parameters"], R"([{"name": "enemies", "kind": "integer", "value": 7},
        {"name": "fog", "kind": "boolean", "value": true}, {"name": "respawn", "kind": "trigger"}])");
    EXPECT_JSON(stats["bookmarks"], R"([{"text": "stuck\there", "time_ns": 25e6}, {"text": "late", "time_ns": 90e6}])");
    EXPECT_JSON(stats["tags"], R"({"map": "caves\ufffd"})");
    EXPECT_JSON(stats["host"], R"({"Cores": "8"})");
    EXPECT_JSON(stats["cpu_load"], R"({"game": {"mean_percent": 40, "max_percent": 60}})");
    EXPECT_JSON(stats["message_counts"],
                R"({"trace": 0, "debug": 0, "info": 1, "warning": 1, "error": 0, "fatal": 0})");
    EXPECT_JSON(stats["pauses"], R"({"count": 1, "total_ns": 5e6})");
    EXPECT_EQ(stats["frame_image_count"], 2);
    EXPECT_EQ(stats["hitch_count"], 2);
}

TEST_F(Playtest, StatsHasATableForEachKindOfMarkup) {
    const std::string text = report("stats").out;
    for (const char* row : {"Hitches: 2 ",
                            "Messages: 1 warning, 1 info ",
                            "Pauses: 1, for 5.00 ms",
                            "Frame images: 2\n",
                            "\ncaves +level +2 +30.0 ms +3 +10.0 ms",
                            "\nmenu\\\\n +1 ",
                            "\nupdate +5.00 ms +1 +2.60 ms +8.00 ms +5\n",
                            "\nscript +0 +2 +5.00 ms +main, loader\n",
                            "\nload +2 +36.0 ms +18.0 ms +6.00 ms +30.0 ms",
                            "\npaths +3 +2.33 ms +4.00 ms +9.00 ms +3.00 ms +5.00 ms",
                            "\nworld +3 +1 +3.00 ms +1.00 ms +3 +6.00 ms +2.00 ms",
                            "\nworld +main +loader +load +3 +6.00 ms\n",
                            "\nheap +103 B +2 +4.98 KB +4 +5.00 KB +2 +0.40 +1\n",
                            "\nload +heap +1 +4.88 KB\n",
                            "\nstuck\\\\there +0.025 s\n",
                            "\nmap +caves\\\\xff\n",
                            "\nenemies +7 ",
                            "\nfog +on\n",
                            "\ngame +40.0% +60.0%\n",
                            "\nCores +8\n"}) {
        EXPECT_THAT(text, ContainsRegex(row));
    }
}

TEST_F(Playtest, ASectionLimitsEveryStatisticAndCountsOverlapsOnce) {
    Json stats = json("stats", {"--section", "caves"});
    const Json expected = Json::parse(R"({
        "/duration_ns": 50e6, "/frames/count": 5, "/whole_run/count": 10, "/hitch_count": 1, "/gpu_zones": [],
        "/zones/0/name": "update", "/zones/0/count": 5, "/zones/0/total_ns": 10e6, "/threads/0/zone_count": 5,
        "/threads/2/fiber": {"runs": 1, "total_ns": 2e6, "threads": ["main"]},
        "/budgets/0/frames_over": 0, "/budgets/0/mean_ns": 2e6, "/spans/0/count": 1, "/sections/1/category": "music",
        "/flows/0/count": 2, "/flows/0/queued_ns": 3e6, "/flows/0/max_run_ns": 5e6,
        "/locks/0/holds": 2, "/locks/0/wait_ns": 4e6, "/locks/0/blocked/0/waits": 2,
        "/pools/0/live_bytes": 103, "/pools/0/live_allocations": 2, "/pools/0/peak_bytes": 120,
        "/pools/0/zones": [{"name": "update", "allocations": 2, "allocated_bytes": 23}],
        "/bookmarks": [{"text": "stuck\there", "time_ns": 25e6}], "/cpu_load/game/max_percent": 20,
        "/message_counts/info": 0, "/message_counts/warning": 1, "/frame_image_count": 1, "/pauses/total_ns": 2e6})");
    for (const auto& item : expected.items()) {
        EXPECT_EQ(stats[Json::json_pointer(item.key())], item.value()) << item.key();
    }
    EXPECT_THAT(report("stats", {"--section", "caves"}).out, HasSubstr("Only in section \"caves\": 50.0 ms\n"));
    EXPECT_THAT(report("stats", {"--section", "caves", "--csv"}).out, HasSubstr(R"("update","game.cpp",1,5,)"));
}

TEST_F(Playtest, ACategoryChoosesAmongSectionsOfOneLabel) {
    Json stats = json("stats", {"--section", "caves", "--category", "level"});
    EXPECT_EQ(stats["frames"]["count"], 3);
    EXPECT_EQ(stats["pools"][0]["live_bytes"], 100);
}

TEST_F(Playtest, AnUnknownSectionIsAnErrorThatListsTheKnown) {
    const Outcome outcome = report("stats", {"--section", "caves", "--category", "boss"});
    EXPECT_EQ(std::tie(outcome.status, outcome.out), std::tuple(1, ""));
    EXPECT_EQ(
        outcome.err,
        R"x(visor: there is no section "caves" (boss): the capture has "caves" (level), "caves" (music), "menu\n")x"
        "\n");
}

TEST_F(Playtest, TheWholeRunIsLabelledAsAnEstimateIfFramesWereThinned) {
    recording.add(SiteId::none, Frame{500, 100 * ms, 110 * ms});
    Json run = json("stats")["whole_run"];
    EXPECT_EQ(run["count"], 500);
    EXPECT_EQ(run["estimated"], true);
    EXPECT_THAT(report("stats").out, ContainsRegex("whole run \\(estimated\\) +500 "));
}

TEST_F(Playtest, MessagesAreALineEachAndStayText) {
    EXPECT_EQ(report("messages").out,
              "   0.015000 s  warning  loader: 100%s {}\\n\\x1b[2J\n"
              "   0.050000 s  info     main: paused\n");
}

TEST_F(Playtest, HitchesComeWorstFirstWithTheirComparisons) {
    EXPECT_EQ(report("hitches").out, R"(synthetic: 100 ms

2 hitches, worst first:

81.0 ms: load +70.0 ms, loader, holding lock world, 1,200 allocations
    Frame 5, at 0.040 s, the worst of 2 slow frames, marked by the game. A typical frame takes 10.0 ms.
    Cause                      Time  Typical    Excess  Where
    load                    70.0 ms     0 ns  +70.0 ms  loader, holding lock world, 1,200 allocations
    job paths in its queue  3.00 ms  1.00 ms  +2.00 ms
    outside any zone        1.00 ms  2.00 ms  -1.00 ms  main

30.0 ms on the GPU: load +26.0 ms, graphics
    Frame 2, at 0.010 s. A typical frame takes 4.00 ms on the GPU.
    Cause         Time  Typical    Excess  Where
    GPU: load  27.0 ms  1.00 ms  +26.0 ms  graphics
)");
}

TEST_F(Playtest, HitchesJsonHasTheRawFigures) {
    Json hitches = json("hitches")["hitches"];
    EXPECT_JSON(hitches[0], R"({
        "line": "81.0 ms: load +70.0 ms, loader, holding lock world, 1,200 allocations", "frame": 5, "start_ns": 40e6,
        "duration_ns": 81e6, "typical_ns": 10e6, "on_gpu": false, "requested": true, "slow_frames": 2,
        "causes": [{"name": "load", "kind": "zone", "thread": "loader", "route": "lock", "via": "world",
                    "time_ns": 70e6, "typical_ns": 0, "allocations": 1200, "typical_allocations": 3, "functions": ""},
                   {"name": "paths", "kind": "queued", "thread": null, "route": "direct", "via": null,
                    "time_ns": 3e6, "typical_ns": 1e6, "allocations": 0, "typical_allocations": 0, "functions": ""},
                   {"name": "outside any zone", "kind": "unmarked", "thread": "main", "route": "direct", "via": null,
                    "time_ns": 1e6, "typical_ns": 2e6, "allocations": 0, "typical_allocations": 0, "functions": ""}]})");
    EXPECT_EQ(hitches[1]["on_gpu"], true);
    EXPECT_EQ(hitches[1]["causes"][0]["kind"], "gpu_zone");
}

TEST_F(Playtest, AStallComesFirstWithWhatEachThreadWaitsFor) {
    get_stuck({Incident::Kind::stall, 90 * ms, 100 * ms, main});
    EXPECT_THAT(report("hitches").out, testing::StartsWith(R"(synthetic: 100 ms

Stall at 0.100 s: no frame has ended for 10.0 ms

    main: update (game.cpp:1, for 6.00 ms)
        waits for lock world, held by loader
    loader: load (game.cpp:1, for 10.0 ms)
        holds lock world
        runs job paths

2 hitches)"));
    EXPECT_JSON(json("hitches")["incident"], R"({
        "kind": "stall", "line": "no frame has ended for 10.0 ms", "time_ns": 100e6, "signal": null, "thread": "main",
        "stack": [],
        "threads": [{"name": "main", "zones": [{"name": "update", "file": "game.cpp", "line": 1, "start_ns": 94e6}],
                     "waits_for_lock": {"name": "world", "holders": ["loader"]}, "waits_for_jobs": [],
                     "holds_locks": [], "runs_job": null, "runs_fiber": null},
                    {"name": "loader", "zones": [{"name": "load", "file": "game.cpp", "line": 1, "start_ns": 90e6}],
                     "waits_for_lock": null, "waits_for_jobs": [],
                     "holds_locks": ["world"], "runs_job": "paths", "runs_fiber": null}]})");
}

TEST_F(Playtest, AFiberThatNoThreadRunsIsSaidToBeSuspended) {
    builder.add_track({.id = TrackId{4}, .name = "cutscene", .is_fiber = true}, 0).begin(update, 70 * ms);
    get_stuck({Incident::Kind::stall, 90 * ms, 100 * ms, main});
    EXPECT_THAT(report("hitches").out, HasSubstr("cutscene: update (game.cpp:1, for 30.0 ms)\n        is suspended\n"));
}

TEST_F(Playtest, ACrashNamesItsSignalAndPutsItsThreadFirst) {
    get_stuck({Incident::Kind::crash, 100 * ms, 100 * ms, loader, 11, "SIGSEGV", 16});
    const std::string line = "Crash at 0.100 s: SIGSEGV (signal 11) at address 0x10, on loader";
    EXPECT_THAT(report("hitches").out, HasSubstr(line + "\n\n    loader: load"));
    EXPECT_THAT(report("stats").out, HasSubstr(line));
    EXPECT_EQ(json("stats")["incident"], json("hitches")["incident"]);
    EXPECT_EQ(json("stats")["incident"]["signal"], "SIGSEGV");
}

}  // namespace
}  // namespace visor

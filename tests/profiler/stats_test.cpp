// `visor stats`, run as a user runs it.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/file/capture_writer.hpp"

namespace visor {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Stats : public testing::Test {
protected:
    void SetUp() override {
        SyntheticRecording recording;
        const TrackId main = recording.track("main");
        const SiteId update = recording.site(Site{"update", "", "src/game.cpp", 10});
        const SiteId think = recording.site(Site{"think", "", "src/ai.cpp", 20});
        recording.begin(main, update, 0);
        recording.zone(main, think, 1000, 3000);
        recording.zone(main, think, 4000, 7000);
        recording.end(main, 2'000'000);
        recording.add(main_frames(), Frame{1, 0, 16'000'000});
        recording.add(recording.gpu_context({.name = "graphics"}), GpuZone{update, 100, 600, 400});
        recording.add(Gap{5, 6, main, {}, 7});
        OutputFile file;
        file.open(path, OutputFile::Mode::create_new);
        write_capture(recording.publish(), file);
    }

    static SiteId main_frames() { return SiteId::none; }

    Outcome stats(const std::string& flag = "") const {
        return flag.empty() ? run({VISOR_PROGRAM, "stats", path}) : run({VISOR_PROGRAM, "stats", path, flag});
    }

    ScratchFolder folder;
    const std::string path = folder / "game.visor";
};

TEST_F(Stats, JsonHasEveryFigure) {
    EXPECT_EQ(Json::parse(stats("--json").out), Json::parse(R"({
        "program": "synthetic", "duration_ns": 16000000, "dropped_events": 7, "truncated": false,
        "frames": {"count": 1, "mean_ns": 16000000, "p50_ns": 16000000, "p99_ns": 16000000, "max_ns": 16000000},
        "named_frames": [],
        "whole_run": {"count": 1, "mean_ns": 16000000, "p50_ns": 16000000, "p99_ns": 16000000, "max_ns": 16000000,
                      "estimated": false},
        "threads": [{"name": "main", "zone_count": 3}],
        "zones": [{"name": "update", "file": "src/game.cpp", "line": 10, "count": 1,
                   "total_ns": 2000000, "self_ns": 1995000, "min_ns": 2000000, "max_ns": 2000000},
                  {"name": "think", "file": "src/ai.cpp", "line": 20, "count": 2,
                   "total_ns": 5000, "self_ns": 5000, "min_ns": 2000, "max_ns": 3000}],
        "gpu_zones": [{"name": "update", "file": "src/game.cpp", "line": 10, "count": 1,
                       "total_ns": 500, "self_ns": 400, "min_ns": 500, "max_ns": 500, "context": "graphics"}],
        "symbols": [], "wait_symbols": [], "never_freed": [],
        "incident": null, "hitch_count": 0, "sections": [], "budgets": [], "spans": [], "flows": [],
        "locks": [], "pools": [], "bookmarks": [], "tags": {}, "parameters": [], "host": {}, "cpu_load": {},
        "message_counts": {"trace": 0, "debug": 0, "info": 0, "warning": 0, "error": 0, "fatal": 0},
        "frame_image_count": 0, "pauses": {"count": 0, "total_ns": 0}})"));
}

TEST_F(Stats, CsvHasARowForEachSiteAndWarnsApart) {
    const Outcome outcome = stats("--csv");
    EXPECT_EQ(outcome.out, R"(kind,context,name,file,line,count,total_ns,self_ns,min_ns,max_ns
cpu,"","update","src/game.cpp",10,1,2000000,1995000,2000000,2000000
cpu,"","think","src/ai.cpp",20,2,5000,5000,2000,3000
gpu,"graphics","update","src/game.cpp",10,1,500,400,500,500
)");
    EXPECT_THAT(outcome.err, HasSubstr("7 events were dropped"));
}

TEST_F(Stats, TheTableHasUnitsAndLocations) {
    EXPECT_THAT(stats().out, AllOf(HasSubstr("Warning: 7 events were dropped"), ContainsRegex("main +1 +16.0 ms"),
                                   ContainsRegex("think +2 +5.00 µs +5.00 µs +2.50 µs +2.00 µs +3.00 µs +ai.cpp:20\n"),
                                   ContainsRegex("game.cpp:10 +graphics\n")));
}

TEST_F(Stats, WhatTheGameDidNotMarkHasNoTable) {
    const std::string text = stats().out;
    for (const char* title :
         {"Section", "Budget", "Fiber", "Span", "Flow", "Lock", "Pool", "Tag", "Hitches", "whole run"}) {
        EXPECT_THAT(text, testing::Not(HasSubstr(title)));
    }
}

TEST_F(Stats, ACaptureWithoutSectionsSaysSoWhenAskedForOne) {
    EXPECT_EQ(stats("--section=caves").err, "visor: there is no section \"caves\": the capture has none\n");
}

TEST_F(Stats, NoHitchesIsNoFailure) {
    const Outcome outcome = run({VISOR_PROGRAM, "hitches", path});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "synthetic: 16.0 ms\nWarning: 7 events were dropped, and are in no figure\n\nNo hitches.\n");
    EXPECT_EQ(Json::parse(run({VISOR_PROGRAM, "hitches", path, "--json"}).out), Json::parse(R"({
        "program": "synthetic", "duration_ns": 16000000, "dropped_events": 7, "truncated": false,
        "incident": null, "hitches": []})"));
}

TEST_F(Stats, ACutFileIsReadAndSaidToBeTruncated) {
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
    EXPECT_EQ(stats().status, 0);
    EXPECT_THAT(stats().out, HasSubstr("truncated"));
    EXPECT_THAT(stats("--csv").err, HasSubstr("truncated"));
    EXPECT_THAT(run({VISOR_PROGRAM, "hitches", path}).out, HasSubstr("truncated"));
    EXPECT_THAT(run({VISOR_PROGRAM, "messages", path}).err, HasSubstr("truncated"));
    EXPECT_EQ(Json::parse(stats("--json").out)["truncated"], true);
}

TEST_F(Stats, BadInputExitsWith1AndWrongUsageWith2) {
    write_file(path, "PK\3\4 an archive");
    const Outcome foreign = stats();
    EXPECT_EQ(
        std::tie(foreign.status, foreign.out, foreign.err),
        std::tuple(1, "",
                   "visor: " + path + ": it is not a Visor capture, a Chrome trace in UTF-8 or a Fuchsia trace\n"));
    EXPECT_EQ(run({VISOR_PROGRAM, "hitches", path}).err, foreign.err);
    EXPECT_EQ(run({VISOR_PROGRAM, "stats"}).status, 2);
    EXPECT_EQ(run({VISOR_PROGRAM, "stats", path, "--category", "level"}).status, 2);
    EXPECT_EQ(run({VISOR_PROGRAM, "stats", path, "--json", "--csv"}).status, 2);
    EXPECT_THAT(run({VISOR_PROGRAM, "stts"}).err, HasSubstr("stts"));
    EXPECT_EQ(run({VISOR_PROGRAM, "stats", "--help"}).status, 0);
}

TEST_F(Stats, AwkwardNamesStayText) {
    ASSERT_EQ(run({SCENARIOS, "names"}, {"VISOR_OUTPUT=" + path}).status, 0);
    const Json json = Json::parse(stats("--json").out);
    std::vector<std::string> names;
    for (const Json& zone : json["zones"]) {
        names.push_back(zone["name"]);
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre("100%s%n", "a##b", "two\nlines", "broken \uFFFD", "=1+1",
                                                     "say \"hi\", größe", "before main", "after main"));
    EXPECT_EQ(json["named_frames"].size(), 6U);
    EXPECT_THAT(stats().out, AllOf(HasSubstr("\n100%s%n "), HasSubstr("\ntwo\\nlines "), HasSubstr("\nbroken \\xff "),
                                   HasSubstr("\\x1b[2Jthread"), testing::Not(HasSubstr("\x1B"))));
    EXPECT_THAT(stats("--csv").out, AllOf(HasSubstr(R"(,"'=1+1",)"), HasSubstr(R"(,"say ""hi"", größe",)"),
                                          HasSubstr(R"(,"two\nlines",)")));
}

}  // namespace
}  // namespace visor

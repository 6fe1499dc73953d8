// `visor compare`, run as a CI job runs it.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/synthetic_recording.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"

namespace visor {
namespace {

using testing::HasSubstr;

class Gate : public testing::Test {
protected:
    using Words = std::vector<std::string>;

    struct Plan {
        Time physics = 5 * millisecond;
        Time shadows = 2 * millisecond;
        int frames = 100;
        int slow_from = 0;  // the frames from this one to the next take twice as long over physics
        int slow_until = 0;
        std::function<void(SyntheticRecording&)> add_more;
        std::function<void(Snapshot&)> alter;
    };

    // A frame is "physics", then 5 ms of "render". The last 40 are the section "caves".
    std::string capture(const Plan& plan) {
        SyntheticRecording game;
        const TrackId main = game.track("main");
        const GpuContextId queue = game.gpu_context({.name = "graphics"});
        const SiteId physics = game.site("physics");
        const SiteId render = game.site("render");
        const SiteId shadows = game.site("shadows");
        Time now = 0;
        Time caves = 0;
        for (int frame = 0; frame < plan.frames; ++frame) {
            const Time middle = now + plan.physics * (plan.slow_from <= frame && frame < plan.slow_until ? 2 : 1);
            const Time end = middle + 5 * millisecond;
            if (frame == plan.frames - 40) caves = now;
            game.zone(main, physics, now, middle);
            game.zone(main, render, middle, end);
            game.add(queue,
                     GpuZone{.site = shadows, .start = middle, .end = middle + plan.shadows, .submitted_at = middle});
            game.add(SiteId::none, Frame{frame + 1U, std::exchange(now, end), end});
            if (frame % 25 == 24) game.seal();
        }
        game.builder().add(Section{caves, now, 1, ZoneState::whole, "level", "caves"});
        if (plan.add_more) plan.add_more(game);
        auto snapshot = std::make_shared<Snapshot>(*game.publish());
        if (plan.alter) plan.alter(*snapshot);
        std::string path = next_path();
        OutputFile file;
        file.open(path, OutputFile::Mode::create_new);
        write_capture(snapshot, file);
        return path;
    }

    std::string record(int physics_microseconds) {
        std::string path = next_path();
        EXPECT_EQ(run({PACED_GAME, std::to_string(physics_microseconds)}, {"VISOR_OUTPUT=" + path}).status, 0);
        return path;
    }

    // Returns all that it printed, with the files' folder left out.
    std::string expect(int status, Words words) const {
        words.insert(words.begin(), {VISOR_PROGRAM, "compare"});
        const Outcome outcome = run(words);
        std::string text = outcome.out + outcome.err;
        EXPECT_EQ(outcome.status, status) << text;
        const std::string prefix = folder / "";
        for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;) {
            text.erase(at, prefix.size());
        }
        return text;
    }

    std::string next_path() { return folder / (std::to_string(++files) + ".visor"); }

    ScratchFolder folder;
    int files = 0;
    const std::string base = capture({.frames = 100});
};

TEST_F(Gate, PassesTenRerunsOfAnUnchangedGameAndFailsAZoneThatIsAFifthSlower) {
    const std::string first = record(100);
    Words reruns;
    for (int rerun = 0; rerun < 10; ++rerun) {
        reruns.push_back(record(100));
        expect(0, {first, reruns.back()});
        expect(0, {first, reruns.back(), "--zone", "physics"});
    }
    const Words slower{record(120), record(120), record(120)};
    EXPECT_THAT(expect(3, {first, slower[0], "--zone", "physics"}), HasSubstr("Regression: physics is slower by"));
    EXPECT_THAT(expect(3, {first, slower[0]}), testing::ContainsRegex("Zones that grew most[^\n]*\nphysics "));
    expect(0, {first, slower[0], "--zone", "render"});
    expect(0, {reruns[0], reruns[1], reruns[2], "--vs", reruns[3], reruns[4], reruns[5], "--zone", "physics"});
    expect(3, {reruns[0], reruns[1], reruns[2], "--vs", slower[0], slower[1], slower[2], "--zone", "physics"});
}

TEST_F(Gate, ExplainsARegressionOfTheFrameTime) {
    EXPECT_EQ(expect(3, {base, capture({.physics = 7 * millisecond})}), R"(A: 1.visor, 100 frames
B: 2.visor, 100 frames

Per frame, p50        A        B    Change          Noise  Verdict
frame time      10.0 ms  12.0 ms  +2.00 ms  +20.0%  ±0.0%  slower

Zones that grew most        A        B    Change          Noise  Verdict
physics               5.00 ms  7.00 ms  +2.00 ms  +40.0%  ±0.0%  slower

Regression: frame time is slower by 2.00 ms (+20.0%), which is more than 10%.
)");
}

TEST_F(Gate, JsonHasEveryFigure) {
    const std::string slower = capture({.shadows = 3 * millisecond});
    const Words words{"--zone", "physics", "--zone", "gone", "--gpu-zone", "shadows", base, slower, "--json"};
    EXPECT_EQ(nlohmann::json::parse(expect(3, words)), nlohmann::json::parse(R"({
        "result": "regression", "percentile": 50, "threshold_percent": 10, "min_change_ns": 0,
        "a": [{"file": "1.visor", "frames": 100}], "b": [{"file": "2.visor", "frames": 100}], "warnings": [],
        "checks": [
            {"kind": "zone", "name": "physics", "verdict": "not_slower", "reasons": [], "statistic": "percentile",
             "a_ns": 5000000, "b_ns": 5000000, "noise_ns": 0, "a_runs_ns": [5000000], "b_runs_ns": [5000000]},
            {"kind": "zone", "name": "gone", "verdict": "inconclusive", "statistic": "percentile",
             "reasons": ["1.visor: it has no zone \"gone\" in what is compared",
                         "2.visor: it has no zone \"gone\" in what is compared"],
             "a_ns": null, "b_ns": null, "noise_ns": null, "a_runs_ns": [0], "b_runs_ns": [0]},
            {"kind": "gpu_zone", "name": "shadows", "verdict": "slower", "reasons": [], "statistic": "percentile",
             "a_ns": 2000000, "b_ns": 3000000, "noise_ns": 0, "a_runs_ns": [2000000], "b_runs_ns": [3000000]}],
        "changed_zones": []})"));
}

TEST_F(Gate, HeedsBothThresholdsAndPassesWhatIsFaster) {
    const std::string slower = capture({.physics = 5'500'000});
    expect(0, {base, slower});
    expect(3, {base, slower, "--threshold", "4%"});
    expect(0, {base, slower, "--threshold", "4", "--min-change", "0.6ms"});
    expect(3, {base, slower, "--threshold", "0", "--min-change", "400us"});
    EXPECT_THAT(expect(0, {slower, base, "--threshold", "1"}), HasSubstr("faster"));
}

TEST_F(Gate, SeesSlowFramesAtAHighPercentileOnly) {
    const Plan spiky{.slow_from = 10, .slow_until = 25};
    const Words runs{base, capture({.frames = 100}), "--vs", capture(spiky), capture(spiky)};
    expect(0, runs);
    Words high = runs;
    high.insert(high.end(), {"--percentile", "90"});
    EXPECT_THAT(expect(3, high), HasSubstr("frame time in each run: A 10.0 ms, 10.0 ms; B 15.0 ms, 15.0 ms"));
}

TEST_F(Gate, SkipsAWarmUpOrKeepsToASection) {
    const std::string cold = capture({.slow_until = 40});
    EXPECT_THAT(expect(4, {base, cold}), HasSubstr("frame time is too noisy to tell"));
    EXPECT_THAT(expect(0, {base, cold, "--warmup", "0.6s"}), HasSubstr("2.visor, 60 frames"));
    EXPECT_THAT(expect(0, {base, cold, "--section", "caves", "--category", "level"}), HasSubstr("2.visor, 40 frames"));
    EXPECT_THAT(expect(0, {base, cold, "--section", "caves", "--warmup", "50ms"}), HasSubstr("2.visor, 35 frames"));
}

TEST_F(Gate, IsInconclusiveAndSaysWhyWhenTheDataIsWanting) {
    const auto drop = [](SyntheticRecording& game) { game.add(Gap{millisecond, 2 * millisecond, TrackId{1}, {}, 9}); };
    const auto crash = [](SyntheticRecording& game) { game.builder().emit(encode_list<Incident>({{}})); };
    const std::string cut = next_path();
    write_file(cut, read_file(base).substr(0, read_file(base).size() - 1));
    EXPECT_THAT(expect(4, {base, cut}), HasSubstr("Inconclusive: 2.visor: the capture is truncated."));
    const std::string lossy = capture({.add_more = drop});
    EXPECT_THAT(expect(4, {lossy, base}), HasSubstr("events were dropped at 0.001 s"));
    EXPECT_THAT(expect(4, {lossy, base, "--section", "caves"}), HasSubstr("events were dropped at 0.001 s"));
    EXPECT_THAT(expect(4, {base, capture({.add_more = crash})}), HasSubstr("the game crashed"));
    EXPECT_THAT(expect(4, {base, capture({.frames = 29})}), HasSubstr("29 frames to compare, and 30 are needed"));
    EXPECT_THAT(expect(4, {base, base, "--percentile", "99"}), HasSubstr("500 are needed"));
    EXPECT_THAT(expect(4, {base, base, "--warmup", "9s"}), HasSubstr("0 frames to compare"));
    EXPECT_THAT(expect(4, {base, base, "--zone", "render", "--zone", "shadows"}), HasSubstr("no zone \"shadows\""));
    EXPECT_THAT(expect(4, {base, base, "--section", "cave"}), HasSubstr("no section \"cave\", only \"caves\" (level)"));
}

TEST_F(Gate, WarnsOfAnotherDriverAndJudgesAllTheSame) {
    const auto on_driver = [&](const char* version) {
        return capture({.add_more = [&](SyntheticRecording& game) {
            game.builder().emit(encode_list<HostFact>({{"driver", version}}));
        }});
    };
    EXPECT_THAT(expect(0, {on_driver("1.0"), on_driver("2.0")}),
                HasSubstr("Warning: the runs differ in driver: A has 1.0; B has 2.0.\n"));
}

TEST_F(Gate, TellsEvictedDetailFromATrimmedCapture) {
    const std::string evicted = capture({.alter = [](Snapshot& all) { all.range.start = 305 * millisecond; }});
    EXPECT_THAT(expect(4, {base, evicted}), HasSubstr("the detail before 0.305 s was evicted"));
    expect(0, {base, evicted, "--warmup", "305ms"});
    expect(0, {base, capture({.alter = [](Snapshot& all) { all = excerpt(all, {305 * millisecond, max_time}); }})});
}

TEST_F(Gate, RefusesBadFilesAndWrongUsage) {
    const std::string other = capture({.frames = 100});
    write_file(folder / "junk", "not a capture at all");
    EXPECT_THAT(expect(1, {base, folder / "junk"}), HasSubstr("junk: it is not a Visor capture"));
    EXPECT_THAT(expect(1, {folder / "*.visor", base}), HasSubstr("*.visor: cannot open"));
    EXPECT_THAT(expect(2, {base}), HasSubstr("--vs"));
    EXPECT_THAT(expect(2, {base, other, other}), HasSubstr("--vs"));
    EXPECT_THAT(expect(2, {base, base, "--vs", other}), HasSubstr("twice"));
    EXPECT_THAT(expect(0, {base, other, "--vs", other}), HasSubstr("Warning: 2.visor is on both sides"));
    for (const auto& [flag, value] : std::vector<std::pair<std::string, std::string>>{{"--warmup", "2"},
                                                                                      {"--warmup", "-1s"},
                                                                                      {"--min-change", "ms"},
                                                                                      {"--threshold", "nan"},
                                                                                      {"--threshold", "inf"},
                                                                                      {"--percentile", "100"},
                                                                                      {"--category", "level"}}) {
        EXPECT_THAT(expect(2, {base, other, flag, value}), HasSubstr(flag));
    }
}

}  // namespace
}  // namespace visor

// What a comparison counts, and when it refuses to judge.

#include "worker/compare/comparison.hpp"

#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "tests/support/synthetic_recording.hpp"
#include "worker/compare/run_frames.hpp"
#include "worker/parallel.hpp"

namespace visor::compare {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using Kind = Subject::Kind;

constexpr Time frame_length = 10 * millisecond;

class Played : public SyntheticRecording {
public:
    using SyntheticRecording::SyntheticRecording;

    // `fill` gets each frame's start and number.
    Played& play(int count, const std::function<void(Time, int)>& fill) {
        for (; count > 0; --count, now += frame_length) {
            fill(now, frames);
            add(SiteId::none, Frame{static_cast<std::uint64_t>(++frames), now, now + frame_length});
            if (frames % 16 == 0) seal();
        }
        return *this;
    }

    Played& play(int count, Time length = millisecond) {
        return play(count, [&](Time start, int) { zone(thread, work, start, start + length); });
    }

    Run run(TimeRange range = {0, max_time}) { return {publish(), {range}, "run"}; }

    const TrackId thread = track("main");
    const SiteId work = site("work");
    Time now = 0;
    int frames = 0;
};

Row row_for(const Run& a, const Run& b, const Subject& subject = {Kind::zone, "work"}) {
    return compare({{a}, {b}}, {.subjects = {subject}}).rows.at(0);
}

std::vector<Time> times_of(const Run& run, const Subject& subject) {
    return RunFrames(run, false, {}).measure({&subject, 1}).at(0).times;
}

TEST(TimePerFrame, MatchesACountOfEveryNanosecondOnRandomRecursiveZones) {
    use_cores(3);
    constexpr Time length = 50;
    constexpr Time frames = 800;
    std::mt19937 random(7);
    SyntheticRecording recording;
    const std::vector<std::string> names{"a", "b", "a"};
    std::vector<SiteId> sites(names.size());
    std::ranges::transform(names, sites.begin(), [&](const std::string& name) { return recording.site(name); });
    const std::array tracks{recording.track("one"), recording.track("two")};
    std::array<std::vector<std::size_t>, 2> stacks;
    std::map<std::string, std::vector<Time>> expected{{"a", std::vector<Time>(frames)},
                                                      {"b", std::vector<Time>(frames)}};
    for (Time now = 0; now < frames * length; ++now) {
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            std::vector<std::size_t>& stack = stacks[track];
            while (random() % (track == 0 ? 3 : 40) == 0) {
                if (stack.empty() || (stack.size() < 5 && random() % 5 < 2)) {
                    recording.begin(tracks[track], sites[stack.emplace_back(random() % names.size())], now);
                } else {
                    recording.end(tracks[track], now);
                    stack.pop_back();
                }
            }
            // The frames end a little early, as those with a begin and an end do.
            for (auto& [name, times] : expected) {
                const auto is_it = [&names, &wanted = name](std::size_t site) { return names[site] == wanted; };
                times[now / length] += now % length < 45 && std::ranges::any_of(stack, is_it) ? 1 : 0;
            }
        }
        if (now % length == 45) recording.add(SiteId::none, Frame{static_cast<std::uint64_t>(now), now - 45, now});
        if (random() % 200 == 0) recording.seal();
    }
    const compare::Run run{recording.publish(), {{0, max_time}}};
    for (const auto& [name, times] : expected) {
        EXPECT_EQ(times_of(run, {Kind::zone, name}), times) << name;
    }
}

TEST(TimePerFrame, OfAGpuZoneGoesByItsSubmitAndLeavesOutFramesWhoseResultsNeverCame) {
    Played game;
    const GpuContextId queue = game.gpu_context({.name = "graphics"});
    game.play(50, [&](Time start, int frame) {
        if (frame >= 47) return;
        const Time late = start + 15 * millisecond;
        const auto add = [&](Time from, Time to) {
            game.add(queue, GpuZone{.site = game.work, .start = from, .end = to, .submitted_at = start + 5});
        };
        add(late + 10, late + 20);
        if (frame % 3 == 0) game.seal();
        add(late, late + 1000 + frame);
    });
    std::vector<Time> expected(46);
    std::iota(expected.begin(), expected.end(), 1000);
    EXPECT_EQ(times_of(game.run(), {Kind::gpu_zone, "work"}), expected);
}

TEST(Comparing, MatchesByNameAndListsWhatOnlyOneSideHas) {
    Played a;
    Played b;
    const SiteId old = a.site("old");
    const SiteId moved = b.site(Site{"", "work", "elsewhere.cpp", 9});
    const SiteId tick = b.site("tick");
    a.play(40, [&](Time start, int) {
        a.zone(a.thread, a.work, start, start + 1000);
        a.zone(a.thread, old, start + 1000, start + 1100);
    });
    b.play(40, [&](Time start, int) {
        b.zone(b.thread, moved, start, start + 1200);
        b.add(tick, Frame{1, start, start + 7});
    });
    std::vector<std::string> lines;
    for (const Row& row : compare({{a.run()}, {b.run()}}, {}).rows) {
        lines.push_back(subject_name(row.subject) + ": " + std::string(verdict_text(row)));
    }
    EXPECT_THAT(lines, ElementsAre("frame time: no change", "tick: only in B", "work: slower", "old: only in A"));
}

TEST(Comparing, TakesTheMeanOfAZoneThatMostFramesLackSoThatItsSlowdownShows) {
    const auto run_with = [](Time length) {
        Played game;
        return game
            .play(100,
                  [&](Time start, int frame) {
                      if (frame % 10 == 0) game.zone(game.thread, game.work, start, start + length);
                  })
            .run();
    };
    const Row row = row_for(run_with(1000), run_with(1200));
    EXPECT_TRUE(row.by_mean);
    EXPECT_EQ(row.change.a, 100);
    EXPECT_EQ(row.verdict, Verdict::slower);
}

TEST(Comparing, WithNoFramesTakesEachRunsTotalAndNeedsThreeRuns) {
    const auto run_with = [](Time length) {
        Played tool;
        tool.zone(tool.thread, tool.work, 0, length);
        tool.zone(tool.thread, tool.work, 5000, 5000 + length);
        return tool.run();
    };
    Sides sides{{run_with(1000), run_with(1001), run_with(999)}, {run_with(1200), run_with(1201), run_with(1199)}};
    const Row row = compare(sides, {}).rows.at(0);
    EXPECT_THAT(row.a_runs, ElementsAre(2000, 2002, 1998));
    EXPECT_EQ(row.verdict, Verdict::slower);
    EXPECT_THAT(compare(sides, {.subjects = {{}}}).rows.at(0).reasons, Each(HasSubstr("marks no frames")));
    sides.b.pop_back();
    EXPECT_THAT(compare(sides, {}).rows.at(0).reasons, ElementsAre(HasSubstr("needs 3 runs")));
    EXPECT_THAT(row_for(Played().play(40).run(), run_with(1000)).reasons, ElementsAre(HasSubstr("has 0 frames")));
}

TEST(Comparing, DoubtsALossOnlyWhereItTouchesWhatIsCompared) {
    const compare::Run whole = Played().play(100).run();
    const auto reasons = [&](const std::function<void(Played&)>& harm, const Subject& subject = {Kind::zone, "work"}) {
        Played game;
        harm(game.play(10));
        game.play(90);
        EXPECT_EQ(row_for(whole, game.run({200 * millisecond, max_time}), subject).verdict, Verdict::not_slower);
        const Row row = row_for(whole, game.run(), subject);
        EXPECT_EQ(row.verdict, row.reasons.empty() ? Verdict::not_slower : Verdict::inconclusive);
        return row.reasons;
    };
    const auto drop = [](Played& game) { game.add(Gap{game.now, game.now, game.thread, {}, 4}); };
    const auto drop_on_gpu = [](Played& game) { game.add(Gap{game.now, game.now + 5, {}, GpuContextId{1}, 4}); };
    const auto pause = [](Played& game) { game.builder().add(Pause{game.now, game.now + 5}); };
    const auto cut = [](Played& game) {
        ZoneEncoder& encoder = game.builder().add_track({TrackId{9}, "leaky"}, 0);
        encoder.begin(game.work, game.now);
        encoder.end(game.now + 5, ZoneState::cut);
    };
    EXPECT_THAT(reasons(drop), ElementsAre("run: events were dropped at 0.100 s"));
    EXPECT_THAT(reasons(drop, {}), SizeIs(1));
    EXPECT_THAT(reasons(drop_on_gpu), IsEmpty());
    EXPECT_THAT(reasons(pause), ElementsAre(HasSubstr("paused")));
    EXPECT_THAT(reasons(cut), ElementsAre(HasSubstr("lost its beginning or its end")));
    EXPECT_THAT(reasons(cut, {}), IsEmpty());

    Played game;
    drop_on_gpu(game.play(50));
    const compare::Run lossy = game.play(50).run();
    EXPECT_THAT(row_for(lossy, lossy, {Kind::gpu_zone, "work"}).reasons, Each(HasSubstr("dropped")));
}

TEST(Comparing, JudgesTheEarlyPartOfARecordingThatCrashedUnlessItMustBeWhole) {
    Played game;
    game.play(100).builder().emit(encode_list<Incident>({{}}));
    compare::Run early = game.run({0, 500 * millisecond});
    EXPECT_EQ(row_for(early, early).verdict, Verdict::not_slower);
    EXPECT_THAT(row_for(early, game.run()).reasons, ElementsAre("run: the game crashed"));
    early.must_be_whole = true;
    EXPECT_EQ(row_for(early, early).verdict, Verdict::inconclusive);
}

TEST(Comparing, SaysNoChangeOnlyOfWhatIsNeitherSlowerNorFaster) {
    const auto text = [](Change change) {
        return verdict_text({.change = change, .limit = 10, .verdict = verdict_on(change, {})});
    };
    EXPECT_EQ(text({100, 101, 2}), "no change");
    EXPECT_EQ(text({100, 106, 2}), "within limit");
    EXPECT_EQ(text({100, 60, 45}), "not slower");
}

TEST(Comparing, WarnsOfAnotherMachineDriverOrResolution) {
    const auto run_on = [](const std::vector<HostFact>& facts) {
        Played game;
        game.builder().emit(encode_list(facts));
        return game.play(40).run();
    };
    const compare::Run a = run_on({{"processor", "Z80"}, {"driver", "1.0"}, {"resolution", "640x480"}});
    const compare::Run b = run_on({{"processor", "Z80"}, {"driver", "2.0\n"}});
    EXPECT_THAT(compare({{a}, {a}}, {}).differences, IsEmpty());
    EXPECT_THAT(compare({{a}, {a, b}}, {}).differences,
                ElementsAre(FieldsAre("driver", "1.0", "1.0 and 2.0\\n"),
                            FieldsAre("resolution", "640x480", "640x480 and none recorded")));
}

TEST(Comparing, WithLittleMemoryKeepsTheHeaviestNamesAndFindsOthersByFilter) {
    Played game;
    std::vector<SiteId> sites(100);
    std::ranges::generate(sites, [&, next = 0]() mutable { return game.site("Zone " + std::to_string(++next)); });
    game.play(40, [&](Time start, int) {
        for (Time index = 0; index < 100; ++index) {
            game.zone(game.thread, sites[index], start + index * 200, start + index * 201 + 1);
        }
    });
    const Sides sides{{game.run()}, {game.run()}};
    Options options{.memory_bytes = sizeof(Time) * 40 * 3};
    const Comparison comparison = compare(sides, options);
    ASSERT_THAT(comparison.rows, SizeIs(1 + 24));
    for (int row = 1; row <= 24; ++row) {
        EXPECT_EQ(comparison.rows[row].change.b, 101 - row);
    }
    EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("of 100 zones, only the 24")));
    options.filter = "zone 2";
    EXPECT_EQ(compare(sides, options).rows.back().subject.name, "Zone 2");
}

TEST(Comparing, GivesDistributionsThatAHitchDoesNotSqueeze) {
    const Sides sides{{Played().play(200, 1000).play(1, 900'000).run()}, {Played().play(100, 2000).run()}};
    const Distributions shown = distributions_of(sides, {Kind::zone, "work"});
    EXPECT_TRUE(shown.is_clipped);
    EXPECT_LT(shown.range.end, 2100);
    EXPECT_NEAR(shown.a.at(1), 200.0 / 201, 1e-9);
    EXPECT_NEAR(shown.a.back(), 1.0 / 201, 1e-9);
    EXPECT_NEAR(shown.b.at(Distributions::bins - 2), 1, 1e-9);
}

}  // namespace
}  // namespace visor::compare

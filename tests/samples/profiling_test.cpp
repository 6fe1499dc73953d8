// A user profiles the sample. Paused, it draws the same picture every frame, so whatever differs
// from that picture is the overlay.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/samples/overlay_signs.hpp"
#include "tests/samples/sample_run.hpp"
#include "tests/samples/select_zone.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr int width = SampleRun::width;
constexpr int height = SampleRun::height;
constexpr Time hitch_sleep = 120'000'000;
const Words gpu_zone_names = {"Move sparks", "Glow", "Lights", "Blur", "Nebula", "Scene", "Thumbnail", "Overlay"};

Words thread_names(const Snapshot& capture) {
    Words names;
    for (const auto& [id, track] : capture.tracks) {
        names.push_back(track.name);
    }
    return names;
}

class PausedSample {
public:
    explicit PausedSample(Launch launch) : run(launch, {"--paused"}), still(run.wait_for_first_frame()) {}

    bool comes_to(bool (*shows)(const Picture&, const Picture&)) {
        return desktop.wait_for_picture([&](const Picture& picture) { return shows(picture, still); });
    }
    bool comes_to_show_only_the_game() {
        return desktop.wait_for_picture([&](const Picture& picture) { return picture == still; });
    }
    // The next sector has another backdrop, so once that shows, the slow frame is over.
    bool hitches() {
        desktop.press("h");
        return comes_to([](const Picture& picture, const Picture& before) {
            return covered(picture, before, {0, height - 8, width, 8}) > width;
        });
    }

    SampleRun run;
    Desktop& desktop = run.desktop;
    Picture still;
};

class SampleProfiling : public testing::TestWithParam<Launch> {};

TEST_P(SampleProfiling, AnUnattendedRunRecordsEachFrameAndPassOnce) {
    constexpr std::size_t count = 20;
    const SnapshotPtr recording = SampleRun(GetParam(), {"--frames", std::to_string(count)}, "hud").finish();

    EXPECT_THAT(main_frames_of(*recording), SizeIs(count - 1));  // the first mark only begins a frame
    for (const char* name : {"Update", "Steer rose flock", "Floor springs", "Render", "Present"}) {
        EXPECT_THAT(zones_named(*recording, name), SizeIs(count)) << name;
    }
    const bool has_layers_zones = !zones_named(*recording, "vkQueuePresentKHR").empty();
    EXPECT_EQ(has_layers_zones, GetParam() == Launch::with_visor_run);
    EXPECT_GT(zones_named(*recording, "Steer drone").size(), 900 * count);
    EXPECT_THAT(thread_names(*recording), testing::IsSupersetOf({"Main", "Worker 1", "Worker 2", "Worker 3"}));

    ASSERT_THAT(recording->gpu_contexts, SizeIs(1));
    EXPECT_EQ(recording->gpu_contexts.begin()->second.zone_count, gpu_zone_names.size() * count);
    for (const std::string& name : gpu_zone_names) {
        EXPECT_THAT(gpu_zones_named(*recording, name), SizeIs(count)) << name;
    }
    EXPECT_THAT(message_texts(*recording, VISOR_SEVERITY_INFO), ElementsAre("Wave 1: the amber flock attacks"));
}

TEST_P(SampleProfiling, F7ShowsTheHudThenTheTimelineWithGpuZonesThenNothing) {
    PausedSample sample(GetParam());
    sample.desktop.press("F7");
    ASSERT_TRUE(sample.comes_to(shows_hud));
    sample.desktop.press("F7");
    ASSERT_TRUE(sample.comes_to(shows_timeline));
    sample.desktop.press("F7");
    EXPECT_TRUE(sample.comes_to_show_only_the_game());
    sample.run.quit();
}

TEST_P(SampleProfiling, F6AfterAHitchSavesTheSlowFrameAndItsCause) {
    PausedSample sample(GetParam());
    ASSERT_TRUE(sample.hitches());
    sample.desktop.press("F6");
    const SnapshotPtr capture = sample.run.saved_capture();
    sample.run.quit();

    const std::vector<Zone> loads = zones_named(*capture, "Load sector");
    ASSERT_THAT(loads, SizeIs(1));
    const Zone& load = loads.front();
    EXPECT_GE(load.end - load.start, hitch_sleep);
    EXPECT_EQ(load.annotation.text, "sectors/01.map");
    const auto holds_the_load = [&](const Frame& frame) { return frame.start <= load.start && load.end <= frame.end; };
    EXPECT_EQ(std::ranges::count_if(main_frames_of(*capture), holds_the_load), 1);
    EXPECT_THAT(message_texts(*capture, VISOR_SEVERITY_WARNING), ElementsAre("Sector 1 is loading on the main thread"));
    for (const std::string& name : gpu_zone_names) {
        EXPECT_THAT(gpu_zones_named(*capture, name), testing::Not(IsEmpty())) << name;
    }
}

TEST_P(SampleProfiling, InspectionTakesTheMouseAndTheKeysAndGivesThemBack) {
    PausedSample sample(GetParam());
    Desktop& desktop = sample.desktop;
    desktop.press("F7");
    desktop.press("F7");
    ASSERT_TRUE(sample.comes_to(shows_timeline));
    desktop.press("shift+F7");
    ASSERT_TRUE(sample.comes_to(shows_inspector));

    EXPECT_TRUE(click_selects_scene_zone(desktop, {0, 0, width, height}));
    desktop.press("h");

    desktop.press("shift+F7");
    desktop.press("F7");
    ASSERT_TRUE(sample.comes_to_show_only_the_game());
    ASSERT_TRUE(sample.hitches());
    desktop.click();
    // The first click would have taken the controls before any sector was loaded.
    EXPECT_THAT(message_texts(*sample.run.quit(), VISOR_SEVERITY_INFO),
                ElementsAre("Sector 1 is loading on the main thread", "The player takes the controls"));
}

INSTANTIATE_TEST_SUITE_P(, SampleProfiling, testing::Values(Launch::directly, Launch::with_visor_run),
                         [](const auto& test) { return test.param == Launch::directly ? "Directly" : "WithVisorRun"; });

// The HUD's panel lets some of the game through, and a second one on top would let less.
TEST(SampleUnderVisorRun, DrawsOneOverlay) {
    const auto hud_of = [](PausedSample& sample) {
        sample.desktop.press("F7");
        EXPECT_TRUE(sample.comes_to(shows_hud));
        Picture hud = sample.desktop.last_picture();
        sample.run.quit();
        return hud;
    };
    PausedSample direct(Launch::directly);
    const Picture one = hud_of(direct);
    PausedSample layered(Launch::with_visor_run);
    const Picture other = hud_of(layered);

    int dimmed = 0;
    int alike = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width / 2; ++x) {
            // A hitch or a zone over its budget makes one panel taller than the other.
            if (direct.still.at(x, y).blue < 200 || one.at(x, y).blue > 100 || other.at(x, y).blue > 100) continue;
            ++dimmed;
            alike += one.at(x, y).near(other.at(x, y)) ? 1 : 0;
        }
    }
    EXPECT_GT(dimmed, 100);
    EXPECT_GT(alike, dimmed * 3 / 4);  // the rest have other numbers written over them
}

TEST(SampleWindow, CanBeResizedWithTheTimelineUp) {
    PausedSample sample(Launch::directly);
    Desktop& desktop = sample.desktop;
    desktop.place(sample.run.window(), {0, 0, width * 2 / 3, height});
    desktop.press("F7");
    desktop.press("F7");
    ASSERT_TRUE(sample.comes_to(shows_timeline));

    desktop.place(sample.run.window(), {0, 0, width, height});
    EXPECT_TRUE(sample.comes_to([](const Picture& picture, const Picture& still) {
        return shows_timeline(picture, still) && covered(picture, still, {0, height - 20, width, 20}) == 0;
    }));
    sample.run.quit();
}

}  // namespace
}  // namespace visor

// A real game that knows nothing of Visor.
#include <nlohmann/json.hpp>

#include "tests/plugin/vulkan_layer/on_desktop.hpp"
#include "tests/plugin/vulkan_layer/zone_color.hpp"

namespace visor {
namespace {

using testing::SizeIs;

constexpr Pixel background{51, 51, 51};

// Of the overlay along the top, where the cube never comes.
int panel_width(const Picture& picture) {
    return picture.crop({0, 0, picture.width, 30}).bounds([](Pixel pixel) { return !pixel.near(background); }).width;
}

// Where the inspector has its table, with a swatch for each zone, and the selected zone's details.
Picture bottom_of(const Picture& picture) {
    return picture.crop({0, picture.height * 2 / 3, picture.width, picture.height / 3});
}

bool shows_hud(const Picture& picture) {
    const int width = panel_width(picture);
    return width > 100 && width < picture.width * 3 / 4 && picture.count_near(pixel_of(colors::gpu), 30) > 20;
}

// The HUD has the zone's colour too, but only as a thin mark.
bool shows_gpu_timeline(const Picture& picture) {
    const Pixel submit = color_of_zone("Submit");
    const Area bars = picture.bounds([&](Pixel pixel) { return pixel.near(submit, 1); });
    return panel_width(picture) > picture.width * 9 / 10 && bars.width >= 8 && bars.height >= 8 &&
           picture.count_near(submit, 1) >= 64;
}

bool shows_only_the_cube(const Picture& picture) {
    return panel_width(picture) == 0 && !picture.at(picture.width / 2, picture.height / 2).near(Pixel{});
}

using Vkcube = OnDesktop;

TEST_F(Vkcube, ShowsTheHudThenItsGpuTimelineAndSavesItsFramesAndGpuZones) {
    start_and_focus({"vkcube"});
    ASSERT_TRUE(wait_for_window(shows_hud));
    desktop.press("F7");
    ASSERT_TRUE(wait_for_window(shows_gpu_timeline));
    desktop.press("F7");
    ASSERT_TRUE(wait_for_window(shows_only_the_cube));

    const Outcome stats = run({built("bin/visor"), "stats", "--json", save()});
    ASSERT_EQ(stats.status, 0) << stats.err;
    const nlohmann::json saved = nlohmann::json::parse(stats.out);
    EXPECT_EQ(saved["program"], "vkcube");
    EXPECT_EQ(saved["dropped_events"], 0);
    const int frames = saved["frames"]["count"];
    EXPECT_GE(frames, 3);
    const auto submit =
        std::ranges::find_if(saved["gpu_zones"], [](const auto& zone) { return zone["name"] == "Submit"; });
    ASSERT_NE(submit, saved["gpu_zones"].end());
    EXPECT_EQ((*submit)["context"], "Graphics queue 0.0");
    EXPECT_GT((*submit)["min_ns"], 0);
    // One for each frame and one at start-up, less those in flight.
    EXPECT_NEAR((*submit)["count"].get<int>(), frames, 3);

    desktop.press("Escape");
    finish();
}

TEST_F(Vkcube, HasAFrameForEachPresentAndAGpuZoneForEachSubmit) {
    start({"vkcube", "--c", "50"}, {"--overlay", "hidden"});
    const SnapshotPtr capture = finish();
    EXPECT_THAT(zones_named(*capture, "vkQueuePresentKHR"), SizeIs(50));
    EXPECT_THAT(main_frames_of(*capture), SizeIs(49));
    EXPECT_THAT(gpu_zones_named(*capture, "Submit"), SizeIs(zones_named(*capture, "vkQueueSubmit").size()));
    EXPECT_THAT(gpu_zones_named(*capture, "Submit"), SizeIs(testing::Ge(50)));
    EXPECT_THAT(zones_named(*capture, "Visor overlay"), SizeIs(0));
}

TEST_F(Vkcube, IsInspectedWithClicksAndTypedTextAndSurvivesTheEscapeThatEndsIt) {
    desktop.move_mouse(0, 0);
    start_and_focus({"vkcube", "--width", "1100", "--height", "600"}, {"--overlay", "timeline"});
    ASSERT_TRUE(wait_for_window(shows_gpu_timeline));
    desktop.press("shift+F7");
    const auto lists = [](const Picture& picture, const std::string& name) {
        return bottom_of(picture).count_near(color_of_zone(name), 1) > 20;
    };
    const auto explains_hitch = [](const Picture& picture) {
        return bottom_of(picture).count_near(pixel_of(colors::over_budget_text), 20) > 20;
    };
    ASSERT_TRUE(wait_for_window(
        [&](const Picture& picture) { return explains_hitch(picture) || lists(picture, "vkQueueSubmit"); }));
    ASSERT_TRUE(wait_until([&] { return desktop.focused() != window; }));

    // A busy machine causes hitches, and the inspector then opens at one, with its causes in place of the table.
    desktop.press("End");
    desktop.press("ctrl+f");
    ASSERT_TRUE(wait_for_window(
        [&](const Picture& picture) { return !explains_hitch(picture) && lists(picture, "Visor overlay"); }));

    // The selected zone's details have its swatch too, and the table lists only the CPU's zones.
    const Area area = desktop.area_of(window);
    ASSERT_FALSE(lists(desktop.last_picture().crop(area), "Submit"));
    // The view may still be on its way to the latest frame, so the first click may miss.
    ASSERT_TRUE(wait_until([&] {
        const Picture frozen = desktop.screenshot().crop(area);
        const Area bars = frozen.bounds([](Pixel pixel) { return pixel.near(color_of_zone("Submit"), 1); });
        if (bars.width == 0) return false;
        if (lists(frozen, "Submit")) return true;
        desktop.move_mouse(area.x + bars.x + 2, area.y + bars.y + bars.height / 2);
        desktop.click();
        return desktop.wait_for_picture([&](const Picture& screen) { return lists(screen.crop(area), "Submit"); },
                                        std::chrono::seconds(3));
    }));

    // The field takes text only some frames after it is asked for, so the first try may be too early.
    ASSERT_TRUE(wait_until([&] {
        desktop.press("ctrl+f");
        desktop.press("ctrl+a");
        desktop.type("QueueSub");
        const auto is_filtered = [&](const Picture& screen) {
            return lists(screen.crop(area), "vkQueueSubmit") && !lists(screen.crop(area), "Visor overlay");
        };
        return desktop.wait_for_picture(is_filtered, std::chrono::seconds(3));
    }));

    // One press each for the text field, the selection and the inspector. vkcube quits on this key.
    desktop.press("Escape");
    ASSERT_TRUE(wait_for_window([&](const Picture& picture) { return lists(picture, "Visor overlay"); }));
    desktop.press("Escape");
    ASSERT_TRUE(wait_for_window([&](const Picture& picture) { return !lists(picture, "Submit"); }));
    desktop.press("Escape");
    ASSERT_TRUE(wait_until([&] { return desktop.focused() == window; }));
    EXPECT_FALSE(save().empty());
    desktop.press("Escape");
    finish();
}

TEST_F(Vkcube, ShowsAFlameGraphOfItsSamples) {
    start_and_focus({"vkcube", "--width", "1100", "--height", "600"}, {"--overlay", "timeline", "--sample"});
    ASSERT_TRUE(wait_for_window(shows_gpu_timeline));
    desktop.press("shift+F7");
    ASSERT_TRUE(wait_until([&] { return desktop.focused() != window; }));
    // The driver's frames, and those that start its threads, are grey. No table has so much of that.
    const auto has_flames = [](const Picture& picture) {
        return bottom_of(picture).count_near(pixel_of(colors::quiet_hold), 1) > picture.width * 20;
    };
    ASSERT_FALSE(has_flames(desktop.screenshot().crop(desktop.area_of(window))));
    // A short frame may have no sample.
    EXPECT_TRUE(wait_until([&] {
        desktop.press("Left");
        desktop.press("ctrl+l");
        const Area area = desktop.area_of(window);
        return desktop.wait_for_picture([&](const Picture& screen) { return has_flames(screen.crop(area)); },
                                        std::chrono::seconds(2));
    }));
}

TEST_F(Vkcube, KeepsItsTimelineThroughResizes) {
    start_and_focus({"vkcube"}, {"--overlay", "timeline"});
    ASSERT_TRUE(wait_for_window(shows_gpu_timeline));
    for (const Area area : {Area{0, 0, 900, 600}, Area{50, 50, 420, 460}, Area{0, 0, 1280, 720}}) {
        desktop.place(window, area);
        ASSERT_TRUE(wait_for_window([](const Picture& picture) {
            return picture.at(picture.width - 1, picture.height - 1).near(background) && shows_gpu_timeline(picture);
        })) << area.width;
    }
    desktop.press("Escape");
    finish();
}

}  // namespace
}  // namespace visor

// A user selects the GPU zone "Scene" in a sample's inspector, with one click.
#pragma once

#include <gtest/gtest.h>

#include <utility>

#include "tests/samples/overlay_signs.hpp"
#include "tests/support/desktop/desktop.hpp"

namespace visor {

// The panel at the bottom lists CPU zones until a selection puts the GPU zone's swatch there.
inline bool shows_scene_zone_selected(const Picture& picture) {
    return picture.crop({0, picture.height * 2 / 3, picture.width, picture.height / 3})
               .count_near(scene_zone_color, 0) > 30;
}

// The top edge of its bar.
inline Area widest_scene_zone(const Picture& picture) {
    const int top = picture.bounds([](Pixel pixel) { return pixel == scene_zone_color; }).y;
    Area widest;
    for (int x = 0, run = 0; x < picture.width; ++x) {
        run = picture.at(x, top) == scene_zone_color ? run + 1 : 0;
        if (run > widest.width) widest = {x + 1 - run, top, run, 1};
    }
    return widest;
}

// The window is `area`, in the screen's top left corner.
inline testing::AssertionResult click_selects_scene_zone(Desktop& desktop, Area area) {
    const auto point_at_first_tab = [&] { desktop.move_mouse(38, area.height * 71 / 100); };
    // The inspector opens on whichever hitch the run had. That sets the zoom and scrolls to its cause, which may have
    // the same swatch.
    desktop.press("End");
    desktop.press("Page_Up");
    point_at_first_tab();
    desktop.click();

    // The history is frozen, so the picture rests once every query is answered.
    Picture latest;
    int same = 0;
    const bool is_ready = desktop.wait_for_picture([&](const Picture& screen) {
        const Picture earlier = std::exchange(latest, screen.crop(area));
        same = latest == earlier ? same + 1 : 0;
        return same >= 20 && !shows_scene_zone_selected(latest) && widest_scene_zone(latest).width > 0;
    });
    const Area bar = widest_scene_zone(latest);
    const auto failure = [&](const char* what) {
        return testing::AssertionFailure() << what << "; the bar is " << bar.width << " wide at " << bar.x << ", "
                                           << bar.y << ", and was so in " << same << " pictures";
    };
    if (!is_ready) return failure("the latest frame does not show with nothing selected");

    desktop.move_mouse(bar.x + bar.width / 2, bar.y + 3);
    desktop.click();
    // The zone's tooltip has the swatch too, and can cover the panel's.
    point_at_first_tab();
    if (desktop.wait_for_picture([&](const Picture& screen) { return shows_scene_zone_selected(screen.crop(area)); })) {
        return testing::AssertionSuccess();
    }
    return failure("the click selects nothing");
}

}  // namespace visor

// What a user's session with a sample leaves on the screen and in the capture. `still` is the paused game alone.
#pragma once

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/picture.hpp"
#include "worker/queries/messages.hpp"

namespace visor {

constexpr Pixel scene_zone_color{0x3F, 0xBF, 0x9F};  // the sample gives it to its GPU zone "Scene"

inline int covered(const Picture& picture, const Picture& still, Area area) {
    return picture.crop(area).count_differences(still.crop(area));
}

inline int scene_zone_pixels(const Picture& picture, const Picture& still) {
    return picture.count_near(scene_zone_color, 0) - still.count_near(scene_zone_color, 0);
}

// A panel on the left, which lists the costliest GPU zone by its colour.
inline bool shows_hud(const Picture& picture, const Picture& still) {
    return covered(picture, still, {0, 0, picture.width / 2, picture.height}) > 30'000 &&
           covered(picture, still, {picture.width / 2, 0, picture.width / 2, picture.height}) == 0 &&
           scene_zone_pixels(picture, still) > 10;
}

// A panel that reaches across the window, with the GPU zone as a bar.
inline bool shows_timeline(const Picture& picture, const Picture& still) {
    return covered(picture, still, {picture.width / 2, 0, picture.width / 2, picture.height}) > 60'000 &&
           scene_zone_pixels(picture, still) > 300;
}

// It hides the arena's bright rim, down to the bottom.
inline bool shows_inspector(const Picture& picture, const Picture& still) {
    return covered(picture, still, {0, picture.height - 20, picture.width, 20}) > picture.width / 2 &&
           scene_zone_pixels(picture, still) > 30;
}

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

inline Words message_texts(const Snapshot& capture, VisorSeverity least) {
    Words texts;
    for (const Message& message : messages_in(capture, capture.range)) {
        if (message.severity >= least) texts.push_back(message.text);
    }
    return texts;
}

}  // namespace visor

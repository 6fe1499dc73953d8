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

// It hides the arena's bright rim, down to the bottom. Its toolbar's text comes once the history is frozen.
inline bool shows_inspector(const Picture& picture, const Picture& still) {
    return covered(picture, still, {0, picture.height - 20, picture.width, 20}) > picture.width / 2 &&
           picture.crop({0, 0, picture.width, 24}).count([](Pixel pixel) { return pixel.red > 180; }) > 200;
}

inline Words message_texts(const Snapshot& capture, VisorSeverity least) {
    Words texts;
    for (const Message& message : messages_in(capture, capture.range)) {
        if (message.severity >= least) texts.push_back(message.text);
    }
    return texts;
}

}  // namespace visor

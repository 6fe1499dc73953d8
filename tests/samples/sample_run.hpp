// The sample game on a desktop of its own, under the validation layer.
#pragma once

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/desktop.hpp"

namespace visor {

enum class Launch { directly, with_visor_run };

class SampleRun {
public:
    static constexpr int width = 960;
    static constexpr int height = 540;

    SampleRun(Launch launch, const Words& flags, const std::string& overlay = "hidden");

    // Gives the window the keyboard, and returns its first whole frame.
    Picture wait_for_first_frame();
    WindowId window() const { return window_; }
    std::string output() const { return output_ / "run.visor"; }
    std::string printed() const { return game_.out(); }
    // Waits until a capture has been saved, and opens it.
    SnapshotPtr saved_capture() const;
    // Waits for the game to end, expects that it ended well, and opens the recording of the whole run.
    SnapshotPtr finish();
    SnapshotPtr quit();

    Desktop desktop{width, height};

private:
    ScratchFolder output_;
    ScratchFolder captures_;
    Process game_;
    WindowId window_{};
};

}  // namespace visor

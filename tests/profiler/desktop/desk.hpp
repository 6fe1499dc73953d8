// A user of the desktop profiler, with a display, a data folder and a file dialog of their own.
#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/desktop.hpp"

namespace visor {

constexpr Pixel physics_color{0x12, 0xC4, 0x7E};
constexpr Pixel loading_color{0xC4, 0x7E, 0x12};
constexpr Pixel button_color{0x27, 0x2D, 0x38};
constexpr Pixel accent_color{0x8C, 0xC4, 0xFF};
constexpr Pixel problem_color{0xD9, 0x8C, 0xFF};

// Frames of 16 ms with a zone "physics". The 100th is a hitch, which a zone "loading" makes 64 ms longer.
// The 1,000th is a lesser one, with no zone to blame.
void write_run(const std::string& path, Time physics = 4 * millisecond, std::uint64_t frames = 600);

// Variables that keep a program to a data folder in `home`, and away from the machine's message buses.
Words variables_of_home(const ScratchFolder& home);

// The stretches of `color` in one row of pixels that are at least `least_width` wide.
std::vector<Area> runs_in_row(const Picture& picture, int y, Pixel color, int least_width);
// Those of the first row of buttons at or below `top`, from the left. One that the mouse is on is missing.
std::vector<Area> buttons_below(const Picture& picture, int top);

// Its calls throw, with what the program has printed, if what they wait for does not come.
class Desk : public testing::Test {
protected:
    Desk();
    // Leaves a picture of a failed test's screen in the folder that VISOR_TEST_PICTURES names, if it is set.
    void TearDown() override;

    Words variables(const Words& more = {}) const;
    // Runs `visor ARGUMENTS`, and gives its window the keyboard.
    void start(Words arguments, const Words& more_variables = {});
    // With a file from write_run(), until it shows the hitch.
    void start_with_run();
    // By Ctrl+Q. Expects that it ends well, with nothing for the validation layer or ImGui to object to.
    void quit();

    void await(const std::string& what, const std::function<bool()>& condition);
    void await_title(const std::string& title);
    void await_error(const std::string& part);
    Picture await_picture(const std::string& what, const std::function<bool(const Picture&)>& wanted);
    // Until none of its threads has run for a whole `length`. Returns what is then on the screen.
    Picture await_rest(std::chrono::milliseconds length = std::chrono::milliseconds(200));

    void click(Area area);
    // Into the field that has the keyboard once it rests, in place of what is there.
    void enter(const std::string& text);
    // The start page's first game or file.
    void choose_first_listed();
    // The next file dialog gives this path. With none given, the system has no dialog.
    void answer_dialog_with(const std::string& path) const;
    // By a key that asks where to.
    SnapshotPtr save(const std::string& chord, const std::string& name);

    ScratchFolder home;
    const std::string run_path = home / "run.visor";
    Desktop desktop;
    std::optional<Process> viewer;
    WindowId window{};
};

}  // namespace visor

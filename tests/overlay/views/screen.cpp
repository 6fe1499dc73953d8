#include "tests/overlay/views/screen.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

#include "worker/wording/format.hpp"

namespace visor::test {

Pixel pixel_of(ImU32 color) {
    const auto channel = [&](int shift) { return static_cast<int>(color >> shift & 255); };
    return {channel(IM_COL32_R_SHIFT), channel(IM_COL32_G_SHIFT), channel(IM_COL32_B_SHIFT)};
}

Screen::Screen(std::shared_ptr<SnapshotSource> source, Display size) : overlay(std::move(source)), display(size) {}

Screen::~Screen() {
    EXPECT_EQ(failed_imgui_assertions(), 0);
    const char* folder = std::getenv("VISOR_TEST_PICTURES");
    if (!folder || !data_) return;
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    try {
        picture().save(std::filesystem::path(folder) /
                       (test.name() + picture_suffix + std::to_string(display.height) + ".png"));
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
}

void Screen::build() {
    data_ = overlay.build(display, OsTime{now_});
    if (data_) renderer_.update_textures(*data_);
}

void Screen::settle() {
    // ImGui takes a frame or two to size a new window or a table.
    for (int quiet = 0; quiet < 3;) {
        build();
        quiet = overlay.wait_for_queries() ? 0 : quiet + 1;
    }
}

void Screen::wait(Time length) {
    now_ += length;
    settle();
}

void Screen::show(VisorOverlayMode mode) {
    overlay.set_mode(mode);
    settle();
    wait(100 * millisecond);
}

void Screen::inspect() {
    overlay.set_inspecting(true);
    settle();
}

Picture Screen::picture() const {
    if (!data_) throw std::runtime_error("nothing is drawn");
    return renderer_.draw(*data_, background);
}

std::vector<DrawnText> Screen::texts() const {
    return data_ ? read_text(*data_) : std::vector<DrawnText>();
}

DrawnText Screen::find(std::string_view wanted, std::size_t skip) const {
    for (const DrawnText& drawn : texts()) {
        if (drawn.text == wanted && skip-- == 0) return drawn;
    }
    throw std::runtime_error("\"" + std::string(wanted) + "\" is not on the screen:\n" + text());
}

void Screen::move(ImVec2 to) {
    overlay.move_mouse(to.x, to.y);
    settle();
}

void Screen::press(ImGuiMouseButton button, bool down) {
    overlay.press_mouse(button, down);
    settle();
}

void Screen::click(ImVec2 at) {
    wait(one_second);
    move(at);
    press(ImGuiMouseButton_Left, true);
    press(ImGuiMouseButton_Left, false);
}

void Screen::double_click(ImVec2 at) {
    click(at);
    press(ImGuiMouseButton_Left, true);
    press(ImGuiMouseButton_Left, false);
}

void Screen::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
    wait(one_second);
    move(from);
    press(button, true);
    move((from + to) / 2);
    move(to);
    press(button, false);
}

void Screen::wheel(ImVec2 at, float notches) {
    move(at);
    overlay.turn_wheel(0, notches);
    settle();
}

void Screen::tap(ImGuiKey key) {
    overlay.press_key(key, true);
    overlay.press_key(key, false);
    settle();
}

void Screen::hold(ImGuiKey key, Time length) {
    overlay.press_key(key, true);
    for (; length > 0; length -= 20 * millisecond) {
        wait(20 * millisecond);
    }
    overlay.press_key(key, false);
    settle();
}

void Screen::type(std::string_view text) {
    overlay.type_text(text);
    settle();
}

}  // namespace visor::test

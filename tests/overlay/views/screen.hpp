// A user in front of a real Overlay: looks at what it draws, and works the mouse and the keys.
#pragma once

#include "overlay/overlay.hpp"
#include "tests/overlay/views/draw_data.hpp"

namespace visor::test {

Pixel pixel_of(ImU32 color);

class Screen {
public:
    static constexpr std::uint32_t background = 0x4A6A58;

    Screen(std::shared_ptr<SnapshotSource> source, Display size = {1920, 1080});
    // Saves a picture of the last frame in the folder that VISOR_TEST_PICTURES names, if it is set,
    // and fails the test if a check in ImGui has failed.
    ~Screen();

    // Builds frames until all input is taken in and every query is answered. The clock stands still.
    void settle();
    // Lets time pass, and settles.
    void wait(Time length);
    void show(VisorOverlayMode mode);
    void inspect();

    bool is_blank() const { return data_ == nullptr; }
    int vertices() const { return data_ ? data_->TotalVtxCount : 0; }
    Picture picture() const;
    std::vector<DrawnText> texts() const;
    std::string text() const { return in_reading_order(texts()); }
    // The first, by layer and then in the order of drawing. Throws, with all the text, if there is none.
    DrawnText find(std::string_view wanted, std::size_t skip = 0) const;

    void move(ImVec2 to);
    void click(ImVec2 at);
    void click(std::string_view text) { click(find(text).centre()); }
    void double_click(ImVec2 at);
    void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button);
    void wheel(ImVec2 at, float notches);
    void tap(ImGuiKey key);
    void hold(ImGuiKey key, Time length);
    void type(std::string_view text);

    void replace_renderer() { renderer_ = {}; }

    Overlay overlay;
    Display display;
    std::string picture_suffix;  // for a test that has several screens of one size

private:
    void build();
    void press(ImGuiMouseButton button, bool down);

    SoftwareRenderer renderer_;
    ImDrawData* data_ = nullptr;
    Time now_ = 0;
};

}  // namespace visor::test

// The overlay in a program that exports its own Dear ImGui.
#include <dlfcn.h>
#include <imgui.h>

#include <span>

#include "tests/plugin/overlay/game.hpp"

namespace visor::test {
namespace {

// The host's UI is a red square and a window, between which comes `middle`.
std::string host_ui_frame(const std::function<void()>& middle) {
    ImGui::NewFrame();
    ImGui::GetBackgroundDrawList()->AddRectFilled({600, 320}, {630, 350}, IM_COL32(255, 0, 0, 255));
    ImGui::SetNextWindowSize({200, 100});
    ImGui::Begin("Host");
    ImGui::TextUnformatted("before");
    middle();
    ImGui::Button("after");
    ImGui::End();
    ImGui::Render();
    std::string vertices;
    for (const ImDrawList* list : std::span(ImGui::GetDrawData()->CmdLists, ImGui::GetDrawData()->CmdListsCount)) {
        vertices.append(reinterpret_cast<const char*>(list->VtxBuffer.Data), list->VtxBuffer.size_in_bytes());
    }
    return vertices;
}

void draw_host_square(VkCommandBuffer commands) {
    const ImVector<ImDrawVert>& corners = ImGui::GetDrawData()->CmdLists[0]->VtxBuffer;
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(corners[0].col);
    const auto side = static_cast<std::uint32_t>(corners[2].pos.x - corners[0].pos.x);
    const VkClearAttachment fill{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{color.x, color.y, color.z, color.w}}}};
    const VkClearRect area{
        {{static_cast<int>(corners[0].pos.x), static_cast<int>(corners[0].pos.y)}, {side, side}}, 0, 1};
    vkCmdClearAttachments(commands, 1, &fill, 1, &area);
}

TEST_F(Game, KeepsItsOwnDearImGuiWhenTheOverlayDrawsInTheMiddleOfItsUiFrame) {
    ASSERT_STREQ(ImGui::GetVersion(), IMGUI_VERSION);
    ASSERT_LT(IMGUI_VERSION_NUM, 19200) << "the host's version must not be Visor's";
    ASSERT_NE(dlsym(RTLD_DEFAULT, "_ZN5ImGui8NewFrameEv"), nullptr);
    ASSERT_NE(dlsym(RTLD_DEFAULT, "GImGui"), nullptr);
    std::filesystem::current_path(folder.path());
    const std::string ini = "[Window][Host]\nPos=33,44\nSize=200,100\nCollapsed=0\n";
    write_file("imgui.ini", ini);

    ImGuiContext* const context = ImGui::CreateContext();
    ImGui::GetIO().DisplaySize = {640, 360};
    ImGui::GetIO().Fonts->Build();
    host_ui_frame([] {});
    const std::string alone = host_ui_frame([] {});

    start(VISOR_OVERLAY_HUD);
    for (int number = 0; number < 9; ++number) {
        if (number == 3) tap(f7);
        if (number == 6) tap(f7, VISOR_MODIFIER_SHIFT);
        ASSERT_TRUE(frames_until_drawn());
        swapchain->frame(
            [&](VkCommandBuffer commands) {
                const std::string with_visor = host_ui_frame([&] {
                    const int allocations = ImGui::GetIO().MetricsActiveAllocations;
                    VISOR_INPUT_MOUSE_MOVE(50, 80, 640, 360);
                    EXPECT_TRUE(draw(commands));
                    if (number == 8) visor_stop();
                    EXPECT_EQ(ImGui::GetCurrentContext(), context);
                    EXPECT_EQ(ImGui::GetIO().MetricsActiveAllocations, allocations);
                });
                EXPECT_TRUE(with_visor == alone);
                draw_host_square(commands);
            },
            [](const Shot& shot) {
                const Picture picture = shot.picture();
                EXPECT_EQ(picture.crop({600, 320, 30, 30}).count_near({255, 0, 0}, 0), 900);
                EXPECT_GT(covered_pixels(picture), 5900);
            });
    }
    EXPECT_EQ(read_file("imgui.ini"), ini);
    EXPECT_EQ(entries_in("."), 1);
    ImGui::DestroyContext(context);
}

}  // namespace
}  // namespace visor::test

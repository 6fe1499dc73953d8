#include "overlay/new_frame.hpp"

#include <algorithm>
#include <vector>

#include <imgui_internal.h>

namespace visor {
namespace {

bool is_modifier_change(const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_) != 0;
}

bool is_key_press(const ImGuiInputEvent& event) {
    return event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier_change(event) &&
           !ImGui::IsLRModKey(event.Key.Key);
}

}  // namespace

void new_imgui_frame() {
    ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
    ImGuiInputEvent* const press = std::find_if(queue.begin(), queue.end(), is_key_press);
    const std::vector later(std::find_if(press, queue.end(), is_modifier_change), queue.end());
    queue.shrink(queue.size() - static_cast<int>(later.size()));
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : later) {
        queue.push_back(event);
    }
}

}  // namespace visor

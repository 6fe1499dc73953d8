// Starts an ImGui frame without losing a chord.
#pragma once

namespace visor {

// ImGui::NewFrame(), which by itself would take a key's press and the later release of Ctrl into one slow frame,
// and so see the bare key. Here the release waits for the next frame.
void new_imgui_frame();

}  // namespace visor

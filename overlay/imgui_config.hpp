// How Visor's private copy of Dear ImGui is compiled (its IMGUI_USER_CONFIG).
#pragma once

#include "client/compiler.hpp"

struct ImGuiContext;

namespace visor {

// Each thread has its own current context, so that overlays on two threads do not meet.
VISOR_THREAD_LOCAL extern ImGuiContext* current_imgui_context;

// Logs the first few failures and carries on: a fault in the UI must not end the game.
void report_imgui_assertion(const char* expression, const char* file, int line) noexcept;

// How many have failed in this process. Tests require none.
int failed_imgui_assertions();

}  // namespace visor

#define GImGui ::visor::own_copy(::visor::current_imgui_context)
#define IM_ASSERT(expression) \
    (static_cast<bool>(expression) ? void() : ::visor::report_imgui_assertion(#expression, __FILE__, __LINE__))

#define IMGUI_DEFINE_MATH_OPERATORS
#define IMGUI_DISABLE_OBSOLETE_FUNCTIONS
#define IMGUI_DISABLE_DEMO_WINDOWS
#define IMGUI_DISABLE_DEBUG_TOOLS
#define IMGUI_DISABLE_DEFAULT_FONT
#define IMGUI_DISABLE_DEFAULT_SHELL_FUNCTIONS
#define IMGUI_DISABLE_FILE_FUNCTIONS
#define IMGUI_DISABLE_WIN32_DEFAULT_IME_FUNCTIONS
#define IMGUI_DISABLE_TTY_FUNCTIONS

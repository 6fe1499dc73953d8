#include "overlay/imgui_config.hpp"

#include <atomic>
#include <cstdio>

namespace visor {
namespace {

std::atomic<int> failures;

}  // namespace

constinit thread_local ImGuiContext* current_imgui_context = nullptr;

void report_imgui_assertion(const char* expression, const char* file, int line) noexcept {
    if (failures.fetch_add(1, std::memory_order_relaxed) >= 5) return;
    std::fprintf(stderr, "visor: a check in the overlay failed: %s (%s:%d)\n", expression, file, line);
}

int failed_imgui_assertions() {
    return failures.load(std::memory_order_relaxed);
}

}  // namespace visor

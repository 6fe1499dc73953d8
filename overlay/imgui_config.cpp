#include "overlay/imgui_config.hpp"

#include <atomic>
#include <cstdio>
#include <new>

#include <imgui.h>

namespace visor {
namespace {

std::atomic<int> failures;

// Not malloc, which the game may have replaced with one that records.
[[maybe_unused]] const bool has_allocator =
    (ImGui::SetAllocatorFunctions([](std::size_t size, void*) { return ::operator new(size, std::nothrow); },
                                  [](void* memory, void*) { ::operator delete(memory); }),
     true);

}  // namespace

VISOR_THREAD_LOCAL ImGuiContext* current_imgui_context = nullptr;

void report_imgui_assertion(const char* expression, const char* file, int line) noexcept {
    if (failures.fetch_add(1, std::memory_order_relaxed) >= 5) return;
    std::fprintf(stderr, "visor: a check in the overlay failed: %s (%s:%d)\n", expression, file, line);
}

int failed_imgui_assertions() {
    return failures.load(std::memory_order_relaxed);
}

}  // namespace visor

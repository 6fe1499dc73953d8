// The hook that learns which window a surface shows in, and the layer's place in that window's procedure.
#include <atomic>

#include "client/log.hpp"
#include "client/windows.hpp"
#include "plugin/overlay/input.hpp"
#include "plugin/vulkan_layer/hooks.hpp"
#include "plugin/vulkan_layer/instance.hpp"

#include <vulkan/vulkan_win32.h>

// The game's adapter, speaking for the layer. The overlay draws a cursor of its own for the layer.
#define VISOR_DETAIL_WIN32_INPUT(call, ...) visor::feed_##call(visor::Host::layer, __VA_ARGS__)
#define VISOR_DETAIL_WIN32_FOCUS_LOST() visor::feed_focus_lost(visor::Host::layer)
#define VISOR_DETAIL_WIN32_SHOWS_CURSOR false
#include <visor/win32.h>

namespace visor::layer {
namespace {

constexpr const wchar_t* game_procedure = L"visor.procedure";

std::atomic<HWND> followed_window{nullptr};

LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    if (window == followed_window && visor_win32_message(window, message, wparam, lparam)) return 0;
    const auto next = reinterpret_cast<WNDPROC>(GetPropW(window, game_procedure));
    if (message == WM_NCDESTROY) RemovePropW(window, game_procedure);
    return (IsWindowUnicode(window) ? CallWindowProcW : CallWindowProcA)(next, window, message, wparam, lparam);
}

// It stays for the window's life, since something else may since have taken a place above it.
void enter_procedure(HWND window) {
    if (GetPropW(window, game_procedure) != nullptr) return;
    // The wrong one of the two would change the character set of the game's messages.
    const bool is_wide = IsWindowUnicode(window) != 0;
    const LONG_PTR next = (is_wide ? GetWindowLongPtrW : GetWindowLongPtrA)(window, GWLP_WNDPROC);
    if (next == 0 || !SetPropW(window, game_procedure, reinterpret_cast<HANDLE>(next)) ||
        (is_wide ? SetWindowLongPtrW : SetWindowLongPtrA)(window, GWLP_WNDPROC,
                                                          reinterpret_cast<LONG_PTR>(procedure)) == 0) {
        throw_last_error("the game's window cannot be heard");
    }
}

class Win32Window final : public Window {
public:
    explicit Win32Window(HWND window) : window_(window) {}

    void listen(VkExtent2D /*extent*/) override {
        if (followed_window == window_) return;
        enter_procedure(window_);
        followed_window = window_;
    }
    void stop_listening() noexcept override { followed_window = nullptr; }

private:
    HWND window_;
};

constexpr char win32_call[] = "vkCreateWin32SurfaceKHR";

VKAPI_ATTR VkResult VKAPI_CALL create_surface(VkInstance handle, const VkWin32SurfaceCreateInfoKHR* info,
                                              const VkAllocationCallbacks* allocator, VkSurfaceKHR* surface) {
    Instance& instance = instance_of(handle);
    const VkResult result = instance.next<PFN_vkCreateWin32SurfaceKHR>(win32_call)(handle, info, allocator, surface);
    if (result == VK_SUCCESS)
        guarded([&] { instance.windows.add(*surface, std::make_unique<Win32Window>(info->hwnd)); });
    return result;
}

}  // namespace

PFN_vkVoidFunction surface_hook(std::string_view name) {
    return find_hook(name, {{win32_call, create_surface}});
}

}  // namespace visor::layer

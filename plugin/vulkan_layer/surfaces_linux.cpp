// The hooks that learn which window a surface shows in.
#include "client/log.hpp"
#include "plugin/vulkan_layer/hooks.hpp"
#include "plugin/vulkan_layer/instance.hpp"
#include "plugin/vulkan_layer/shared_library.hpp"
#include "plugin/vulkan_layer/wayland/window_input.hpp"
#include "plugin/vulkan_layer/x11/listener.hpp"
#include "plugin/vulkan_layer/x11/pointer_lock.hpp"

// After ours, which Xlib's macros would break.
#include <X11/Xlib.h>

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace visor::layer {
namespace {

class X11Window final : public Window {
public:
    X11Window(xcb_connection_t* connection, xcb_window_t window) : window_(window), lock_(connection, window) {}

    void listen(VkExtent2D /*extent*/) override {
        x11::follow_window(window_);
        lock_.set_free(x11::inspection_lacks_pointer());
    }
    void stop_listening() noexcept override { x11::follow_window(XCB_NONE); }

private:
    xcb_window_t window_;
    x11::PointerLock lock_;
};

class WaylandWindow final : public Window {
public:
    WaylandWindow(wl_display* display, wl_surface* surface) : display_(display), surface_(surface) {}

    void listen(VkExtent2D extent) override {
        if (!input_) input_.emplace(display_, surface_);
        input_->update(extent.width, extent.height);
    }
    void stop_listening() noexcept override { input_.reset(); }

private:
    wl_display* display_;
    wl_surface* surface_;
    std::optional<wayland::WindowInput> input_;
};

std::unique_ptr<Window> window_of(const VkXcbSurfaceCreateInfoKHR& info) {
    return std::make_unique<X11Window>(info.connection, info.window);
}

std::unique_ptr<Window> window_of(const VkXlibSurfaceCreateInfoKHR& info) {
    xcb_connection_t* const connection = guarded([&] {
        return SharedLibrary("libX11-xcb.so.1").find<xcb_connection_t* (*)(Display*)>("XGetXCBConnection")(info.dpy);
    });
    return std::make_unique<X11Window>(connection, static_cast<xcb_window_t>(info.window));
}

std::unique_ptr<Window> window_of(const VkWaylandSurfaceCreateInfoKHR& info) {
    return std::make_unique<WaylandWindow>(info.display, info.surface);
}

constexpr char xcb_call[] = "vkCreateXcbSurfaceKHR";
constexpr char xlib_call[] = "vkCreateXlibSurfaceKHR";
constexpr char wayland_call[] = "vkCreateWaylandSurfaceKHR";

template <const char* call, typename Info>
VKAPI_ATTR VkResult VKAPI_CALL create_surface(VkInstance handle, const Info* info,
                                              const VkAllocationCallbacks* allocator, VkSurfaceKHR* surface) {
    Instance& instance = instance_of(handle);
    const VkResult result =
        instance.next<decltype(&create_surface<call, Info>)>(call)(handle, info, allocator, surface);
    if (result == VK_SUCCESS) guarded([&] { instance.windows.add(*surface, window_of(*info)); });
    return result;
}

}  // namespace

PFN_vkVoidFunction surface_hook(std::string_view name) {
    return find_hook(name, {{xcb_call, create_surface<xcb_call, VkXcbSurfaceCreateInfoKHR>},
                            {xlib_call, create_surface<xlib_call, VkXlibSurfaceCreateInfoKHR>},
                            {wayland_call, create_surface<wayland_call, VkWaylandSurfaceCreateInfoKHR>}});
}

}  // namespace visor::layer

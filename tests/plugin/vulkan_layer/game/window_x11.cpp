#include <stdexcept>

#include "tests/plugin/vulkan_layer/game/device.hpp"
#include "tests/plugin/vulkan_layer/game/window.hpp"

// After ours, which Xlib's macros would break.
#include <X11/Xlib-xcb.h>

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace game {
namespace {

// Windows and their events always go through Xlib. Only the surface differs.
Display* display() {
    static Display* const opened = XOpenDisplay(nullptr);
    if (opened == nullptr) throw std::runtime_error("there is no display");
    return opened;
}

template <typename Create, typename Info>
VkSurfaceKHR create_surface(VkInstance instance, const char* call, const Info& info) {
    VkSurfaceKHR surface{};
    check(reinterpret_cast<Create>(vkGetInstanceProcAddr(instance, call))(instance, &info, nullptr, &surface));
    return surface;
}

}  // namespace

const char* surface_extension(const std::string& kind) {
    return kind == "xcb" ? VK_KHR_XCB_SURFACE_EXTENSION_NAME : VK_KHR_XLIB_SURFACE_EXTENSION_NAME;
}

VkSurfaceKHR open_window(VkInstance instance, const std::string& kind, bool locks_pointer) {
    static int count = 0;
    const Window window =
        XCreateSimpleWindow(display(), DefaultRootWindow(display()), 640 * count++, 0, 640, 480, 0, 0, 0);
    // The last is Godot's.
    XSelectInput(display(), window,
                 KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask | SubstructureRedirectMask);
    XMapWindow(display(), window);
    if (locks_pointer) {
        XGrabPointer(display(), window, True, ButtonPressMask | ButtonReleaseMask, GrabModeAsync, GrabModeAsync, window,
                     None, CurrentTime);
    }
    XSync(display(), False);
    if (kind == "xcb") {
        const VkXcbSurfaceCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                             .connection = XGetXCBConnection(display()),
                                             .window = static_cast<xcb_window_t>(window)};
        return create_surface<PFN_vkCreateXcbSurfaceKHR>(instance, "vkCreateXcbSurfaceKHR", info);
    }
    const VkXlibSurfaceCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, .dpy = display(), .window = window};
    return create_surface<PFN_vkCreateXlibSurfaceKHR>(instance, "vkCreateXlibSurfaceKHR", info);
}

std::vector<Event> take_events() {
    std::vector<Event> events;
    while (XPending(display()) != 0) {
        XEvent event;
        XNextEvent(display(), &event);
        if (event.type == KeyPress || event.type == KeyRelease) {
            events.push_back({"key", static_cast<int>(event.xkey.keycode), event.type == KeyPress});
        } else if (event.type == ButtonPress || event.type == ButtonRelease) {
            events.push_back({"button", static_cast<int>(event.xbutton.button), event.type == ButtonPress});
        }
    }
    return events;
}

}  // namespace game

// The hooks that learn which X window a surface shows in.
#include "client/log.hpp"
#include "plugin/vulkan_layer/hooks.hpp"
#include "plugin/vulkan_layer/instance.hpp"

// After ours, which Xlib's macros would break.
#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace visor::layer {
namespace {

constexpr char xcb_call[] = "vkCreateXcbSurfaceKHR";
constexpr char xlib_call[] = "vkCreateXlibSurfaceKHR";

template <const char* call, typename Info>
VKAPI_ATTR VkResult VKAPI_CALL create_surface(VkInstance handle, const Info* info,
                                              const VkAllocationCallbacks* allocator, VkSurfaceKHR* surface) {
    Instance& instance = instance_of(handle);
    const VkResult result =
        instance.next<decltype(&create_surface<call, Info>)>(call)(handle, info, allocator, surface);
    if (result != VK_SUCCESS) return result;
    guarded([&] { instance.windows.add(*surface, std::make_unique<WindowHandle>(WindowHandle{info->window})); });
    return result;
}

}  // namespace

PFN_vkVoidFunction surface_hook(std::string_view name) {
    return find_hook(name, {{xcb_call, create_surface<xcb_call, VkXcbSurfaceCreateInfoKHR>},
                            {xlib_call, create_surface<xlib_call, VkXlibSurfaceCreateInfoKHR>}});
}

}  // namespace visor::layer

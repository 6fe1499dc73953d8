#include "tests/plugin/vulkan_layer/game/device.hpp"
#include "tests/plugin/vulkan_layer/game/window.hpp"

namespace game {

const char* surface_extension(const std::string& /*kind*/) {
    return VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME;
}

VkSurfaceKHR open_window(VkInstance instance, const std::string& /*kind*/, bool /*locks_pointer*/) {
    const VkHeadlessSurfaceCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    VkSurfaceKHR surface{};
    check(vkCreateHeadlessSurfaceEXT(instance, &info, nullptr, &surface));
    return surface;
}

std::vector<Event> take_events() {
    return {};
}

}  // namespace game

// The test game's Vulkan 1.3 device. It loads volk's globals.
#pragma once

#include <volk.h>

#include <cstdint>
#include <vector>

namespace game {

// Throws std::runtime_error for an error.
void check(VkResult result);

struct Device {
    // It goes without `surface_extension` if the loader has none. With `no_host_reset` it names
    // hostQueryReset as off. It prefers a real GPU.
    Device(const char* surface_extension, bool no_host_reset);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    VkInstance instance{};
    bool has_surfaces = false;
    VkPhysicalDevice physical{};
    VkDevice handle{};
    // The first family's first, which can draw; then one of each other family that can fill a buffer.
    std::vector<VkQueue> queues;
    std::vector<std::uint32_t> families;
};

}  // namespace game

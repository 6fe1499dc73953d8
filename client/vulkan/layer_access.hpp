// What the layer needs from the Vulkan timer, beyond <visor/vulkan.h>. Any thread may call.
#pragma once

#include "client/vulkan/device.hpp"

namespace visor {

// As visor_vulkan_create, with the next layer's two functions in `settings`. Visor's own submits
// then go down the chain, unseen by the layer. All the public calls work on the result.
VisorVulkan* create_layer_vulkan(const VisorVulkanSettings& settings,
                                 PFN_vkSetDeviceLoaderData set_loader_data) noexcept;

// Whether the game has given this queue a track of its own. The layer asks at each submit, and
// makes its own handle for the queue only when it first has a submit to time.
bool game_times_queue(VkQueue queue) noexcept;
// The same for any queue of the family, whose command buffers the layer then leaves alone.
bool game_times_family(VkDevice device, std::uint32_t family) noexcept;

}  // namespace visor

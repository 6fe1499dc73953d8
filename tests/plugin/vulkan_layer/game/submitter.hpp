// One queue of the test game, with two frames in flight.
#pragma once

#include <volk.h>

#include <array>

#include <visor/vulkan.h>

#include "tests/plugin/vulkan_layer/game/device.hpp"

namespace game {

class Submitter {
public:
    Submitter(const Device& device, std::size_t queue, bool submit2);
    // It must be finished.
    ~Submitter();
    Submitter(const Submitter&) = delete;
    Submitter& operator=(const Submitter&) = delete;

    // Waits for the frame before last, and begins a command buffer.
    VkCommandBuffer begin_frame();
    // For this frame's acquire.
    VkSemaphore acquired() const { return frames_[current_].acquired; }

    // One call with three batches: a buffer that was recorded once and fills 4 MB, no buffer at all,
    // and the frame's. If `drawn` is not null, the last waits for acquired() and signals `drawn`.
    void submit(VkSemaphore drawn);

    // Waits for the game's own work, and no more.
    void finish() const;

    VisorVulkanQueue* timed = nullptr;  // the game's own track, if it links the plugin

private:
    struct Frame {
        VkCommandBuffer commands{};
        VkFence fence{};
        VkSemaphore acquired{};
    };

    VkCommandBuffer allocate_commands() const;
    void record_fill();

    VkDevice device_;
    VkQueue queue_;
    bool submit2_;
    VkCommandPool pool_{};
    VkBuffer buffer_{};
    VkDeviceMemory memory_{};
    VkCommandBuffer fill_{};
    std::array<Frame, 2> frames_;
    std::size_t current_ = 0;
};

}  // namespace game

// What each frame in flight needs for itself, and the buffer of sparks that all of them share.
#pragma once

#include <array>
#include <optional>

#include "samples/game/scene.hpp"
#include "samples/vulkan/pipelines.hpp"

namespace sample {

// shaders/buffers.glsl mirrors these.
constexpr std::uint32_t burst_slots = 48;
constexpr std::uint32_t sparks_per_burst = 32;
constexpr std::uint32_t spark_bytes = 24;

struct Upload {
    std::array<Burst, burst_slots> bursts;
    std::array<Sprite, most_sprites> sprites;
};

// A small copy of the frame for Visor. It is read when its Frame is next used, so nothing waits for it.
struct Thumbnail {
    static constexpr VkExtent2D size = {256, 144};

    VkImage image;
    Buffer pixels;
    std::optional<std::uint64_t> of_frame;  // none if it was not taken
};

struct Frame {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence done;
    VkSemaphore acquired;
    Upload* upload;
    VkDescriptorSet buffers;
    Thumbnail thumbnail;
};

class Frames {
public:
    Frames(const Device& device, const Pipelines& pipelines);

    // The oldest, which the GPU may not have finished.
    Frame& next() { return frames_[count_++ % frames_.size()]; }
    // Of a frame that the GPU has finished.
    void fill(Upload& upload, const Scene& scene);

private:
    Owner owner_;
    std::array<Frame, 2> frames_;
    std::uint64_t count_ = 0;
    std::uint64_t burst_count_ = 0;
};

}  // namespace sample

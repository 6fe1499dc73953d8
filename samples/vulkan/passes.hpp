// Records the passes of one frame, each in a GPU zone.
#pragma once

#include <volk.h>

#include <visor/vulkan_overlay.h>

#include "samples/vulkan/frames.hpp"
#include "samples/vulkan/targets.hpp"

namespace sample {

struct Passes {
    const Pipelines& pipelines;
    const std::array<Target, 2>& offscreen;
    const Target& window;
    const Scene& scene;
    VkCommandBuffer commands;
    VkDescriptorSet buffers;
    const Thumbnail& thumbnail;
    VisorVulkanQueue* gpu;
    VisorVulkanOverlay* overlay;

    void record() const;

private:
    void move_sparks() const;
    void draw_glow() const;
    void draw_reflections() const;
    void draw_scene() const;
    void take_thumbnail() const;
    void draw_overlay() const;

    void scene_pass() const;
    void begin_pass(VkRenderPass pass, const Target& target) const;
    void push_constants(Vec2 stride) const;
    void filter(VkPipeline pipeline, const Target& source, const Target& target, Vec2 direction) const;
    void fill_from(VkPipeline pipeline, const Target& source) const;
    void draw_quads(VkPipeline pipeline, std::size_t count) const;
};

}  // namespace sample

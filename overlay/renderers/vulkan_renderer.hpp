// Records Dear ImGui's draw data into a pass that someone else has begun. It never submits or waits.
#pragma once

#include <cstdint>
#include <memory>

#include "overlay/renderers/frames_in_flight.hpp"
#include "overlay/renderers/vulkan_pipeline.hpp"
#include "overlay/renderers/vulkan_textures.hpp"

namespace visor {

// One thread at a time. A failed Vulkan call throws std::runtime_error, with nothing recorded.
// When it is destroyed, none of its draws may be in flight.
class VulkanRenderer {
public:
    // `device` must outlive it.
    VulkanRenderer(const RenderDevice& device, const RenderTarget& target);

    // Earlier draws may be in flight.
    void set_target(const RenderTarget& target);

    // `data` covers the whole attachment, and its coordinates are pixels. Returns whether anything
    // was recorded; only then does the call count towards the target's frames_in_flight.
    // Data with the same `serial` as the last, unless that is 0, is the same and is not copied again.
    bool draw(VkCommandBuffer commands, const ImDrawData& data, std::uint64_t serial = 0);

private:
    using Pipeline = std::shared_ptr<const DeviceObject<VkPipeline>>;

    // All that one draw's commands refer to.
    struct Frame {
        std::uint64_t free_from = 0;
        MappedBuffer geometry;
        std::uint64_t serial = 0;
        Pipeline pipeline;
        TextureCopies<VulkanTexture> textures;
    };

    void mirror(const ImVector<ImTextureData*>& sources);
    void bind(VkCommandBuffer commands, const ImDrawData& data, const Frame& frame) const;
    void draw_lists(VkCommandBuffer commands, const ImDrawData& data) const;

    const RenderDevice& device_;
    RenderTarget target_;
    ShaderLayout layout_;
    Pipeline pipeline_;
    TextureCopies<VulkanTexture> textures_;
    FramesInFlight<Frame> frames_;
};

}  // namespace visor

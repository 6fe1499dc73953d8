// Draws scenes into the window, with GPU zones and Visor's overlay.
#pragma once

#include <memory>
#include <optional>

#include "samples/vulkan/passes.hpp"

namespace sample {

class Renderer {
public:
    Renderer(SDL_Window* window, bool vsync);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    // `size` is the window's, in pixels. Nothing is drawn while the swapchain cannot be used.
    void draw(const Scene& scene, std::uint64_t frame_number, VkExtent2D size);

private:
    void start_gpu_zones();
    void start_overlay();
    bool prepare_targets(VkExtent2D size);
    std::optional<std::uint32_t> acquire(const Frame& frame);
    void record(const Frame& frame, const Target& target, const Scene& scene);
    void submit(const Frame& frame, const Target& target);
    void present(std::uint32_t image, const Target& target);

    bool vsync_;
    Device device_;
    Pipelines pipelines_{device_};
    Frames frames_{device_, pipelines_};
    std::unique_ptr<Targets> targets_;
    VkExtent2D size_{};  // the window's, when the targets were made
    bool stale_ = true;

    VisorVulkan* visor_ = nullptr;
    VisorVulkanQueue* gpu_ = nullptr;
    VisorVulkanOverlay* overlay_ = nullptr;
};

}  // namespace sample

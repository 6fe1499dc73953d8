// A game's frame loop without a window: a ring of images, one pass a frame, and each image read back.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tests/support/desktop/picture.hpp"
#include "tests/support/vulkan/headless_device.hpp"

namespace visor::test {

class OffscreenSwapchain {
public:
    struct Options {
        VkExtent2D extent{64, 64};
        VkFormat format = VK_FORMAT_B8G8R8A8_UNORM;
        std::uint32_t images = 3;  // and frames in flight
        bool dynamic_rendering = false;
        VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
        VkFormat depth_stencil = VK_FORMAT_UNDEFINED;
        VkClearColorValue background{{0.2F, 0.4F, 0.6F, 1}};
        // Submits a frame only when its image is needed again, like the slowest GPU that there can be.
        bool late = false;
    };

    struct Shot {
        VkExtent2D extent;
        const void* texels;  // by rows, in the target's format

        Picture picture() const;  // for B8G8R8A8
    };

    using Record = std::function<void(VkCommandBuffer)>;
    using Check = std::function<void(const Shot&)>;

    OffscreenSwapchain(const HeadlessDevice& gpu, const Options& options);
    ~OffscreenSwapchain();
    OffscreenSwapchain(const OffscreenSwapchain&) = delete;
    OffscreenSwapchain& operator=(const OffscreenSwapchain&) = delete;

    const Options& options() const { return options_; }
    VkRenderPass render_pass() const { return pass_; }

    // Waits for the oldest image, then calls `record` inside its pass. `check` runs when that frame is done.
    void frame(const Record& record, const Check& check = {});
    void finish();

private:
    struct Image {
        VkImage handle{};
        VkImageView view{};
    };

    struct Slot {
        Image color;
        Image depth;
        Image resolved;
        VkFramebuffer framebuffer{};
        VkBuffer readback{};
        void* texels = nullptr;
        VkCommandBuffer commands{};
        VkFence fence{};
        bool in_flight = false;
        Check check;
    };

    void make_pass();
    Image make_image(VkFormat format, VkSampleCountFlagBits samples, VkImageAspectFlags aspects);
    Slot make_slot();
    void begin_pass(const Slot& slot) const;
    void read_back(const Slot& slot) const;
    void submit(const Slot& slot) const;
    void retire(Slot& slot) const;

    const HeadlessDevice& gpu_;
    Options options_;
    VkRenderPass pass_{};
    std::vector<Slot> slots_;
    std::vector<VkDeviceMemory> memory_;
    std::size_t next_ = 0;
};

}  // namespace visor::test

// A Vulkan device with no window, under the validation layer with its synchronisation checks.
// VISOR_TEST_NO_VALIDATION=1 leaves the layer out, for a machine that does not have it.
#pragma once

#include <volk.h>

#include <mutex>
#include <string>
#include <vector>

#include <visor/vulkan.h>

namespace visor::test {

// Vulkan 1.3, with dynamic rendering, synchronization2, timeline semaphores and multiview. It loads
// volk's globals in the test program, so a test calls vkCmdDraw and the rest by name.
// Throws std::runtime_error if the driver or the layer is missing.
class HeadlessDevice {
public:
    struct Options {
        bool calibrated_timestamps = true;
        bool host_query_reset = true;
        std::uint32_t api_version = VK_API_VERSION_1_3;  // below that, it has no feature
    };

    struct Queue {
        VkQueue handle{};
        std::uint32_t family = 0;
    };

    HeadlessDevice() : HeadlessDevice(Options{}) {}
    explicit HeadlessDevice(Options options);
    HeadlessDevice(const HeadlessDevice&) = delete;
    HeadlessDevice& operator=(const HeadlessDevice&) = delete;
    ~HeadlessDevice() { close(); }

    // Inline, so that only its callers need Visor's library.
    VisorVulkanSettings visor_settings() const {
        VisorVulkanSettings settings;
        visor_vulkan_default_settings(&settings, sizeof(settings));
        settings.get_instance_proc_addr = vkGetInstanceProcAddr;
        settings.instance = instance;
        settings.physical_device = physical_device;
        settings.device = device;
        settings.calibrated_timestamps = options_.calibrated_timestamps;
        settings.host_query_reset = options_.host_query_reset;
        return settings;
    }

    // A buffer that has begun recording. It is freed with the device.
    VkCommandBuffer begin_commands(VkCommandBufferUsageFlags usage = 0) const;
    // Ends the buffer, submits it and waits for the queue.
    void run(VkCommandBuffer commands) const;
    // Memory that the caller frees.
    VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) const;

    // The layer's warnings and errors so far.
    std::vector<std::string> messages() const;
    // Destroys the device, after which messages() also names the objects that were leaked.
    void close();

    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkPhysicalDeviceProperties properties{};
    VkDevice device{};
    std::uint32_t family = 0;  // graphics and compute
    VkQueue queue{};
    VkCommandPool command_pool{};  // its buffers can be reset one by one
    std::vector<Queue> queues;     // `queue`, then one of each other compute or transfer family with timestamps

private:
    void create_instance();
    void choose_physical_device();
    void create_device();

    Options options_;
    VkDebugUtilsMessengerEXT messenger_{};
    mutable std::mutex mutex_;
    std::vector<std::string> messages_;
};

// Throws std::runtime_error unless `result` is VK_SUCCESS.
void require_success(VkResult result);

}  // namespace visor::test

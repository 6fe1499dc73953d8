#include "client/vulkan/device.hpp"

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "client/declarations.hpp"

namespace visor {
namespace {

template <typename Member>
Member required(Member member, const char* name) {
    if (member == nullptr) throw std::invalid_argument(fmt::format("VisorVulkanSettings: {} is null", name));
    return member;
}

template <typename Function>
Function core_function(const VulkanDevice& device, const char* name) {
    const auto function = device.instance_function<Function>(name);
    if (function == nullptr) {
        throw std::invalid_argument(fmt::format("VisorVulkanSettings: get_instance_proc_addr has no {}", name));
    }
    return function;
}

// volk fills a table through its global vkGetDeviceProcAddr, so devices take turns to lend it theirs.
void load_table(VulkanDevice& device) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const auto previous = std::exchange(vkGetDeviceProcAddr, device.get_device_proc_addr);
    volkLoadDeviceTable(&device.table, device.handle);
    vkGetDeviceProcAddr = previous;
}

void load_properties(VulkanDevice& device) {
    core_function<PFN_vkGetPhysicalDeviceProperties>(device, "vkGetPhysicalDeviceProperties")(device.physical_device,
                                                                                              &device.properties);
    core_function<PFN_vkGetPhysicalDeviceMemoryProperties>(device, "vkGetPhysicalDeviceMemoryProperties")(
        device.physical_device, &device.memory);
    const auto get_families =
        core_function<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(device, "vkGetPhysicalDeviceQueueFamilyProperties");
    std::uint32_t count = 0;
    get_families(device.physical_device, &count, nullptr);
    device.families.resize(count);
    get_families(device.physical_device, &count, device.families.data());
}

// The encoding is the vendor's. Asking for the driver's own text would need Vulkan 1.1 of the game's instance.
std::string driver_version(const VkPhysicalDeviceProperties& gpu) {
    constexpr std::uint32_t nvidia = 0x10DE;
    const std::uint32_t version = gpu.driverVersion;
    if (gpu.vendorID == nvidia) {
        return fmt::format("{}.{}.{:02}", version >> 22, version >> 14 & 255, version >> 6 & 255);
    }
    return fmt::format("{}.{}.{}", version >> 22, version >> 12 & 1023, version & 4095);
}

void declare_gpu(const VkPhysicalDeviceProperties& gpu) {
    declare_fact("gpu", gpu.deviceName);
    declare_fact("driver",
                 fmt::format("{} (Vulkan {}.{}.{})", driver_version(gpu), VK_API_VERSION_MAJOR(gpu.apiVersion),
                             VK_API_VERSION_MINOR(gpu.apiVersion), VK_API_VERSION_PATCH(gpu.apiVersion)));
}

}  // namespace

VulkanError::VulkanError(const char* call, VkResult code)
    : std::runtime_error(fmt::format("{} failed with VkResult {}", call, static_cast<int>(code))), result(code) {}

void check_vulkan(VkResult result, const char* call) {
    if (result < 0) throw VulkanError(call, result);
}

VkCommandBuffer VulkanDevice::allocate_commands(VkCommandPool pool) const {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool,
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check_vulkan(table.vkAllocateCommandBuffers(handle, &info, &commands), "vkAllocateCommandBuffers");
    if (set_loader_data != nullptr) check_vulkan(set_loader_data(handle, commands), "vkSetDeviceLoaderData");
    return commands;
}

VulkanDevice load_vulkan_device(const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data) {
    VulkanDevice device{.instance = required(settings.instance, "instance"),
                        .physical_device = required(settings.physical_device, "physical_device"),
                        .handle = required(settings.device, "device"),
                        .get_instance_proc_addr = required(settings.get_instance_proc_addr, "get_instance_proc_addr"),
                        .get_device_proc_addr = settings.get_device_proc_addr,
                        .set_loader_data = set_loader_data};
    if (device.get_device_proc_addr == nullptr) {
        device.get_device_proc_addr = core_function<PFN_vkGetDeviceProcAddr>(device, "vkGetDeviceProcAddr");
    }
    load_table(device);
    load_properties(device);
    declare_gpu(device.properties);
    return device;
}

}  // namespace visor

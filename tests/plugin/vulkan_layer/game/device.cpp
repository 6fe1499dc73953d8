#include "tests/plugin/vulkan_layer/game/device.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace game {
namespace {

bool loader_has(std::string_view extension) {
    std::uint32_t count = 0;
    check(vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr));
    std::vector<VkExtensionProperties> all(count);
    check(vkEnumerateInstanceExtensionProperties(nullptr, &count, all.data()));
    return std::ranges::any_of(all, [&](const auto& each) { return each.extensionName == extension; });
}

VkPhysicalDeviceProperties properties_of(VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical, &properties);
    return properties;
}

VkPhysicalDevice choose_gpu(VkInstance instance) {
    std::array<VkPhysicalDevice, 16> all{};
    std::uint32_t count = all.size();
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()));
    if (count == 0) throw std::runtime_error("there is no Vulkan device");
    const auto* const real = std::find_if(all.begin(), all.begin() + count, [](VkPhysicalDevice each) {
        return properties_of(each).deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    });
    return real != all.begin() + count ? *real : all[0];
}

std::vector<std::uint32_t> choose_families(VkPhysicalDevice physical) {
    std::array<VkQueueFamilyProperties, 16> all{};
    std::uint32_t count = all.size();
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, all.data());
    std::vector<std::uint32_t> families;
    for (std::uint32_t family = 0; family < count; ++family) {
        if ((all[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) families.push_back(family);
    }
    return families;
}

}  // namespace

void check(VkResult result) {
    if (result < 0) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

Device::Device(const char* surface_extension, bool no_host_reset) {
    check(volkInitialize());
    has_surfaces = loader_has(surface_extension);
    const std::array extensions{VK_KHR_SURFACE_EXTENSION_NAME, surface_extension};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application,
                                             .enabledExtensionCount = has_surfaces ? 2U : 1U,
                                             .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    volkLoadInstance(instance);
    physical = choose_gpu(instance);
    families = choose_families(physical);
    std::printf("device %s\n", properties_of(physical).deviceName);

    const float priority = 1;
    std::vector<VkDeviceQueueCreateInfo> queue_infos;
    for (const std::uint32_t family : families) {
        queue_infos.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                               .queueFamilyIndex = family,
                               .queueCount = 1,
                               .pQueuePriorities = &priority});
    }
    VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    const VkPhysicalDeviceVulkan13Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .pNext = no_host_reset ? &features12 : nullptr,
                                                    .synchronization2 = VK_TRUE,
                                                    .dynamicRendering = VK_TRUE};
    const char* const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = static_cast<std::uint32_t>(queue_infos.size()),
                                  .pQueueCreateInfos = queue_infos.data(),
                                  .enabledExtensionCount = has_surfaces ? 1U : 0U,
                                  .ppEnabledExtensionNames = &swapchain};
    check(vkCreateDevice(physical, &info, nullptr, &handle));
    for (const std::uint32_t family : families) {
        vkGetDeviceQueue(handle, family, 0, &queues.emplace_back());
    }
}

Device::~Device() {
    vkDestroyDevice(handle, nullptr);
    vkDestroyInstance(instance, nullptr);
}

}  // namespace game

#include "tests/support/vulkan/headless_device.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace visor::test {

void require_success(VkResult result) {
    if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call gave VkResult " + std::to_string(result));
}

HeadlessDevice::HeadlessDevice(Options options) : options_(options) {
    if (volkInitialize() != VK_SUCCESS) throw std::runtime_error("the Vulkan loader is not installed");
    create_instance();
    choose_physical_device();
    create_device();
}

void HeadlessDevice::create_instance() {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = options_.api_version};
    const bool validate = std::getenv("VISOR_TEST_NO_VALIDATION") == nullptr;
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate ? &features : nullptr,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = validate ? 2U : 1U,
                                    .ppEnabledExtensionNames = extensions};
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) throw std::runtime_error("the validation layer is not installed");
    require_success(result);
    volkLoadInstance(instance);
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) -> VkBool32 {
            auto& self = *static_cast<HeadlessDevice*>(user);
            const std::lock_guard lock(self.mutex_);
            self.messages_.emplace_back(data->pMessage);
            return VK_FALSE;
        },
        .pUserData = this};
    require_success(vkCreateDebugUtilsMessengerEXT(instance, &messenger, nullptr, &messenger_));
}

void HeadlessDevice::choose_physical_device() {
    std::uint32_t count = 0;
    require_success(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    if (count == 0) throw std::runtime_error("there is no Vulkan device");
    std::vector<VkPhysicalDevice> candidates(count);
    require_success(vkEnumeratePhysicalDevices(instance, &count, candidates.data()));
    for (VkPhysicalDevice candidate : candidates) {
        physical_device = candidate;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) break;
    }

    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families.data());
    const auto found = std::ranges::find_if(families, [](const VkQueueFamilyProperties& each) {
        return (each.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && (each.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
    });
    if (found == families.end()) throw std::runtime_error("the Vulkan device has no graphics queue");
    family = static_cast<std::uint32_t>(found - families.begin());

    queues.push_back({.family = family});
    constexpr VkQueueFlags plain = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT;
    for (std::uint32_t other = 0; other < count; ++other) {
        if ((families[other].queueFlags & ~plain) == 0 && families[other].timestampValidBits != 0) {
            queues.push_back({.family = other});
        }
    }
}

void HeadlessDevice::create_device() {
    VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                .synchronization2 = VK_TRUE,
                                                .dynamicRendering = VK_TRUE};
    VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                .pNext = &features13,
                                                .hostQueryReset = options_.host_query_reset,
                                                .timelineSemaphore = VK_TRUE};
    const VkPhysicalDeviceVulkan11Features features11{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features12, .multiview = VK_TRUE};
    const float priority = 1;
    std::vector<VkDeviceQueueCreateInfo> queue_infos;
    queue_infos.reserve(queues.size());
    for (const Queue& each : queues) {
        queue_infos.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                               .queueFamilyIndex = each.family,
                               .queueCount = 1,
                               .pQueuePriorities = &priority});
    }
    const char* const extension = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = options_.api_version >= VK_API_VERSION_1_3 ? &features11 : nullptr,
                                  .queueCreateInfoCount = static_cast<std::uint32_t>(queue_infos.size()),
                                  .pQueueCreateInfos = queue_infos.data(),
                                  .enabledExtensionCount = options_.calibrated_timestamps ? 1U : 0U,
                                  .ppEnabledExtensionNames = &extension};
    require_success(vkCreateDevice(physical_device, &info, nullptr, &device));
    for (Queue& each : queues) {
        vkGetDeviceQueue(device, each.family, 0, &each.handle);
    }
    queue = queues.front().handle;
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = family};
    require_success(vkCreateCommandPool(device, &pool, nullptr, &command_pool));
}

VkCommandBuffer HeadlessDevice::begin_commands(VkCommandBufferUsageFlags usage) const {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool, .commandBufferCount = 1};
    VkCommandBuffer commands{};
    require_success(vkAllocateCommandBuffers(device, &info, &commands));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage};
    require_success(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void HeadlessDevice::run(VkCommandBuffer commands) const {
    require_success(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    require_success(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    require_success(vkQueueWaitIdle(queue));
}

VkDeviceMemory HeadlessDevice::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) const {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &types);
    for (std::uint32_t type = 0; type < types.memoryTypeCount; ++type) {
        if ((requirements.memoryTypeBits >> type & 1) == 0) continue;
        if ((types.memoryTypes[type].propertyFlags & flags) != flags) continue;
        const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = requirements.size,
                                        .memoryTypeIndex = type};
        VkDeviceMemory memory{};
        require_success(vkAllocateMemory(device, &info, nullptr, &memory));
        return memory;
    }
    throw std::runtime_error("the Vulkan device has no such memory");
}

std::vector<std::string> HeadlessDevice::messages() const {
    const std::lock_guard lock(mutex_);
    return messages_;
}

void HeadlessDevice::close() {
    if (instance == VK_NULL_HANDLE) return;
    vkDeviceWaitIdle(device);
    vkDestroyCommandPool(device, command_pool, nullptr);
    vkDestroyDevice(device, nullptr);
    if (messenger_ != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(instance, messenger_, nullptr);
    vkDestroyInstance(instance, nullptr);
    instance = VK_NULL_HANDLE;
}

}  // namespace visor::test

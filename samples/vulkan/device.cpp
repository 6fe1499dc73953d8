#include "samples/vulkan/device.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include <SDL3/SDL_vulkan.h>
#include <visor/visor.hpp>

namespace sample {
namespace {

bool has_extension(VkPhysicalDevice physical, std::string_view name) {
    const auto extensions = enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical, nullptr);
    return std::ranges::any_of(extensions, [&](const auto& extension) { return extension.extensionName == name; });
}

int preference(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

Device::Device(SDL_Window* window) {
    VISOR_ZONE("Start Vulkan");
    create_instance(window);
    choose_physical_device();
    create_device();
}

void Device::create_instance(SDL_Window* window) {
    check(volkInitialize(), "load Vulkan");
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "visor-sample",
                                        .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    info.ppEnabledExtensionNames = SDL_Vulkan_GetInstanceExtensions(&info.enabledExtensionCount);
    check(vkCreateInstance(&info, nullptr, &instance), "create a Vulkan instance");
    volkLoadInstance(instance);
    owner_.on_destruction([instance = instance] { vkDestroyInstance(instance, nullptr); });

    if (!SDL_Vulkan_CreateSurface(window, instance, nullptr, &surface)) {
        throw std::runtime_error(std::string("cannot create a surface: ") + SDL_GetError());
    }
    owner_.on_destruction(
        [instance = instance, surface = surface] { vkDestroySurfaceKHR(instance, surface, nullptr); });
}

void Device::choose_physical_device() {
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    int best = 0;
    for (VkPhysicalDevice candidate : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(candidate, &properties);
        if (properties.apiVersion < VK_API_VERSION_1_2) continue;
        const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        for (std::uint32_t index = 0; index < families.size(); ++index) {
            VkBool32 presents = VK_FALSE;
            vkGetPhysicalDeviceSurfaceSupportKHR(candidate, index, surface, &presents);
            if (presents && (families[index].queueFlags & needed) == needed &&
                preference(properties.deviceType) > best) {
                best = preference(properties.deviceType);
                physical = candidate;
                family = index;
            }
        }
    }
    if (physical == VK_NULL_HANDLE) throw std::runtime_error("no Vulkan 1.2 device can present to the window");
}

void Device::create_device() {
    std::vector<const char*> extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    has_calibrated_timestamps = has_extension(physical, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
    if (has_calibrated_timestamps) extensions.push_back(VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
    const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .hostQueryReset = VK_TRUE};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queues,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check(vkCreateDevice(physical, &info, nullptr, &handle_), "create a Vulkan device");
    volkLoadDevice(handle_);
    owner_.on_destruction([handle = handle_] { vkDestroyDevice(handle, nullptr); });
    vkGetDeviceQueue(handle_, family, 0, &queue);
}

VkDeviceMemory Device::allocate(Owner& owner, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                VkMemoryPropertyFlags preferred) const {
    const VkMemoryPropertyFlags properties = required | preferred;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1) == 0) continue;
        if ((memory.memoryTypes[type].propertyFlags & properties) != properties) continue;
        return owner.make(
            handle_, vkAllocateMemory, vkFreeMemory,
            {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type});
    }
    if (preferred != 0) return allocate(owner, needs, required);
    throw std::runtime_error("the device has no memory of the kind needed");
}

Buffer Device::make_buffer(Owner& owner, VkDeviceSize size, VkBufferUsageFlags usage) const {
    VkBuffer buffer = owner.make(handle_, vkCreateBuffer, vkDestroyBuffer,
                                 {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(handle_, buffer, &needs);
    const bool is_read_back = (usage & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0;
    VkDeviceMemory memory =
        allocate(owner, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                 is_read_back ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
    check(vkBindBufferMemory(handle_, buffer, memory, 0), "bind a buffer");
    void* mapped = nullptr;
    check(vkMapMemory(handle_, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    std::memset(mapped, 0, size);
    return {buffer, mapped};
}

VkImage Device::make_image(Owner& owner, VkFormat format, VkExtent2D extent, VkImageUsageFlags usage) const {
    VkImage image = owner.make(handle_, vkCreateImage, vkDestroyImage,
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = format,
                                .extent = {extent.width, extent.height, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = usage});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(handle_, image, &needs);
    check(vkBindImageMemory(handle_, image, allocate(owner, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
          "bind an image");
    return image;
}

// A pool for each set will do for the four that the game has.
VkDescriptorSet Device::allocate_set(Owner& owner, VkDescriptorSetLayout layout, VkDescriptorPoolSize contents) const {
    VkDescriptorPool pool = owner.make(handle_, vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = 1,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &contents});
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(handle_, &info, &set), "allocate a descriptor set");
    return set;
}

}  // namespace sample

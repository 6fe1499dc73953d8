#include "plugin/vulkan_layer/device.hpp"

#include "client/log.hpp"
#include "client/vulkan/layer_access.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/device_additions.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

// Never destroyed, since a game may use Vulkan during exit.
HandleMap<DispatchKey, Device>& devices() {
    static auto* const all = new HandleMap<DispatchKey, Device>;
    return *all;
}

bool has_several_gpus(const VkDeviceCreateInfo& info) {
    const auto* const group =
        find_in_chain<VkDeviceGroupDeviceCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    return group != nullptr && group->physicalDeviceCount > 1;
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
    if (handle == VK_NULL_HANDLE) return;
    std::unique_ptr<Device> device = devices().take(dispatch_key(handle));
    const PFN_vkDestroyDevice destroy = device->next.table.vkDestroyDevice;
    // The game has waited for its own work, but the layer's may come after that.
    device->next.table.vkDeviceWaitIdle(handle);
    device.reset();
    destroy(handle, allocator);
}

void add_queue(Device& device, VkQueue queue, std::uint32_t family, std::uint32_t index) {
    if (queue == VK_NULL_HANDLE || family >= device.next.families.size()) return;
    guarded([&] { device.queues.add(queue, std::make_unique<Queue>(device, queue, family, index)); });
}

VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice handle, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
    Device& device = device_of(handle);
    device.next.table.vkGetDeviceQueue(handle, family, index, queue);
    add_queue(device, *queue, family, index);
}

VKAPI_ATTR void VKAPI_CALL get_queue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
    Device& device = device_of(handle);
    device.next.table.vkGetDeviceQueue2(handle, info, queue);
    add_queue(device, *queue, info->queueFamilyIndex, info->queueIndex);
}

}  // namespace

Device::Device(Instance& owner, const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data,
               bool of_several_gpus)
    : instance(owner),
      next(load_vulkan_device(settings, set_loader_data)),
      functions(next),
      is_group(of_several_gpus),
      timer(is_group ? nullptr : create_layer_vulkan(settings, set_loader_data), visor_vulkan_destroy),
      memory(next),
      painter(next) {
    if (is_group) log_line("a device of several GPUs has no GPU zones");
}

Device& device_of(const void* handle) {
    return *devices().find(dispatch_key(handle));
}

VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* handle) {
    constexpr VkStructureType loader_type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    auto* const link = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, loader_type, VK_LAYER_LINK_INFO);
    auto* const callback = find_loader_info<VkLayerDeviceCreateInfo>(info->pNext, loader_type, VK_LOADER_DATA_CALLBACK);
    if (link == nullptr || callback == nullptr) return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink next = *link->u.pLayerInfo;
    link->u.pLayerInfo = next.pNext;

    Instance& instance = instance_of(physical_device);
    const DeviceAdditions additions(instance, physical_device, *info);
    const auto create =
        reinterpret_cast<PFN_vkCreateDevice>(next.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
    const VkResult result = create(physical_device, &additions.info(), allocator, handle);
    if (result != VK_SUCCESS) return result;

    VisorVulkanSettings settings;
    visor_vulkan_default_settings(&settings, sizeof settings);
    settings.get_instance_proc_addr = next_instance_function;
    settings.get_device_proc_addr = next.pfnNextGetDeviceProcAddr;
    settings.instance = instance.handle;
    settings.physical_device = physical_device;
    settings.device = *handle;
    settings.calibrated_timestamps = additions.calibrated_timestamps();
    settings.host_query_reset = additions.host_query_reset();
    settings.max_zones = max_zones;
    settings.max_views = max_views;
    const bool added = guarded([&] {
        devices().add(
            dispatch_key(*handle),
            std::make_unique<Device>(instance, settings, callback->u.pfnSetDeviceLoaderData, has_several_gpus(*info)));
        return true;
    });
    if (added) return result;
    reinterpret_cast<PFN_vkDestroyDevice>(next.pfnNextGetDeviceProcAddr(*handle, "vkDestroyDevice"))(*handle,
                                                                                                     allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

PFN_vkVoidFunction device_hook(std::string_view name) {
    return find_hook(
        name,
        {{"vkDestroyDevice", destroy_device}, {"vkGetDeviceQueue", get_queue}, {"vkGetDeviceQueue2", get_queue2}});
}

}  // namespace visor::layer

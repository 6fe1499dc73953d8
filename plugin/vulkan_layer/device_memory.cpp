#include "plugin/vulkan_layer/device_memory.hpp"

#include <fmt/core.h>

#include <atomic>
#include <map>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {

struct HeapUse {
    std::string plot;
    VkDeviceSize bytes = 0;
    bool was_used = false;

    void change(VkDeviceSize by) {
        bytes += by;
        was_used = true;
        record();
    }
    // An allocation alone does not start the recording.
    void record() const {
        if (was_used && !is_unused()) record_plot_in_bytes(plot, bytes);
    }
};

namespace {

struct Heaps {
    std::mutex mutex;
    std::map<std::pair<std::string, std::uint32_t>, HeapUse> by_gpu;
    std::string first_gpu;
};

// Never destroyed, since a game may use Vulkan during exit.
Heaps& all_heaps() {
    static auto* const all = new Heaps;
    return *all;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice handle, const VkMemoryAllocateInfo* info,
                                               const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    static constinit VisorSite site = call_site("vkAllocateMemory");
    Device& device = device_of(handle);
    const CallZone zone(site, !is_unused());
    const VkResult result = device.functions.vkAllocateMemory(handle, info, allocator, memory);
    if (result != VK_SUCCESS) return result;
    const std::uint32_t heap = device.next.memory.memoryTypes[info->memoryTypeIndex].heapIndex;
    visor_zone_textf(zone.get(), "%.3f MB of heap %u", static_cast<double>(info->allocationSize) / (1 << 20), heap);
    guarded([&] { device.memory.add(*memory, heap, info->allocationSize); });
    return result;
}

VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    static constinit VisorSite site = call_site("vkFreeMemory");
    Device& device = device_of(handle);
    const CallZone zone(site, !is_unused());
    device.memory.remove(memory);
    device.functions.vkFreeMemory(handle, memory, allocator);
}

}  // namespace

DeviceMemory::DeviceMemory(const VulkanDevice& device) {
    Heaps& all = all_heaps();
    const std::lock_guard lock(all.mutex);
    const std::string gpu = device.properties.deviceName;
    if (all.first_gpu.empty()) all.first_gpu = gpu;
    for (std::uint32_t index = 0; index < device.memory.memoryHeapCount; ++index) {
        HeapUse& heap = *heaps_.emplace_back(&all.by_gpu[{gpu, index}]);
        const bool is_local = (device.memory.memoryHeaps[index].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0;
        heap.plot =
            fmt::format("{} heap {}{}", is_local ? "GPU" : "Host", index, gpu == all.first_gpu ? "" : ", " + gpu);
    }
}

DeviceMemory::~DeviceMemory() {
    while (!allocations_.empty()) {
        remove(allocations_.begin()->first);
    }
}

void DeviceMemory::add(VkDeviceMemory memory, std::uint32_t heap, VkDeviceSize bytes) {
    const std::lock_guard lock(all_heaps().mutex);
    allocations_[memory] = {heaps_.at(heap), bytes};
    heaps_[heap]->change(bytes);
}

void DeviceMemory::remove(VkDeviceMemory memory) noexcept {
    const std::lock_guard lock(all_heaps().mutex);
    if (const auto node = allocations_.extract(memory)) node.mapped().heap->change(-node.mapped().bytes);
}

void repeat_memory_plots() noexcept {
    static constinit std::atomic<std::int64_t> due = 0;
    const std::int64_t now = raw(read_os_time());
    if (now < due.load(std::memory_order_relaxed) || !is_recording()) return;
    due.store(now + 1'000'000'000, std::memory_order_relaxed);
    const std::lock_guard lock(all_heaps().mutex);
    for (const auto& [key, heap] : all_heaps().by_gpu) {
        heap.record();
    }
}

PFN_vkVoidFunction memory_hook(std::string_view name) {
    return find_hook(name, {{"vkAllocateMemory", allocate_memory}, {"vkFreeMemory", free_memory}});
}

}  // namespace visor::layer

#include "plugin/vulkan_layer/command_pools.hpp"

#include <deque>

#include "client/log.hpp"
#include "plugin/vulkan_layer/device.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

using detail::BufferEntry;

struct Buffers {
    std::mutex mutex;
    std::deque<BufferEntry> entries;
    std::vector<BufferEntry*> unused;  // with room for all
    std::unordered_map<VkCommandBuffer, BufferEntry*> by_handle;
};

// Never destroyed, since a game may use Vulkan during exit.
Buffers& all_buffers() {
    static auto* const all = new Buffers;
    return *all;
}

void add_buffer(const BufferOrigin& origin) {
    Buffers& all = all_buffers();
    const std::lock_guard lock(all.mutex);
    if (all.unused.empty()) {
        if (all.unused.capacity() <= all.entries.size()) all.unused.reserve(2 * all.entries.size() + 1);
        all.unused.push_back(&all.entries.emplace_back());
    }
    BufferEntry& entry = *(all.by_handle[origin.handle] = all.unused.back());
    all.unused.pop_back();
    entry.state.emplace(origin);
    entry.handle = origin.handle;
}

void remove_buffer(VkCommandBuffer handle) noexcept {
    Buffers& all = all_buffers();
    const std::lock_guard lock(all.mutex);
    const auto node = all.by_handle.extract(handle);
    if (!node) return;
    BufferEntry& entry = *node.mapped();
    entry.state->origin().device->objects.remove({VK_OBJECT_TYPE_COMMAND_BUFFER, handle});
    entry.handle = VK_NULL_HANDLE;
    entry.state.reset();
    all.unused.push_back(&entry);
}

VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                                           const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
    Device& device = device_of(handle);
    const VkResult result = device.functions.vkCreateCommandPool(handle, info, allocator, pool);
    if (result != VK_SUCCESS) return result;
    const bool added = guarded([&] {
        const bool protects = (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0;
        device.pools.add(*pool, std::make_unique<CommandPool>(info->queueFamilyIndex, protects));
        return true;
    });
    if (added) return result;
    device.functions.vkDestroyCommandPool(handle, *pool, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkCommandPool pool, const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    device.pools.take(pool);
    device.functions.vkDestroyCommandPool(handle, pool, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL reset_pool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags) {
    Device& device = device_of(handle);
    for (const VkCommandBuffer commands : device.pools.find(pool)->buffers) {
        buffer_of(commands).forget();
    }
    return device.functions.vkResetCommandPool(handle, pool, flags);
}

VKAPI_ATTR void VKAPI_CALL free_buffers(VkDevice handle, VkCommandPool pool, std::uint32_t count,
                                        const VkCommandBuffer* buffers) {
    Device& device = device_of(handle);
    CommandPool* const state = device.pools.find(pool);
    for (const VkCommandBuffer commands : std::span(buffers, count)) {
        if (state != nullptr && state->buffers.erase(commands) != 0) remove_buffer(commands);
    }
    device.functions.vkFreeCommandBuffers(handle, pool, count, buffers);
}

VKAPI_ATTR VkResult VKAPI_CALL allocate_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                                VkCommandBuffer* buffers) {
    Device& device = device_of(handle);
    const VkResult result = device.functions.vkAllocateCommandBuffers(handle, info, buffers);
    if (result != VK_SUCCESS) return result;
    const bool added = guarded([&] {
        CommandPool& pool = *device.pools.find(info->commandPool);
        for (const VkCommandBuffer commands : std::span(buffers, info->commandBufferCount)) {
            pool.buffers.insert(commands);
            add_buffer(
                {&device, commands, pool.family, pool.is_protected, info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY});
        }
        return true;
    });
    if (added) return result;
    free_buffers(handle, info->commandPool, info->commandBufferCount, buffers);
    std::fill_n(buffers, info->commandBufferCount, VK_NULL_HANDLE);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
    CommandBuffer& buffer = buffer_of(commands);
    const VkResult result = buffer.next().vkBeginCommandBuffer(commands, info);
    result == VK_SUCCESS ? guarded([&] { buffer.begin(*info); }) : buffer.forget();
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL end_buffer(VkCommandBuffer commands) {
    CommandBuffer& buffer = buffer_of(commands);
    guarded([&] { buffer.end(); });
    return buffer.next().vkEndCommandBuffer(commands);
}

VKAPI_ATTR VkResult VKAPI_CALL reset_buffer(VkCommandBuffer commands, VkCommandBufferResetFlags flags) {
    CommandBuffer& buffer = buffer_of(commands);
    buffer.forget();
    return buffer.next().vkResetCommandBuffer(commands, flags);
}

}  // namespace

CommandPool::~CommandPool() {
    for (const VkCommandBuffer commands : buffers) {
        remove_buffer(commands);
    }
}

CommandBuffer& detail::find_buffer(VkCommandBuffer handle) noexcept {
    Buffers& all = all_buffers();
    const std::lock_guard lock(all.mutex);
    BufferEntry* const entry = all.by_handle.find(handle)->second;
    cached_entry(handle).store(entry, std::memory_order_release);
    return *entry->state;
}

PFN_vkVoidFunction pool_hook(std::string_view name) {
    return find_hook(name, {{"vkAllocateCommandBuffers", allocate_buffers},
                            {"vkBeginCommandBuffer", begin_buffer},
                            {"vkCreateCommandPool", create_pool},
                            {"vkDestroyCommandPool", destroy_pool},
                            {"vkEndCommandBuffer", end_buffer},
                            {"vkFreeCommandBuffers", free_buffers},
                            {"vkResetCommandBuffer", reset_buffer},
                            {"vkResetCommandPool", reset_pool}});
}

}  // namespace visor::layer

// The game's command pools and their buffers, and the way from a buffer's handle to its state that each draw takes.
#pragma once

#include <array>
#include <atomic>
#include <optional>
#include <unordered_set>

#include "plugin/vulkan_layer/command_buffer.hpp"

namespace visor::layer {

// Vulkan has the game use a pool from one thread at a time.
struct CommandPool {
    CommandPool(std::uint32_t of_family, bool protects) : family(of_family), is_protected(protects) {}
    CommandPool(const CommandPool&) = delete;
    CommandPool& operator=(const CommandPool&) = delete;
    ~CommandPool();

    std::uint32_t family;
    bool is_protected;
    std::unordered_set<VkCommandBuffer> buffers;
};

namespace detail {

// Entries are reused and never freed, so a stale one in the cache is safe to look at.
struct BufferEntry {
    std::atomic<VkCommandBuffer> handle{};
    std::optional<CommandBuffer> state;
};

constexpr int buffer_cache_bits = 13;
inline constinit std::array<std::atomic<BufferEntry*>, 1 << buffer_cache_bits> buffer_cache{};

inline std::atomic<BufferEntry*>& cached_entry(VkCommandBuffer handle) {
    return buffer_cache[reinterpret_cast<std::uintptr_t>(handle) * 0x9E37'79B9'7F4A'7C15 >> (64 - buffer_cache_bits)];
}

// Takes a lock.
CommandBuffer& find_buffer(VkCommandBuffer handle) noexcept;

}  // namespace detail

// For any buffer that the game has allocated. The game's own synchronisation orders this after that.
inline CommandBuffer& buffer_of(VkCommandBuffer handle) noexcept {
    detail::BufferEntry* const entry = detail::cached_entry(handle).load(std::memory_order_acquire);
    if (entry != nullptr && entry->handle.load(std::memory_order_relaxed) == handle) [[likely]] {
        return *entry->state;
    }
    return detail::find_buffer(handle);
}

}  // namespace visor::layer

#include "plugin/vulkan_layer/queue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "client/vulkan/handles.hpp"
#include "client/vulkan/layer_access.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/chain.hpp"

namespace visor::layer {
namespace {

// The game's fences cannot be borrowed, and one of our own takes an empty submit. So 16 batches share it.
constexpr std::size_t buffers_per_lot = 32;

constinit VisorSite game_site = call_site("Submit");
constinit VisorSite overlay_site = call_site("Visor overlay");

// What differs between the two kinds of batch.

std::span<const VkCommandBuffer> buffers_of(const VkSubmitInfo& batch) {
    return {batch.pCommandBuffers, batch.commandBufferCount};
}

std::span<const VkCommandBufferSubmitInfo> buffers_of(const VkSubmitInfo2& batch) {
    return {batch.pCommandBufferInfos, batch.commandBufferInfoCount};
}

void set_buffers(VkSubmitInfo& batch, std::span<const VkCommandBuffer> buffers) {
    batch.pCommandBuffers = buffers.data();
    batch.commandBufferCount = static_cast<std::uint32_t>(buffers.size());
}

void set_buffers(VkSubmitInfo2& batch, std::span<const VkCommandBufferSubmitInfo> buffers) {
    batch.pCommandBufferInfos = buffers.data();
    batch.commandBufferInfoCount = static_cast<std::uint32_t>(buffers.size());
}

void append(std::vector<VkCommandBuffer>& buffers, VkCommandBuffer commands) {
    buffers.push_back(commands);
}

void append(std::vector<VkCommandBufferSubmitInfo>& buffers, VkCommandBuffer commands) {
    buffers.push_back({.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands});
}

// A protected batch may hold no query, and device masks must be as many as the buffers.
bool can_have_zone(const VkSubmitInfo& batch) {
    const auto* const protection =
        find_in_chain<VkProtectedSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    return batch.commandBufferCount != 0 && (protection == nullptr || protection->protectedSubmit == VK_FALSE) &&
           find_in_chain<VkDeviceGroupSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) == nullptr;
}

bool can_have_zone(const VkSubmitInfo2& batch) {
    return batch.commandBufferInfoCount != 0 && (batch.flags & VK_SUBMIT_PROTECTED_BIT) == 0;
}

}  // namespace

Queue::Queue(const VulkanDevice& device, VisorVulkan* timer, VkQueue handle, std::uint32_t family, std::uint32_t index)
    : device_(device), timer_(timer), handle_(handle), family_(family), index_(index) {}

std::string Queue::name() const {
    const VkQueueFlags flags = device_.families[family_].queueFlags;
    const char* kind = "Transfer";
    if ((flags & (VK_QUEUE_VIDEO_DECODE_BIT_KHR | VK_QUEUE_VIDEO_ENCODE_BIT_KHR)) != 0) kind = "Video";
    if ((flags & VK_QUEUE_COMPUTE_BIT) != 0) kind = "Compute";
    if (has_graphics()) kind = "Graphics";
    return fmt::format("{} queue {}.{}", kind, family_, index_);
}

bool Queue::is_timed() {
    if (timer_ == nullptr || !is_recording()) return false;
    if (game_times_queue(handle_)) {
        // No submit of ours will collect the zones from before the game took over.
        if (track_ != nullptr) visor_vulkan_collect(timer_);
        return false;
    }
    if (track_ == nullptr) track_ = visor_vulkan_queue(timer_, handle_, family_, name().c_str());
    if (track_ == nullptr) timer_ = nullptr;
    return track_ != nullptr;
}

Queue::Bracket Queue::record_bracket(VisorSite& site) {
    if (!lot_is_open_) {
        if (lots_.empty() || lots_.front().in_flight()) {
            lots_.emplace_back(device_, family_);
        } else {
            for (const VkCommandBuffer commands : lots_.front().used()) {
                visor_vulkan_discard(track_, commands);
            }
            lots_.front().reset();
            lots_.splice(lots_.end(), lots_, lots_.begin());
        }
        lot_is_open_ = true;
    }
    FencedCommands& lot = lots_.back();
    const VkCommandBuffer before = lot.begin();
    const VisorGpuZone zone = visor_vulkan_zone_begin(track_, before, &site);
    lot.end(before);
    const VkCommandBuffer after = lot.begin();
    visor_vulkan_zone_end(track_, after, zone);
    lot.end(after);
    return {before, after};
}

template <typename Batch>
std::span<const Batch> Queue::bracket_all(std::span<const Batch> batches, Work work) {
    auto& [changed, buffers] = arguments_for(batches.data());
    changed.assign(batches.begin(), batches.end());
    std::size_t most_buffers = 0;
    for (const Batch& batch : batches) {
        most_buffers += buffers_of(batch).size() + 2;
    }
    brackets_.clear();
    buffers.clear();
    buffers.reserve(most_buffers);  // the batches point into it

    for (Batch& batch : changed) {
        if (!can_have_zone(batch)) continue;
        const std::size_t first = buffers.size();
        const Bracket bracket = record_bracket(work == Work::game ? game_site : overlay_site);
        brackets_.insert(brackets_.end(), {bracket.before, bracket.after});
        append(buffers, bracket.before);
        std::ranges::copy(buffers_of(batch), std::back_inserter(buffers));
        append(buffers, bracket.after);
        set_buffers(batch, std::span(buffers).subspan(first));
    }
    timer_->timer.submit(track_->number, brackets_, current_track());
    return changed;
}

void Queue::close_full_lot() {
    if (!lot_is_open_ || lots_.back().used().size() < buffers_per_lot) return;
    lots_.back().close([&](VkFence fence) { return device_.table.vkQueueSubmit(handle_, 0, nullptr, fence); });
    lot_is_open_ = false;
}

void Queue::give_up(const std::exception& error) noexcept {
    timer_ = nullptr;
    guarded([&] { log_line(fmt::format("\"{}\" has no more GPU zones: {}", name(), error.what())); });
}

template <typename Batch, typename Submit>
VkResult Queue::submit(Submit next, std::span<const Batch> batches, VkFence fence, Work work) noexcept {
    try {
        if (is_timed()) batches = bracket_all(batches, work);
    } catch (const std::exception& error) {
        give_up(error);
    }
    const VkResult result = next(handle_, static_cast<std::uint32_t>(batches.size()), batches.data(), fence);
    try {
        if (result == VK_SUCCESS && timer_ != nullptr) close_full_lot();
    } catch (const std::exception& error) {
        give_up(error);
    }
    return result;
}

template VkResult Queue::submit(PFN_vkQueueSubmit, std::span<const VkSubmitInfo>, VkFence, Work) noexcept;
template VkResult Queue::submit(PFN_vkQueueSubmit2, std::span<const VkSubmitInfo2>, VkFence, Work) noexcept;

}  // namespace visor::layer

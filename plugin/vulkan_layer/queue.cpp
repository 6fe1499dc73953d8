#include "plugin/vulkan_layer/queue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "client/vulkan/handles.hpp"
#include "client/vulkan/layer_access.hpp"
#include "plugin/vulkan_layer/batches.hpp"
#include "plugin/vulkan_layer/call_zone.hpp"
#include "plugin/vulkan_layer/device.hpp"

namespace visor::layer {
namespace {

// The game's fences cannot be borrowed, and one of our own takes an empty submit. So 16 batches share it.
constexpr std::size_t buffers_per_lot = 32;
// Some games submit a hundred times in a frame.
constexpr std::int64_t collect_interval_ns = 1'000'000;

constinit VisorSite game_site = call_site("Submit");
constinit VisorSite overlay_site = call_site("Visor overlay");

}  // namespace

Queue::Queue(Device& owner, VkQueue handle, std::uint32_t family, std::uint32_t index)
    : device_(owner.next),
      objects_(owner.objects),
      timer_(owner.timer.get()),
      handle_(handle),
      family_(family),
      index_(index) {}

std::string Queue::name() const {
    if (std::string given = objects_.name_of({VK_OBJECT_TYPE_QUEUE, handle_}); !given.empty()) return given;
    const VkQueueFlags flags = device_.families[family_].queueFlags;
    const char* kind = "Transfer";
    if ((flags & (VK_QUEUE_VIDEO_DECODE_BIT_KHR | VK_QUEUE_VIDEO_ENCODE_BIT_KHR)) != 0) kind = "Video";
    if ((flags & VK_QUEUE_COMPUTE_BIT) != 0) kind = "Compute";
    if (has_graphics()) kind = "Graphics";
    return fmt::format("{} queue {}.{}", kind, family_, index_);
}

bool Queue::has_track() {
    if (track_ == nullptr) track_ = visor_vulkan_queue(timer_, handle_, family_, name().c_str());
    if (track_ == nullptr) timer_ = nullptr;
    return track_ != nullptr;
}

VkCommandBuffer Queue::record_stamp(const gpu::Query& query) {
    if (!lot_is_open_) {
        if (lots_.empty() || lots_.front().in_flight()) {
            lots_.emplace_back(device_, family_);
        } else {
            lots_.front().reset();
            lots_.splice(lots_.end(), lots_, lots_.begin());
        }
        lot_is_open_ = true;
    }
    const VkCommandBuffer commands = lots_.back().begin();
    timer_->queries.write(commands, query.slot());
    lots_.back().end(commands);
    return commands;
}

// With a site, the batch gets a zone of its own, and its buffers are put in `buffers`.
template <typename Batch, typename Buffer>
void Queue::list_batch(Batch& batch, std::vector<Buffer>& buffers, VisorSite* site, Work work, gpu::QueryList& list) {
    std::shared_ptr<gpu::RecordedZone> zone;
    if (site != nullptr && can_have_zone(batch)) {
        zone = timer_->timer.book().take(gpu::mark_zone(site), 0);
        if (!zone) ++list.untimed;
    }
    visit_semaphores(batch, [&](VkSemaphore semaphore, std::uint64_t value, bool signals) {
        const std::optional<SemaphoreUse> use = objects_.use_semaphore(semaphore, value, signals);
        if (use && zone) zone->semaphores.push_back(*use);
    });
    const std::size_t first = buffers.size();
    if (zone) append(buffers, record_stamp(list.queries.emplace_back(gpu::Query{zone})));
    for (const Buffer& buffer : buffers_of(batch)) {
        if (zone) buffers.push_back(buffer);
        if (work == Work::game) list.append(buffer_of(handle_of(buffer)).queries());
    }
    if (!zone) return;
    append(buffers, record_stamp(list.queries.emplace_back(gpu::Query{zone, true})));
    set_buffers(batch, std::span(buffers).subspan(first));
}

// The game's buffers keep their timestamps when the recording stops or the game takes over, and those need their
// resets.
template <typename Batch>
std::span<const Batch> Queue::time_all(std::span<const Batch> batches, Work work) {
    const bool has_zones = is_recording() && !game_times_queue(handle_) && has_track() && timer_->queries.prepare();
    if (timer_ == nullptr) return batches;
    auto& [changed, buffers] = arguments_for(batches.data());
    changed.assign(batches.begin(), batches.end());
    std::size_t most_buffers = 0;
    for (const Batch& batch : batches) {
        most_buffers += buffers_of(batch).size() + 2;
    }
    buffers.clear();
    buffers.reserve(most_buffers);  // the batches point into it

    // Not between the game's last submit and its present, where some drivers would wait for that work.
    if (work == Work::game) timer_->timer.collect_after(collect_interval_ns);
    gpu::QueryList list;
    for (Batch& batch : changed) {
        list_batch(batch, buffers, !has_zones ? nullptr : work == Work::game ? &game_site : &overlay_site, work, list);
    }
    if ((track_ != nullptr || !list.queries.empty()) && has_track()) {
        timer_->timer.submit(track_->number, std::move(list), current_track());
    }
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
        if (timer_ != nullptr) batches = time_all(batches, work);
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

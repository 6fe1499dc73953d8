#include "client/vulkan/queries.hpp"

namespace visor {
namespace {

// A driver gives only the name that goes with the version or extension that the game enabled.
template <typename Function>
Function enabled_function(const VulkanDevice& device, const char* name, const char* other_name) {
    const auto function = device.device_function<Function>(name);
    return function != nullptr ? function : device.device_function<Function>(other_name);
}

}  // namespace

VulkanQueries::VulkanQueries(const VulkanDevice& device, const VisorVulkanSettings& settings)
    : device_(device), slots_(settings.max_zones * 2), views_(settings.max_views) {
    if (settings.host_query_reset) {
        host_reset_ = enabled_function<PFN_vkResetQueryPool>(device, "vkResetQueryPoolEXT", "vkResetQueryPool");
    }
    if (settings.calibrated_timestamps) {
        get_timestamps_ = enabled_function<PFN_vkGetCalibratedTimestampsEXT>(device, "vkGetCalibratedTimestampsEXT",
                                                                             "vkGetCalibratedTimestampsKHR");
    }
}

VulkanQueries::~VulkanQueries() {
    queues_.clear();
    if (pool_ != VK_NULL_HANDLE) device_.table.vkDestroyQueryPool(device_.handle, pool_, nullptr);
}

bool VulkanQueries::prepare() {
    if (prepared_.load(std::memory_order_acquire)) return pool_ != VK_NULL_HANDLE;
    const std::lock_guard lock(mutex_);
    if (!prepared_.load(std::memory_order_relaxed)) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = slots_ * views_};
        VkQueryPool pool{};
        const VkResult result = device_.table.vkCreateQueryPool(device_.handle, &info, nullptr, &pool);
        if (result == VK_SUCCESS) pool_ = pool;
        if (result == VK_SUCCESS && resets_on_host()) host_reset_(device_.handle, pool, 0, info.queryCount);
        prepared_.store(true, std::memory_order_release);
        check_vulkan(result, "no GPU zones: vkCreateQueryPool");
    }
    return pool_ != VK_NULL_HANDLE;
}

// Both ends are stamped when the work before them is complete. Stamping a beginning at the top of
// the pipe would charge the zone for the tail of its predecessor.
void VulkanQueries::write(VkCommandBuffer commands, std::uint32_t slot) const {
    device_.table.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, slot * views_);
}

void VulkanQueries::reset_and_write(VkCommandBuffer commands, std::uint32_t slot) const {
    device_.table.vkCmdResetQueryPool(commands, pool_, slot * views_, 1);
    write(commands, slot);
}

void VulkanQueries::set_queue(std::uint32_t number, VkQueue queue, std::uint32_t family) {
    const std::lock_guard lock(mutex_);
    if (number >= queues_.size()) queues_.resize(number + 1);
    queues_[number] = std::make_unique<ResetQueue>(device_, queue, family);
}

ResetQueue& VulkanQueries::reset_queue(std::uint32_t number) {
    const std::lock_guard lock(mutex_);
    return *queues_[number];
}

std::uint64_t VulkanQueries::reset(std::uint32_t queue, std::span<const gpu::SlotRange> slots, bool in_flight) {
    if (host_reset_ == nullptr || in_flight) return reset_queue(queue).submit(pool_, slots, views_);
    for (const gpu::SlotRange range : slots) {
        host_reset_(device_.handle, pool_, range.first * views_, range.count * views_);
    }
    return 0;
}

bool VulkanQueries::has_reset(std::uint32_t queue, std::uint64_t ticket) {
    return reset_queue(queue).has_run(ticket);
}

void VulkanQueries::read(std::uint32_t /*queue*/, std::uint32_t first,
                         std::span<std::optional<std::uint64_t>> timestamps) {
    results_.assign(timestamps.size() * views_, {});
    check_vulkan(device_.table.vkGetQueryPoolResults(device_.handle, pool_, first * views_,
                                                     static_cast<std::uint32_t>(results_.size()),
                                                     results_.size() * sizeof(Result), results_.data(), sizeof(Result),
                                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
                 "vkGetQueryPoolResults");
    for (std::size_t i = 0; i < timestamps.size(); ++i) {
        const Result& result = results_[i * views_];
        if (result.available != 0) timestamps[i] = result.timestamp;
    }
}

// Only the device's clock is asked for. The timer reads its own on either side, which holds
// whichever of the host's clocks the driver knows.
std::optional<std::uint64_t> VulkanQueries::read_clock(std::uint32_t /*queue*/) {
    if (get_timestamps_ == nullptr) return std::nullopt;
    const VkCalibratedTimestampInfoEXT info{.sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
                                            .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT};
    std::uint64_t timestamp = 0;
    std::uint64_t deviation = 0;
    if (get_timestamps_(device_.handle, 1, &info, &timestamp, &deviation) != VK_SUCCESS) return std::nullopt;
    return timestamp;
}

}  // namespace visor

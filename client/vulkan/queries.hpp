// The timer's slots as Vulkan queries. A timestamp in a multiview pass takes a query for each
// view, so a slot is max_views queries long, and its first holds the time.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "client/gpu/query_driver.hpp"
#include "client/vulkan/device.hpp"
#include "client/vulkan/reset_queue.hpp"

namespace visor {

class VulkanQueries final : public gpu::QueryDriver {
public:
    VulkanQueries(const VulkanDevice& device, const VisorVulkanSettings& settings);
    VulkanQueries(const VulkanQueries&) = delete;
    VulkanQueries& operator=(const VulkanQueries&) = delete;
    ~VulkanQueries() override;

    // These may be called from any thread.

    // Makes the pool at the first call, so that a dormant game has none. Returns whether there is
    // one; the call that fails to make it throws VulkanError.
    bool prepare();
    void write(VkCommandBuffer commands, std::uint32_t slot) const;
    // Outside any pass, for a buffer that can run again before the timer has had a turn to reset it.
    void reset_and_write(VkCommandBuffer commands, std::uint32_t slot) const;
    void set_queue(std::uint32_t number, VkQueue queue, std::uint32_t family);

    bool resets_on_host() const { return host_reset_ != nullptr; }

    std::uint64_t reset(std::uint32_t queue, std::span<const gpu::SlotRange> slots, bool in_flight) override;
    bool has_reset(std::uint32_t queue, std::uint64_t ticket) override;
    void read(std::uint32_t queue, std::uint32_t first, std::span<std::optional<std::uint64_t>> timestamps) override;
    bool reads_any_slot() const override { return resets_on_host(); }
    std::optional<std::uint64_t> read_clock(std::uint32_t queue) override;

private:
    struct Result {
        std::uint64_t timestamp;
        std::uint64_t available;
    };

    ResetQueue& reset_queue(std::uint32_t number);

    const VulkanDevice& device_;
    std::uint32_t slots_;
    std::uint32_t views_;
    PFN_vkResetQueryPool host_reset_{};
    PFN_vkGetCalibratedTimestampsEXT get_timestamps_{};
    std::vector<Result> results_;

    std::mutex mutex_;                    // for making the pool, and for the list of queues
    std::atomic<bool> prepared_ = false;  // released once pool_ has its last value
    VkQueryPool pool_{};
    std::vector<std::unique_ptr<ResetQueue>> queues_;
};

}  // namespace visor

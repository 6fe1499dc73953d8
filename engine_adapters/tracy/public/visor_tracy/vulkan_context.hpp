// The context behind Tracy's Vulkan macros. Not for direct use.
#pragma once

#include "gpu_queries.hpp"

namespace tracy {
namespace detail {

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define VISOR_TRACY_VK_FUNCTIONS(EACH)                                                                     \
    EACH(vkBeginCommandBuffer) EACH(vkCmdResetQueryPool) EACH(vkCmdWriteTimestamp) EACH(vkCreateQueryPool) \
    EACH(vkDestroyQueryPool) EACH(vkEndCommandBuffer) EACH(vkGetQueryPoolResults) EACH(vkQueueSubmit)      \
    EACH(vkQueueWaitIdle)
// clang-format on

struct VkFunctions {
#define VISOR_TRACY_MEMBER(name) PFN_##name name;
    VISOR_TRACY_VK_FUNCTIONS(VISOR_TRACY_MEMBER)
    PFN_vkGetPhysicalDeviceProperties get_properties;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families;
    PFN_vkGetCalibratedTimestampsEXT read_clock;  // null unless the game has it
    PFN_vkResetQueryPoolEXT host_reset;           // likewise
};

#ifdef TRACY_VK_USE_SYMBOL_TABLE

inline VkFunctions vk_functions(VkInstance instance, VkDevice device, PFN_vkGetInstanceProcAddr of_instance,
                                PFN_vkGetDeviceProcAddr of_device, bool calibrated, bool on_host) {
    const auto either = [&](bool wanted, const char* name, const char* other_name) -> PFN_vkVoidFunction {
        if (!wanted) return nullptr;
        const PFN_vkVoidFunction found = of_device(device, name);
        return found != nullptr ? found : of_device(device, other_name);
    };
#define VISOR_TRACY_LOOK_UP(name) reinterpret_cast<PFN_##name>(of_device(device, #name)),
    return {VISOR_TRACY_VK_FUNCTIONS(VISOR_TRACY_LOOK_UP) reinterpret_cast<PFN_vkGetPhysicalDeviceProperties>(
                of_instance(instance, "vkGetPhysicalDeviceProperties")),
            reinterpret_cast<PFN_vkGetPhysicalDeviceQueueFamilyProperties>(
                of_instance(instance, "vkGetPhysicalDeviceQueueFamilyProperties")),
            reinterpret_cast<PFN_vkGetCalibratedTimestampsEXT>(
                either(calibrated, "vkGetCalibratedTimestampsEXT", "vkGetCalibratedTimestampsKHR")),
            reinterpret_cast<PFN_vkResetQueryPoolEXT>(either(on_host, "vkResetQueryPoolEXT", "vkResetQueryPool"))};
}

#else

// The list of time domains is not needed, since only the device's is asked for.
inline VkFunctions vk_functions(PFN_vkResetQueryPoolEXT host_reset,
                                PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsEXT /*domains*/,
                                PFN_vkGetCalibratedTimestampsEXT read_clock) {
#define VISOR_TRACY_BY_NAME(name) name,
    return {VISOR_TRACY_VK_FUNCTIONS(VISOR_TRACY_BY_NAME) vkGetPhysicalDeviceProperties,
            vkGetPhysicalDeviceQueueFamilyProperties, read_clock, host_reset};
}

#endif
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace detail

class VkCtx {
public:
    // With a queue, it uses `commands` and waits for the queue, to reset its queries and to read the GPU's clock.
    VkCtx(const detail::VkFunctions& functions, VkPhysicalDevice physical_device, VkDevice device, VkQueue queue,
          VkCommandBuffer commands)
        : queries("Vulkan", period_of(functions, physical_device), valid_bits_of(functions, physical_device)),
          vk_(functions),
          device_(device) {
        VkQueryPoolCreateInfo info{};
        info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
        info.queryType = VK_QUERY_TYPE_TIMESTAMP;
        info.queryCount = detail::GpuQueries::capacity * per_zone;
        if (vk_.vkCreateQueryPool(device, &info, nullptr, &pool_) != VK_SUCCESS) {
            pool_ = VK_NULL_HANDLE;
        } else if (queue == VK_NULL_HANDLE) {
            vk_.host_reset(device, pool_, 0, info.queryCount);
        } else {
            run(queue, commands, [&] { vk_.vkCmdResetQueryPool(commands, pool_, 0, info.queryCount); });
            if (vk_.read_clock == nullptr) probe_clock(queue, commands);
        }
    }
    VkCtx(const VkCtx&) = delete;
    VkCtx& operator=(const VkCtx&) = delete;
    ~VkCtx() {
        take_results();
        vk_.vkDestroyQueryPool(device_, pool_, nullptr);
    }

    void Name(const char* name, size_t size) { queries.track.set_name(name, size); }

    // `commands` is outside a render pass, or null for a context that resets its queries on the host.
    void Collect(VkCommandBuffer commands) {
        const std::lock_guard<std::mutex> lock(collecting_);
        const std::vector<uint32_t> done = take_results();
        const int64_t now = visor_gpu_mark().time;
        // A zone is free once its reset has run. One that has not by now was never submitted.
        const auto is_free = [&](Resetting& each) {
            if (results_[each.zone * per_zone].available == 0 &&
                results_[each.zone * per_zone + views].available == 0) {
                queries.give_back(each.zone);
                return true;
            }
            if (now - each.since > 1'000'000'000) each = {each.zone, now}, reset(commands, each.zone);
            return false;
        };
        resetting_.erase(std::remove_if(resetting_.begin(), resetting_.end(), is_free), resetting_.end());
        for (const uint32_t zone : done) {
            reset(commands, zone);
            resetting_.push_back({zone, now});
        }
    }

    void write(VkCommandBuffer commands, uint32_t query) const {
        if (pool_ != VK_NULL_HANDLE)
            vk_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, query * views);
    }

    detail::GpuQueries queries;

private:
    // In a multiview pass, a timestamp takes a query for each view.
    static constexpr uint32_t views = 2;
    static constexpr uint32_t per_zone = 2 * views;

    struct Result {
        uint64_t timestamp;
        uint64_t available;
    };

    struct Resetting {
        uint32_t zone;
        int64_t since;
    };

    static double period_of(const detail::VkFunctions& vk, VkPhysicalDevice physical_device) {
        VkPhysicalDeviceProperties properties{};
        vk.get_properties(physical_device, &properties);
        return properties.limits.timestampPeriod;
    }

    // The queue's family is not given, and too few bits do no harm.
    static uint32_t valid_bits_of(const detail::VkFunctions& vk, VkPhysicalDevice physical_device) {
        uint32_t count = 32;
        std::vector<VkQueueFamilyProperties> families(count);
        vk.get_families(physical_device, &count, families.data());
        uint32_t bits = 64;
        for (const VkQueueFamilyProperties& family : families) {
            if (family.timestampValidBits != 0) bits = (std::min)(bits, family.timestampValidBits);
        }
        return bits;
    }

    // Returns the time just before the submit.
    template <typename Record>
    VisorGpuMark run(VkQueue queue, VkCommandBuffer commands, Record record) const {
        VkCommandBufferBeginInfo begin{};
        begin.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO;
        vk_.vkBeginCommandBuffer(commands, &begin);
        record();
        vk_.vkEndCommandBuffer(commands);
        VkSubmitInfo submit{};
        submit.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
        submit.commandBufferCount = 1;
        submit.pCommandBuffers = &commands;
        const VisorGpuMark before = visor_gpu_mark();
        vk_.vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
        vk_.vkQueueWaitIdle(queue);
        return before;
    }

    void probe_clock(VkQueue queue, VkCommandBuffer commands) {
        const VisorGpuMark before = run(queue, commands, [&] { write(commands, 0); });
        if (read(1) && results_[0].available != 0) queries.track.calibrate(before, results_[0].timestamp);
        run(queue, commands, [&] { vk_.vkCmdResetQueryPool(commands, pool_, 0, 1); });
    }

    bool read(uint32_t zones) {
        results_.assign(size_t{zones} * per_zone, Result{});
        return zones > 0 && pool_ != VK_NULL_HANDLE &&
               vk_.vkGetQueryPoolResults(device_, pool_, 0, zones * per_zone, results_.size() * sizeof(Result),
                                         results_.data(), sizeof(Result),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) >= 0;
    }

    std::vector<uint32_t> take_results() {
        if (vk_.read_clock != nullptr && queries.wants_calibration()) {
            const VkCalibratedTimestampInfoEXT info{VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, nullptr,
                                                    VK_TIME_DOMAIN_DEVICE_EXT};
            uint64_t timestamp = 0;
            uint64_t deviation = 0;
            const VisorGpuMark before = visor_gpu_mark();
            if (vk_.read_clock(device_, 1, &info, &timestamp, &deviation) == VK_SUCCESS)
                queries.track.calibrate(before, timestamp);
        }
        read(queries.extent());
        return queries.collect([&](uint32_t zone) -> std::optional<detail::GpuQueries::Times> {
            const size_t first = size_t{zone} * per_zone;
            if (first >= results_.size() || results_[first].available == 0 || results_[first + views].available == 0)
                return std::nullopt;
            return {{results_[first].timestamp, results_[first + views].timestamp}};
        });
    }

    void reset(VkCommandBuffer commands, uint32_t zone) const {
        if (pool_ == VK_NULL_HANDLE) return;
        if (commands != VK_NULL_HANDLE) {
            vk_.vkCmdResetQueryPool(commands, pool_, zone * per_zone, per_zone);
        } else if (vk_.host_reset != nullptr) {
            vk_.host_reset(device_, pool_, zone * per_zone, per_zone);
        }
    }

    detail::VkFunctions vk_;
    VkDevice device_;
    VkQueryPool pool_ = VK_NULL_HANDLE;
    std::mutex collecting_;
    std::vector<Result> results_;
    std::vector<Resetting> resetting_;
};

using VkCtxScope = detail::GpuScope<VkCtx, VkCommandBuffer>;

}  // namespace tracy

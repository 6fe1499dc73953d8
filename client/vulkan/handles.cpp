#include "client/vulkan/handles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/vulkan/layer_access.hpp"

using namespace visor;

namespace {

struct GameQueues {
    std::mutex mutex;
    std::vector<const VisorVulkanQueue*> queues;
};

// Never destroyed, since a game may destroy its device during exit.
GameQueues& game_queues() {
    static auto* const queues = new GameQueues;
    return *queues;
}

void check_range(std::uint32_t value, std::uint32_t most, const char* name) {
    if (value < 1 || value > most) {
        throw std::invalid_argument(fmt::format("VisorVulkanSettings: {} is {}, not 1 to {}", name, value, most));
    }
}

const VisorVulkanSettings& checked(const VisorVulkanSettings& settings) {
    check_range(settings.max_zones, gpu::most_zones, "max_zones");
    check_range(settings.max_views, 32, "max_views");
    return settings;
}

template <typename Function>
Function label_function(const VulkanDevice& device, const VisorVulkanSettings& settings, const char* name) {
    if (!settings.debug_labels) return nullptr;
    if (const auto function = device.instance_function<Function>(name)) return function;
    throw std::invalid_argument("VisorVulkanSettings: debug_labels needs an instance with VK_EXT_debug_utils");
}

}  // namespace

VisorVulkan::VisorVulkan(const VisorVulkanSettings& settings, PFN_vkSetDeviceLoaderData set_loader_data,
                         gpu::Sink& sink)
    : device(load_vulkan_device(checked(settings), set_loader_data)),
      begin_label(label_function<PFN_vkCmdBeginDebugUtilsLabelEXT>(device, settings, "vkCmdBeginDebugUtilsLabelEXT")),
      end_label(label_function<PFN_vkCmdEndDebugUtilsLabelEXT>(device, settings, "vkCmdEndDebugUtilsLabelEXT")),
      queries(device, settings),
      timer(sink, queries, settings.max_zones) {}

const char* VisorVulkan::obstacle(std::uint32_t family) const {
    if (family >= device.families.size()) return "the device has no such family";
    const VkQueueFamilyProperties& properties = device.families[family];
    if (properties.timestampValidBits == 0) return "its family has no timestamps";
    if (!ResetQueue::supports(properties) && !queries.resets_on_host()) return "its family needs host_query_reset";
    return nullptr;
}

VisorVulkan::~VisorVulkan() {
    guarded([&] { timer.finish(); });
    GameQueues& game = game_queues();
    const std::lock_guard lock(game.mutex);
    std::erase_if(game.queues, [&](const VisorVulkanQueue* queue) { return &queue->vulkan == this; });
}

VisorVulkanQueue& VisorVulkan::add_queue(VkQueue queue, std::uint32_t family, std::string_view name) {
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(queues_, queue, &VisorVulkanQueue::handle);
    if (known != queues_.end()) return *known;
    if (const char* const cause = queue == VK_NULL_HANDLE ? "its VkQueue is null" : obstacle(family)) {
        throw std::runtime_error(
            fmt::format("the queue \"{}\" of family {} has no GPU zones: {}", printable(name), family, cause));
    }

    const bool is_layers = device.set_loader_data != nullptr;
    const std::uint32_t number = timer.add_queue({.name = std::string(name),
                                                  .api = "Vulkan",
                                                  .period_ns = device.properties.limits.timestampPeriod,
                                                  .valid_bits = device.families[family].timestampValidBits,
                                                  .is_complete = is_layers});
    queries.set_queue(number, queue, family);
    VisorVulkanQueue& added = queues_.emplace_back(VisorVulkanQueue{*this, queue, family, number});
    if (!is_layers) {
        GameQueues& game = game_queues();
        const std::lock_guard game_lock(game.mutex);
        game.queues.push_back(&added);
    }
    return added;
}

const VulkanDevice& visor::vulkan_device(const VisorVulkan& vulkan) {
    return vulkan.device;
}

bool visor::game_times_queue(VkQueue queue) noexcept {
    if (threads_are_gone()) return false;
    GameQueues& game = game_queues();
    const std::lock_guard lock(game.mutex);
    return std::ranges::any_of(game.queues, [&](const VisorVulkanQueue* each) { return each->handle == queue; });
}

bool visor::game_times_family(VkDevice device, std::uint32_t family) noexcept {
    if (threads_are_gone()) return false;
    GameQueues& game = game_queues();
    const std::lock_guard lock(game.mutex);
    return std::ranges::any_of(game.queues, [&](const VisorVulkanQueue* each) {
        return each->vulkan.device.handle == device && each->family == family;
    });
}

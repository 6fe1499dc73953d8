// GPU zones on a real driver, under the validation layer, from the public macros to a capture.

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/vulkan/headless_device.hpp"

#include <visor/vulkan.hpp>

#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/zones.hpp"
#include "worker/recording.hpp"

namespace visor::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr TimeRange always{0, max_time};

std::string labels;

PFN_vkVoidFunction spying_instance_proc_addr(VkInstance instance, const char* name) {
    const PFN_vkCmdBeginDebugUtilsLabelEXT begin = [](VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
        labels += std::string(label->pLabelName) + (label->color[0] == 1 && label->color[2] == 0 ? " in orange(" : "(");
        vkCmdBeginDebugUtilsLabelEXT(commands, label);
    };
    const PFN_vkCmdEndDebugUtilsLabelEXT end = [](VkCommandBuffer commands) {
        labels += ")";
        vkCmdEndDebugUtilsLabelEXT(commands);
    };
    if (name == std::string_view("vkCmdBeginDebugUtilsLabelEXT")) return reinterpret_cast<PFN_vkVoidFunction>(begin);
    if (name == std::string_view("vkCmdEndDebugUtilsLabelEXT")) return reinterpret_cast<PFN_vkVoidFunction>(end);
    return vkGetInstanceProcAddr(instance, name);
}

class VulkanZones : public testing::TestWithParam<std::tuple<bool, bool>> {
protected:
    void start(std::uint32_t max_zones = 4096, bool debug_labels = false) {
        RecordingOptions options;
        options.output = folder / "run.visor";
        recording.emplace(options, [](const std::string& text, bool) { ADD_FAILURE() << text; });
        VISOR_THREAD_NAME("render");
        VisorVulkanSettings settings = gpu.visor_settings();
        settings.max_zones = max_zones;
        settings.debug_labels = debug_labels;
        settings.get_instance_proc_addr = spying_instance_proc_addr;
        vulkan = VISOR_VULKAN_CREATE(&settings);
        queue = VISOR_VULKAN_QUEUE(vulkan, gpu.queue, gpu.family, "Graphics");

        const VkBufferCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 16 << 20, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        require_success(vkCreateBuffer(gpu.device, &info, nullptr, &buffer));
        VkMemoryRequirements requirements;
        vkGetBufferMemoryRequirements(gpu.device, buffer, &requirements);
        memory = gpu.allocate(requirements, 0);
        require_success(vkBindBufferMemory(gpu.device, buffer, memory, 0));
    }

    void work(VkCommandBuffer commands) const { vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 1); }

    // Within a CPU zone, which the GPU's work must lie inside.
    static void run(VisorVulkanQueue* timed, VkQueue handle, const std::vector<VkCommandBuffer>& commands) {
        VISOR_ZONE("submit and wait");
        const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .commandBufferCount = static_cast<std::uint32_t>(commands.size()),
                                  .pCommandBuffers = commands.data()};
        VISOR_GPU_SUBMIT(timed, 1, &submit);
        require_success(vkQueueSubmit(handle, 1, &submit, VK_NULL_HANDLE));
        require_success(vkQueueWaitIdle(handle));
    }
    void run(const std::vector<VkCommandBuffer>& commands) const { run(queue, gpu.queue, commands); }

    template <typename Record>
    VkCommandBuffer recorded(Record record) {
        const VkCommandBuffer commands = gpu.begin_commands();
        record(commands);
        require_success(vkEndCommandBuffer(commands));
        return commands;
    }

    void finish() {
        VISOR_VULKAN_DESTROY(vulkan);
        vkDestroyBuffer(gpu.device, buffer, nullptr);
        vkFreeMemory(gpu.device, memory, nullptr);
        gpu.close();
        EXPECT_THAT(gpu.messages(), IsEmpty());
        recording.reset();
        capture = open_capture(folder / "run.visor");
        context = capture->gpu_contexts.begin()->second;
        zones = gpu_zones_in(*capture, context.info.id, always);
    }

    std::map<std::string, int> counts() const {
        std::map<std::string, int> by_name;
        for (const GpuZone& zone : zones) {
            ++by_name[capture->site(zone.site).name];
        }
        return by_name;
    }

    ScratchFolder folder;
    HeadlessDevice gpu{{std::get<0>(GetParam()), std::get<1>(GetParam())}};
    std::optional<Recording> recording;
    VisorVulkan* vulkan = nullptr;
    VisorVulkanQueue* queue = nullptr;
    VkBuffer buffer{};
    VkDeviceMemory memory{};

    SnapshotPtr capture;
    GpuContext context;
    std::vector<GpuZone> zones;
};

TEST_P(VulkanZones, OfAReusedBufferLieBetweenEachSubmitAndTheEndOfItsWait) {
    start();
    const VkCommandBuffer frame = recorded([&](VkCommandBuffer commands) {
        VISOR_GPU_ZONE(queue, commands, "frame");
        VISOR_GPU_ZONE_DYNAMIC(queue, commands, std::string("fill"));
        work(commands);
    });
    constexpr std::size_t frames = 50;
    for (std::size_t count = 0; count < frames; ++count) {
        run({frame});
    }
    finish();
    EXPECT_EQ(labels, "");

    const TrackId thread = capture->tracks.begin()->first;
    const std::vector<Zone> waits = zones_in(*capture, thread, always);
    ASSERT_EQ(zones.size(), 2 * frames);
    ASSERT_EQ(waits.size(), frames);
    for (std::size_t index = 0; index < frames; ++index) {
        const GpuZone& outer = zones[2 * index];
        const GpuZone& inner = zones[2 * index + 1];
        EXPECT_GE(outer.start, outer.submitted_at);
        EXPECT_GE(outer.submitted_at, waits[index].start - 5000);
        EXPECT_LE(outer.end, waits[index].end + context.info.accuracy_ns + 5000);
        EXPECT_LT(outer.recorded_at, waits[0].start + 5000);
        EXPECT_GT(inner.end, inner.start);
        EXPECT_EQ(outer.self, outer.end - outer.start - (inner.end - inner.start));
        EXPECT_EQ(std::tie(outer.depth, inner.depth, outer.recorded_on), std::tuple(0U, 1U, thread));
    }
    const GpuContextInfo& info = context.info;
    EXPECT_EQ(std::tie(info.name, info.api, context.zone_count, context.submitters),
              std::tuple("Graphics", "Vulkan", 2 * frames, std::vector{thread}));
    EXPECT_EQ(info.calibration, std::get<0>(GetParam()) ? GpuCalibration::calibrated : GpuCalibration::estimated);
    std::printf("%s: accuracy %ld ns, %ld ns from submit to start, %ld ns long\n", gpu.properties.deviceName,
                info.accuracy_ns, zones.back().start - zones.back().submitted_at,
                zones.back().end - zones.back().start);
}

TEST_P(VulkanZones, PastAPoolOf16QueriesAreCountedAndLaterFramesAreTimed) {
    start(8);
    recorded([&](VkCommandBuffer commands) { VISOR_GPU_ZONE(queue, commands, "never submitted"); });
    const VkCommandBuffer crowded = recorded([&](VkCommandBuffer commands) {
        for (int count = 0; count < 100; ++count) {
            VISOR_GPU_ZONE(queue, commands, "crowded");
        }
    });
    run({crowded});
    VISOR_GPU_DISCARD(queue, crowded);
    for (int frame = 0; frame < 20; ++frame) {
        const VkCommandBuffer later = recorded([&](VkCommandBuffer commands) {
            VISOR_GPU_ZONE(queue, commands, "later");
            work(commands);
        });
        run({later});
        VISOR_GPU_DISCARD(queue, later);
    }
    finish();
    EXPECT_THAT(counts(), ElementsAre(Pair("crowded", 7), Pair("later", 20)));
    EXPECT_EQ(dropped_events(*capture), 93U);
    EXPECT_EQ(gaps_in(*capture, always).at(0).context, context.info.id);
}

TEST_P(VulkanZones, MaySpanBuffersAndSubmitsThatWereRecordedOutOfOrder) {
    start();
    const VkCommandBuffer second = recorded([&](VkCommandBuffer commands) {
        VISOR_GPU_ZONE(queue, commands, "inner");
        work(commands);
    });
    const VkCommandBuffer first = gpu.begin_commands();
    VISOR_GPU_ZONE_BEGIN(outer, queue, first, "outer");
    require_success(vkEndCommandBuffer(first));
    const VkCommandBuffer third =
        recorded([&](VkCommandBuffer commands) { VISOR_GPU_ZONE_END(outer, queue, commands); });
    run({first, second});
    run({third});
    finish();
    ASSERT_EQ(zones.size(), 2U);
    EXPECT_EQ(capture->site(zones[0].site).name, "outer");
    EXPECT_GE(zones[0].end, zones[1].end);
    EXPECT_EQ(zones[1].depth, 1U);
}

TEST_P(VulkanZones, InATwoViewPassDoNotCollideAtTheEndOfThePool) {
    start(2);
    run({recorded([&](VkCommandBuffer commands) {
        const VkRenderingInfo pass{
            .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = {{}, {64, 64}}, .viewMask = 0b11};
        vkCmdBeginRendering(commands, &pass);
        for (int count = 0; count < 2; ++count) {
            VISOR_GPU_ZONE(queue, commands, "eyes");
        }
        vkCmdEndRendering(commands);
    })});
    finish();
    EXPECT_THAT(counts(), ElementsAre(Pair("eyes", 2)));
    EXPECT_EQ(dropped_events(*capture), 0U);
}

TEST_P(VulkanZones, AreAlsoDebugLabelsIfAskedAndStayBalancedWhenQueriesRunOut) {
    start(2, true);
    run({recorded([&](VkCommandBuffer commands) {
        VISOR_GPU_ZONE_EX(queue, commands, "frame", 0xFF8000, 0);
        VISOR_GPU_ZONE_DYNAMIC(queue, commands, std::string_view("shadows!", 7));
        VISOR_GPU_ZONE(queue, commands, "one too many");
    })});
    finish();
    EXPECT_EQ(std::exchange(labels, ""), "frame in orange(shadows())");
}

TEST_P(VulkanZones, AfterAResyncHaveAKnownAccuracyThoughTheirResultsWereReadLate) {
    start();
    const VkCommandBuffer frame = recorded([&](VkCommandBuffer commands) { VISOR_GPU_ZONE(queue, commands, "frame"); });
    run({frame});
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    VISOR_VULKAN_RESYNC(queue);
    finish();
    ASSERT_EQ(zones.size(), 1U);
    EXPECT_GT(context.info.accuracy_ns, 0);
    EXPECT_LT(context.info.accuracy_ns, 100 * millisecond);
}

TEST_P(VulkanZones, HaveATrackForEachQueue) {
    start();
    std::size_t timed_queues = 0;
    for (const HeadlessDevice::Queue& each : gpu.queues) {
        VisorVulkanQueue* const timed = VISOR_VULKAN_QUEUE(vulkan, each.handle, each.family, "queue");
        if (timed == nullptr) continue;
        ++timed_queues;
        const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = each.family};
        VkCommandPool pool{};
        require_success(vkCreateCommandPool(gpu.device, &info, nullptr, &pool));
        std::swap(pool, gpu.command_pool);
        const VkCommandBuffer fill = recorded([&](VkCommandBuffer commands) {
            VISOR_GPU_ZONE(timed, commands, "fill");
            work(commands);
        });
        std::swap(pool, gpu.command_pool);
        run(timed, each.handle, {fill});
        VISOR_GPU_DISCARD(timed, fill);
        vkDestroyCommandPool(gpu.device, pool, nullptr);
    }
    finish();
    EXPECT_EQ(capture->gpu_contexts.size(), timed_queues);
    for (const auto& [id, each] : capture->gpu_contexts) {
        EXPECT_EQ(each.zone_count, 1U);
    }
    std::printf("%zu of %zu queues were timed\n", timed_queues, gpu.queues.size());
}

INSTANTIATE_TEST_SUITE_P(CalibratedTimestampsAndHostReset, VulkanZones,
                         testing::Combine(testing::Bool(), testing::Bool()));

}  // namespace
}  // namespace visor::test

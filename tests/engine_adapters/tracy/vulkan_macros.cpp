// vulkan_macros plain|calibrated|host FRAMES: each macro of TracyVulkan.hpp, under the validation layer.
#include <cstdio>
#include <string>

#include "tests/support/vulkan/headless_device.hpp"

#include <tracy/TracyVulkan.hpp>

namespace {

TracyVkCtx make_context([[maybe_unused]] const visor::test::HeadlessDevice& gpu, const std::string& kind) {
    [[maybe_unused]] const VkCommandBuffer commands = gpu.begin_commands();
    vkEndCommandBuffer(commands);
#ifdef TRACY_VK_USE_SYMBOL_TABLE
    if (kind == "host")
        return TracyVkContextHostCalibrated(gpu.instance, gpu.physical_device, gpu.device, vkGetInstanceProcAddr,
                                            vkGetDeviceProcAddr);
    if (kind == "plain")
        return TracyVkContext(gpu.instance, gpu.physical_device, gpu.device, gpu.queue, commands, vkGetInstanceProcAddr,
                              vkGetDeviceProcAddr);
    return TracyVkContextCalibrated(gpu.instance, gpu.physical_device, gpu.device, gpu.queue, commands,
                                    vkGetInstanceProcAddr, vkGetDeviceProcAddr);
#else
    if (kind == "host")
        return TracyVkContextHostCalibrated(gpu.physical_device, gpu.device, vkResetQueryPool,
                                            vkGetPhysicalDeviceCalibrateableTimeDomainsEXT,
                                            vkGetCalibratedTimestampsEXT);
    if (kind == "plain") return TracyVkContext(gpu.physical_device, gpu.device, gpu.queue, commands);
    return TracyVkContextCalibrated(gpu.physical_device, gpu.device, gpu.queue, commands,
                                    vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, vkGetCalibratedTimestampsEXT);
#endif
}

void record([[maybe_unused]] TracyVkCtx context, [[maybe_unused]] VkCommandBuffer commands) {
    TracyVkZone(context, commands, "Zone");
    TracyVkZoneC(context, commands, "ZoneC", 0x102030);
    TracyVkZoneS(context, commands, "ZoneS", 4);
    TracyVkZoneCS(context, commands, "ZoneCS", 0x102030, 4);
    TracyVkNamedZone(context, a, commands, "NamedZone", true);
    TracyVkNamedZoneC(context, b, commands, "NamedZoneC", 0x102030, true);
    TracyVkNamedZoneS(context, c, commands, "NamedZoneS", 4, true);
    TracyVkNamedZoneCS(context, d, commands, "NamedZoneCS", 0x102030, 4, true);
    TracyVkZoneTransient(context, e, commands, "ZoneTransient", true);
    TracyVkZoneTransientS(context, f, commands, "ZoneTransientS", 4, true);
    TracyVkNamedZone(context, g, commands, "inactive", false);
    TracyVkZoneTransient(context, h, commands, "inactive", false);
}

}  // namespace

int main(int /*argc*/, char** argv) try {
    const std::string kind = argv[1];
    visor::test::HeadlessDevice gpu;
    const TracyVkCtx context = make_context(gpu, kind);
    TracyVkContextName(context, "Graphics and more", 8);
    record(context, gpu.begin_commands());  // and never submitted
    for (int frames = std::stoi(argv[2]); frames > 0; --frames) {
        ZoneScopedN("frame");
        const VkCommandBuffer commands = gpu.begin_commands();
        if (kind == "host") {
            TracyVkCollectHost(context);
        }
        if (kind != "host") {
            TracyVkCollect(context, commands);
        }
        record(context, commands);
        gpu.run(commands);
    }
#ifdef TRACY_ENABLE
    std::printf("%u\n", context->queries.extent());
#endif
    TracyVkDestroy(context);
    gpu.close();
    for (const std::string& message : gpu.messages()) {
        std::fprintf(stderr, "%s\n", message.c_str());
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

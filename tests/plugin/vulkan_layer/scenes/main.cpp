// Command buffers of every shape, with no window, for the layer's tests.
//
//     layer_scenes SCENE [no-host-reset]
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#include "tests/plugin/vulkan_layer/scenes/stage.hpp"

namespace scenes {
namespace {

HeadlessDevice::Options options;

constexpr VkCommandBufferUsageFlags simultaneous = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
constexpr VkCommandBufferUsageFlags in_pass = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;

void labelled(VkCommandBuffer commands, const char* name, const std::function<void()>& record) {
    begin_label(commands, name);
    record();
    vkCmdEndDebugUtilsLabelEXT(commands);
}

VkCommandBuffer one_pass(const Stage& stage, const char* name, int draws, VkCommandBufferUsageFlags usage = 0) {
    const auto record = [&](VkCommandBuffer commands) {
        stage.begin_pass(commands);
        stage.draw(commands, stage.classic, draws);
        vkCmdEndRenderPass(commands);
        barrier(commands);
    };
    return stage.primary(record, usage, name);
}

// Recorded once and run ten times.
void frame() {
    Stage stage(options);
    const VkPipeline particles = stage.make_compute_pipeline();
    stage.name(VK_OBJECT_TYPE_PIPELINE, particles, "Particles");
    stage.name(VK_OBJECT_TYPE_PIPELINE, stage.classic, "Depth only");
    stage.name(VK_OBJECT_TYPE_RENDER_PASS, stage.pass, "Shadow map");
    stage.name(VK_OBJECT_TYPE_IMAGE, stage.image, "Scene colour");
    const auto world = [&](VkCommandBuffer commands) {
        labelled(commands, "Shadows", [&] {
            stage.begin_pass(commands);
            stage.draw(commands, stage.classic, 3);
            vkCmdEndRenderPass(commands);
        });
        barrier(commands);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, particles);
        vkCmdDispatch(commands, 1, 1, 1);
        barrier(commands);
        vkCmdDispatch(commands, 1, 1, 1);
        stage.begin_rendering(commands);
        labelled(commands, "Opaque", [&] { stage.draw(commands, stage.dynamic, 4); });
        stage.draw(commands, stage.dynamic, 1);
        vkCmdEndRendering(commands);
    };
    const auto read_back = [&](VkCommandBuffer commands) {
        barrier(commands);
        stage.copy_image_to_buffer(commands);
        barrier(commands);
    };
    const std::vector buffers{stage.primary(world, 0, "World"), stage.primary(read_back)};
    for (int count = 0; count < 10; ++count) {
        stage.run(buffers);
    }
    std::printf("checksum %zu\n", stage.checksum());
}

void secondaries() {
    const Stage stage(options);
    const auto drawing = [&](const char* label, int draws, VkCommandBufferUsageFlags usage) {
        return stage.secondary(
            [&](VkCommandBuffer commands) {
                labelled(commands, label, [&] { stage.draw(commands, stage.classic, draws); });
            },
            usage);
    };
    const VkCommandBuffer shared = drawing("Shared", 1, in_pass | simultaneous);
    const std::vector inside{drawing("Trees", 2, in_pass), shared, shared};
    const VkCommandBuffer outside =
        stage.secondary([&](VkCommandBuffer commands) { stage.copy_image_to_buffer(commands); }, 0);
    const VkCommandBuffer all = stage.primary([&](VkCommandBuffer commands) {
        stage.begin_pass(commands, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
        vkCmdExecuteCommands(commands, 3, inside.data());
        vkCmdEndRenderPass(commands);
        barrier(commands);
        vkCmdExecuteCommands(commands, 1, &outside);
        barrier(commands);
    });
    stage.run({all});
    stage.run({all});
}

// One pass in three buffers, with an empty one among them, inside a label that begins and ends in others.
void suspended() {
    const Stage stage(options);
    const auto part = [&](VkCommandBuffer commands, VkRenderingFlags flags) {
        stage.begin_rendering(commands, flags);
        stage.draw(commands, stage.dynamic, 1);
        vkCmdEndRendering(commands);
    };
    stage.run({stage.primary([&](VkCommandBuffer commands) {
                   begin_label(commands, "Across");
                   part(commands, VK_RENDERING_SUSPENDING_BIT);
               }),
               stage.primary([](VkCommandBuffer /*commands*/) {}), stage.primary([&](VkCommandBuffer commands) {
                   labelled(commands, "Between",
                            [&] { part(commands, VK_RENDERING_RESUMING_BIT | VK_RENDERING_SUSPENDING_BIT); });
               }),
               stage.primary([&](VkCommandBuffer commands) {
                   part(commands, VK_RENDERING_RESUMING_BIT);
                   vkCmdEndDebugUtilsLabelEXT(commands);
               })});
}

void multiview() {
    const Stage stage(options);
    stage.run({stage.primary([&](VkCommandBuffer commands) {
        for (const std::uint32_t mask : {0b11, 0b1111}) {
            stage.begin_rendering(commands, 0, mask);
            labelled(commands, "First", [] {});
            labelled(commands, "Second", [] {});
            vkCmdEndRendering(commands);
            barrier(commands);
        }
    })});
}

// A buffer runs alone, then twice in one batch, and then alone again.
void twice() {
    const Stage stage(options);
    const VkCommandBuffer commands = one_pass(stage, "Again", 1, simultaneous);
    stage.run({commands});
    stage.run({commands, commands});
    stage.run({commands});
}

// Four threads record, and their buffers run in reverse. One that is never submitted takes most queries until it is
// reset.
void crowded() {
    const Stage stage(options);
    std::vector<VkCommandPool> pools(4);
    std::vector<VkCommandBuffer> buffers(4);
    const auto record = [&](std::size_t index, int labels) {
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pools[index],
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        require_success(vkAllocateCommandBuffers(stage.gpu.device, &info, &buffers[3 - index]));
        const VkCommandBuffer commands = buffers[3 - index];
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        require_success(vkBeginCommandBuffer(commands, &begin));
        barrier(commands);
        for (int count = 0; count < labels; ++count) {
            labelled(commands, ("Thread " + std::to_string(index)).c_str(), [] {});
        }
        require_success(vkEndCommandBuffer(commands));
    };
    for (VkCommandPool& pool : pools) {
        const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = stage.gpu.family};
        require_success(vkCreateCommandPool(stage.gpu.device, &info, nullptr, &pool));
    }
    record(0, 33'000);
    stage.run({one_pass(stage, "Starved", 1)});
    require_success(vkResetCommandPool(stage.gpu.device, pools[0], 0));
    {
        std::vector<std::jthread> threads(4);
        for (std::size_t index = 0; index < threads.size(); ++index) {
            threads[index] = std::jthread(record, index, 1);
        }
    }
    stage.run(buffers);
    for (const VkCommandPool pool : pools) {
        vkDestroyCommandPool(stage.gpu.device, pool, nullptr);
    }
}

// Three batches: the second waits for a binary semaphore, and the third for less than a timeline is given.
void semaphores() {
    Stage stage(options);
    const VkSemaphore binary = stage.make_semaphore(VK_SEMAPHORE_TYPE_BINARY);
    const VkSemaphore timeline = stage.make_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
    stage.name(VK_OBJECT_TYPE_SEMAPHORE, timeline, "Uploads");
    const VkCommandBuffer buffers[] = {one_pass(stage, "First", 1), one_pass(stage, "Second", 1),
                                       one_pass(stage, "Third", 1)};
    const VkSemaphore signalled[] = {binary, timeline};
    const std::uint64_t values[] = {99, 5, 4};
    const VkPipelineStageFlags at = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkStructureType values_type = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO;
    const VkTimelineSemaphoreSubmitInfo signal{values_type, nullptr, 0, nullptr, 2, values};
    const VkTimelineSemaphoreSubmitInfo wait{values_type, nullptr, 1, &values[2]};
    const VkSubmitInfo batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, &signal, 0, nullptr, nullptr, 1, &buffers[0], 2, signalled},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &binary, &at, 1, &buffers[1]},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, &wait, 1, &timeline, &at, 1, &buffers[2]}};
    require_success(vkQueueSubmit(stage.gpu.queue, 3, batches, VK_NULL_HANDLE));
}

// Work of about 35 ms and four times that, in turn.
void scale() {
    const Stage stage(options);
    int draws = 8;
    stage.run({one_pass(stage, "Warm", draws)});
    while (stage.run({one_pass(stage, "Warm", draws)}) < 25'000'000) {
        draws *= 2;
    }
    const VkCommandBuffer once = one_pass(stage, "Once", draws);
    const VkCommandBuffer four_times = one_pass(stage, "Four times", 4 * draws);
    for (int round = 0; round < 15; ++round) {
        stage.run({once});
        std::printf("to_fence %ld\n", stage.run({four_times}));
    }
}

// All five at once, each with an instance of its own.
void versions() {
    std::map<std::uint32_t, Stage> stages;
    for (std::uint32_t minor = 0; minor <= 4; ++minor) {
        options.api_version = VK_MAKE_API_VERSION(0, 1, minor, 0);
        stages.try_emplace(minor, options);
    }
    for (const auto& [minor, stage] : stages) {
        stage.run({one_pass(stage, ("1." + std::to_string(minor)).c_str(), 1)});
    }
}

// With the tests' faulty layer, each device is lost with its second submit in flight.
void lost() {
    for (int count = 0; count < 300; ++count) {
        unsetenv("FAULT");
        const HeadlessDevice gpu(options);
        const VkCommandBuffer commands = gpu.begin_commands();
        barrier(commands);
        gpu.run(commands);
        const VkSubmitInfo again{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        require_success(vkQueueSubmit(gpu.queue, 1, &again, VK_NULL_HANDLE));
        setenv("FAULT", "device-lost", 1);
    }
}

}  // namespace
}  // namespace scenes

int main(int count, char** arguments) {
    using namespace scenes;
    const std::map<std::string, void (*)()> all{
        {"crowded", crowded},       {"frame", frame},         {"lost", lost},
        {"multiview", multiview},   {"scale", scale},         {"secondaries", secondaries},
        {"semaphores", semaphores}, {"suspended", suspended}, {"twice", twice},
        {"versions", versions}};
    options = {.calibrated_timestamps = false, .host_query_reset = count < 3};
    try {
        all.at(count > 1 ? arguments[1] : "")();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

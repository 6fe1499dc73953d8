// The hooks for the commands that are counted or timed whatever their arguments.
#include <algorithm>

#include "client/log.hpp"
#include "plugin/vulkan_layer/command_pools.hpp"
#include "plugin/vulkan_layer/hooks.hpp"

namespace visor::layer {
namespace {

// A string literal as a template's argument. Equal ones have one address.
template <std::size_t Size>
struct Literal {
    consteval Literal(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
    char text[Size];
};

template <auto function, Literal call, Literal name = "", typename Member = decltype(function)>
struct Command;

template <auto function, Literal call, Literal name, typename Table, typename... Arguments>
struct Command<function, call, name, void (VKAPI_PTR* Table::*)(VkCommandBuffer, Arguments...)> {
    template <typename Note>
    static void pass_on(Note note, VkCommandBuffer commands, Arguments... arguments) {
        CommandBuffer& buffer = buffer_of(commands);
        guarded([&] { note(buffer); });
        (buffer.next().*function)(commands, arguments...);
    }

    [[gnu::noinline]] static void timed_draw(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.begin_draw(call.text); }, commands, arguments...);
        guarded([&] { buffer_of(commands).end_run(); });
    }

    static VKAPI_ATTR void VKAPI_CALL draw(VkCommandBuffer commands, Arguments... arguments) {
        CommandBuffer& buffer = buffer_of(commands);
        if (buffer.times_draws()) return timed_draw(commands, arguments...);
        buffer.count_draw();
        (buffer.next().*function)(commands, arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL dispatch(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.dispatch(call.text, "Dispatch", VK_PIPELINE_BIND_POINT_COMPUTE); },
                commands, arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL trace_rays(VkCommandBuffer commands, Arguments... arguments) {
        static constexpr VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
        pass_on([](CommandBuffer& buffer) { buffer.dispatch(call.text, "Trace rays", point); }, commands, arguments...);
    }

    // A dispatch that uses none of the game's pipelines.
    static VKAPI_ATTR void VKAPI_CALL compute(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.dispatch(call.text, name.text, std::nullopt); }, commands,
                arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL transfer(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.transfer(call.text, name.text); }, commands, arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.barrier(); }, commands, arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL act(VkCommandBuffer commands, Arguments... arguments) {
        pass_on([](CommandBuffer& buffer) { buffer.act(); }, commands, arguments...);
    }

    static VKAPI_ATTR void VKAPI_CALL end_pass(VkCommandBuffer commands, Arguments... arguments) {
        CommandBuffer& buffer = buffer_of(commands);
        (buffer.next().*function)(commands, arguments...);
        guarded([&] { buffer.end_pass(); });
    }
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VISOR_COMMAND(call, kind) Hook(#call, Command<&NextFunctions::call, #call>::kind)
#define VISOR_NAMED_COMMAND(call, kind, name) Hook(#call, Command<&NextFunctions::call, #call, name>::kind)
// NOLINTEND(bugprone-macro-parentheses)

PFN_vkVoidFunction command_hook(std::string_view name) {
    return find_hook(
        name,
        {
            VISOR_COMMAND(vkCmdDraw, draw),
            VISOR_COMMAND(vkCmdDrawIndexed, draw),
            VISOR_COMMAND(vkCmdDrawIndexedIndirect, draw),
            VISOR_COMMAND(vkCmdDrawIndexedIndirectCount, draw),
            VISOR_COMMAND(vkCmdDrawIndexedIndirectCountAMD, draw),
            VISOR_COMMAND(vkCmdDrawIndexedIndirectCountKHR, draw),
            VISOR_COMMAND(vkCmdDrawIndirect, draw),
            VISOR_COMMAND(vkCmdDrawIndirectByteCountEXT, draw),
            VISOR_COMMAND(vkCmdDrawIndirectCount, draw),
            VISOR_COMMAND(vkCmdDrawIndirectCountAMD, draw),
            VISOR_COMMAND(vkCmdDrawIndirectCountKHR, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksEXT, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksIndirectCountEXT, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksIndirectCountNV, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksIndirectEXT, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksIndirectNV, draw),
            VISOR_COMMAND(vkCmdDrawMeshTasksNV, draw),
            VISOR_COMMAND(vkCmdDrawMultiEXT, draw),
            VISOR_COMMAND(vkCmdDrawMultiIndexedEXT, draw),
            VISOR_COMMAND(vkCmdDispatch, dispatch),
            VISOR_COMMAND(vkCmdDispatchBase, dispatch),
            VISOR_COMMAND(vkCmdDispatchBaseKHR, dispatch),
            VISOR_COMMAND(vkCmdDispatchIndirect, dispatch),
            VISOR_COMMAND(vkCmdTraceRaysIndirect2KHR, trace_rays),
            VISOR_COMMAND(vkCmdTraceRaysIndirectKHR, trace_rays),
            VISOR_COMMAND(vkCmdTraceRaysKHR, trace_rays),
            VISOR_COMMAND(vkCmdTraceRaysNV, trace_rays),
            VISOR_NAMED_COMMAND(vkCmdBuildAccelerationStructuresIndirectKHR, compute, "Build acceleration structures"),
            VISOR_NAMED_COMMAND(vkCmdBuildAccelerationStructuresKHR, compute, "Build acceleration structures"),
            VISOR_NAMED_COMMAND(vkCmdBuildMicromapsEXT, compute, "Build micromaps"),
            VISOR_NAMED_COMMAND(vkCmdExecuteGeneratedCommandsEXT, compute, "Generated commands"),
            VISOR_NAMED_COMMAND(vkCmdExecuteGeneratedCommandsNV, compute, "Generated commands"),
            VISOR_NAMED_COMMAND(vkCmdCuLaunchKernelNVX, compute, "CUDA kernel"),
            VISOR_NAMED_COMMAND(vkCmdBlitImage, transfer, "Blit"),
            VISOR_NAMED_COMMAND(vkCmdBlitImage2, transfer, "Blit"),
            VISOR_NAMED_COMMAND(vkCmdBlitImage2KHR, transfer, "Blit"),
            VISOR_NAMED_COMMAND(vkCmdCopyBuffer, transfer, "Copy buffer"),
            VISOR_NAMED_COMMAND(vkCmdCopyBuffer2, transfer, "Copy buffer"),
            VISOR_NAMED_COMMAND(vkCmdCopyBuffer2KHR, transfer, "Copy buffer"),
            VISOR_NAMED_COMMAND(vkCmdCopyBufferToImage, transfer, "Copy buffer to image"),
            VISOR_NAMED_COMMAND(vkCmdCopyBufferToImage2, transfer, "Copy buffer to image"),
            VISOR_NAMED_COMMAND(vkCmdCopyBufferToImage2KHR, transfer, "Copy buffer to image"),
            VISOR_NAMED_COMMAND(vkCmdCopyImage, transfer, "Copy image"),
            VISOR_NAMED_COMMAND(vkCmdCopyImage2, transfer, "Copy image"),
            VISOR_NAMED_COMMAND(vkCmdCopyImage2KHR, transfer, "Copy image"),
            VISOR_NAMED_COMMAND(vkCmdCopyImageToBuffer, transfer, "Copy image to buffer"),
            VISOR_NAMED_COMMAND(vkCmdCopyImageToBuffer2, transfer, "Copy image to buffer"),
            VISOR_NAMED_COMMAND(vkCmdCopyImageToBuffer2KHR, transfer, "Copy image to buffer"),
            VISOR_NAMED_COMMAND(vkCmdResolveImage, transfer, "Resolve"),
            VISOR_NAMED_COMMAND(vkCmdResolveImage2, transfer, "Resolve"),
            VISOR_NAMED_COMMAND(vkCmdResolveImage2KHR, transfer, "Resolve"),
            VISOR_NAMED_COMMAND(vkCmdClearColorImage, transfer, "Clear image"),
            VISOR_NAMED_COMMAND(vkCmdClearDepthStencilImage, transfer, "Clear image"),
            VISOR_NAMED_COMMAND(vkCmdCopyAccelerationStructureKHR, transfer, "Copy acceleration structure"),
            VISOR_NAMED_COMMAND(vkCmdCopyAccelerationStructureToMemoryKHR, transfer, "Copy acceleration structure"),
            VISOR_NAMED_COMMAND(vkCmdCopyMemoryToAccelerationStructureKHR, transfer, "Copy acceleration structure"),
            VISOR_NAMED_COMMAND(vkCmdCopyQueryPoolResults, transfer, "Copy query results"),
            VISOR_NAMED_COMMAND(vkCmdFillBuffer, transfer, "Fill buffer"),
            VISOR_NAMED_COMMAND(vkCmdUpdateBuffer, transfer, "Update buffer"),
            VISOR_COMMAND(vkCmdPipelineBarrier, barrier),
            VISOR_COMMAND(vkCmdPipelineBarrier2, barrier),
            VISOR_COMMAND(vkCmdPipelineBarrier2KHR, barrier),
            VISOR_COMMAND(vkCmdWaitEvents, barrier),
            VISOR_COMMAND(vkCmdWaitEvents2, barrier),
            VISOR_COMMAND(vkCmdWaitEvents2KHR, barrier),
            VISOR_COMMAND(vkCmdBeginVideoCodingKHR, act),
            VISOR_COMMAND(vkCmdDecompressMemoryNV, act),
            VISOR_COMMAND(vkCmdPreprocessGeneratedCommandsNV, act),
            VISOR_COMMAND(vkCmdResetQueryPool, act),
            VISOR_COMMAND(vkCmdEndRenderPass, end_pass),
            VISOR_COMMAND(vkCmdEndRenderPass2, end_pass),
            VISOR_COMMAND(vkCmdEndRenderPass2KHR, end_pass),
            VISOR_COMMAND(vkCmdEndRendering, end_pass),
            VISOR_COMMAND(vkCmdEndRendering2EXT, end_pass),
            VISOR_COMMAND(vkCmdEndRendering2KHR, end_pass),
            VISOR_COMMAND(vkCmdEndRenderingKHR, end_pass),
        });
}

}  // namespace visor::layer

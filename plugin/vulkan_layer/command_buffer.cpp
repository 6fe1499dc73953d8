#include "plugin/vulkan_layer/command_buffer.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdlib>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "client/text.hpp"
#include "client/vulkan/handles.hpp"
#include "client/vulkan/layer_access.hpp"
#include "plugin/vulkan_layer/chain.hpp"
#include "plugin/vulkan_layer/device.hpp"

namespace visor::layer {
namespace {

using gpu::Stack;

// When slots run short, single commands go without first, and the submits' own zones last.
constexpr std::uint32_t spared_by_commands = 2'048;
constexpr std::uint32_t spared_by_groups = 512;

bool draws_are_timed() {
    static const bool at_start = environment_variable("VISOR_TIME_DRAWS") == "1";
    return visor_parameter_bool("Time each draw", at_start);
}

// Of the pass that a secondary buffer continues. More than any query has room for if that is unknown.
std::uint32_t inherited_views(const Objects& objects, const VkCommandBufferInheritanceInfo& info) {
    if (info.renderPass != VK_NULL_HANDLE)
        return objects.shape_of(info.renderPass).value_or(PassShape::unknown()).views;
    const auto* const rendering = find_in_chain<VkCommandBufferInheritanceRenderingInfo>(
        info.pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    return rendering != nullptr ? std::popcount(rendering->viewMask) : 1;
}

}  // namespace

CommandBuffer::CommandBuffer(const BufferOrigin& origin) : next_(&origin.device->functions), origin_(origin) {}

void CommandBuffer::forget() noexcept {
    is_timed_ = may_write_ = has_own_zone_ = times_draws_ = starts_by_resuming_ = false;
    place_ = Place::start;
    has_work_ = true;
    work_ = {};
    run_ = {};
    std::ranges::fill(pipelines_, VK_NULL_HANDLE);
    labels_.clear();
    deferred_.clear();
    open_.clear();
    list_.queries.clear();
    list_.untimed = 0;
}

void CommandBuffer::begin(const VkCommandBufferBeginInfo& info) {
    forget();
    Device& device = *origin_.device;
    VisorVulkan* const timer = device.timer.get();
    if (timer == nullptr || !is_recording() || game_times_family(device.next.handle, origin_.family)) return;
    if (origin_.is_protected || timer->obstacle(origin_.family) != nullptr || !timer->queries.prepare()) return;
    is_timed_ = true;

    // Such a buffer resets each query before it writes it, which cannot be done in a pass or on every queue.
    const VkQueueFamilyProperties& family = device.next.families[origin_.family];
    is_simultaneous_ = (info.flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0;
    may_write_ = !is_simultaneous_ || ResetQueue::supports(family);
    times_draws_ = draws_are_timed();

    const bool can_resume = (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 &&
                            (next_->vkCmdBeginRendering != nullptr || next_->vkCmdBeginRenderingKHR != nullptr);
    place_ = can_resume ? Place::start : Place::outside;
    if (origin_.is_secondary && (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0) {
        pass_views_ = inherited_views(device.objects, *info.pInheritanceInfo);
        next_subpass(true);
    }
    const std::string name = device.objects.name_of({VK_OBJECT_TYPE_COMMAND_BUFFER, origin_.handle});
    has_own_zone_ = !origin_.is_secondary || !name.empty();
    if (has_own_zone_)
        begin_zone(Stack::buffer, name.empty() ? "Command buffer" : name, "vkBeginCommandBuffer", spared_by_groups);
}

void CommandBuffer::end() {
    if (!is_timed_) return;
    end_run();
    // With no work of its own, it may lie between two parts of a pass.
    has_work_ = place_ != Place::start;
    leave_start(true);
    if (has_own_zone_) {
        add({Stack::buffer});
    } else if (work_ != GpuWork{}) {
        list_.queries.push_back({.work = std::exchange(work_, {})});
    }
    open_.clear();
}

// ---- Names ----

// Self time, which the HUD and hitches go by, lies in these innermost zones. So one with no name takes its label's.

std::string CommandBuffer::name_of(const PassStart& start) const {
    const Objects& objects = origin_.device->objects;
    if (std::string name = objects.name_of({VK_OBJECT_TYPE_RENDER_PASS, start.pass}); !name.empty()) return name;
    if (!labels_.empty()) return "Pass in " + labels_.back();
    if (const std::string target = objects.name_of_target(start.target); !target.empty()) return "Pass to " + target;
    std::string name = fmt::format("Pass {}x{}", start.extent.width, start.extent.height);
    if (start.shape.colors > 0) name += fmt::format(", {} colour", start.shape.colors);
    return start.shape.has_depth ? name + ", depth" : name;
}

std::string CommandBuffer::name_of(const Run& run) const {
    if (run.pipeline != VK_NULL_HANDLE) {
        std::string name = origin_.device->objects.name_of({VK_OBJECT_TYPE_PIPELINE, run.pipeline});
        if (!name.empty()) return name;
    }
    return labels_.empty() ? run.name : fmt::format("{} in {}", run.name, labels_.back());
}

// ---- Edges ----

bool CommandBuffer::can_write() const {
    return may_write_ && (place_ == Place::outside || place_ == Place::inside);
}

std::shared_ptr<const gpu::RecordedZone> CommandBuffer::take_slots(SiteId site, std::uint32_t spared) {
    auto zone = origin_.device->timer->timer.book().take({read_os_time(), current_track(), site}, spared);
    if (zone) return zone;
    ++list_.untimed;
    static constinit std::atomic<bool> warned = false;
    if (!warned.exchange(true)) log_line("the recorded command buffers have over 30,000 GPU zones, so some are lost");
    return nullptr;
}

void CommandBuffer::add(Edge edge) {
    if (place_ == Place::start) return deferred_.push_back(edge);
    gpu::Query query{nullptr, edge.site == SiteId::none, edge.stack, std::exchange(work_, {})};
    if (!query.is_end) {
        if (can_write()) query.zone = take_slots(edge.site, edge.spared);
        open_.push_back(query);
    } else if (const auto begun = std::find_if(open_.rbegin(), open_.rend(),
                                               [&](const gpu::Query& open) { return open.stack == edge.stack; });
               begun != open_.rend()) {
        if (can_write()) query.zone = std::move(begun->zone);
        open_.erase(std::next(begun).base());
    } else if (can_write()) {
        query.zone = take_slots(SiteId::none, spared_by_groups);
    }
    const gpu::Query& listed = list_.queries.emplace_back(std::move(query));
    if (!listed.zone) return;
    const VulkanQueries& queries = origin_.device->timer->queries;
    is_simultaneous_ ? queries.reset_and_write(origin_.handle, listed.slot())
                     : queries.write(origin_.handle, listed.slot());
}

void CommandBuffer::begin_zone(Stack stack, std::string_view name, const char* call, std::uint32_t spared) {
    // The recording may have stopped since the buffer began, and its end must still find a beginning.
    const SiteId site = site_id(name, call);
    add({stack, site != SiteId::none ? site : SiteId::overflow, spared});
}

void CommandBuffer::leave_start(bool resumes) {
    if (place_ != Place::start) return;
    starts_by_resuming_ = resumes;
    place_ = resumes ? Place::suspended : Place::outside;
    for (const Edge edge : deferred_) {
        add(edge);
    }
    deferred_.clear();
}

// ---- Commands ----

void CommandBuffer::act() {
    if (!is_timed_) return;
    leave_start(false);
    if (place_ == Place::suspended) place_ = Place::outside;
}

void CommandBuffer::barrier() {
    act();
    ++work_.barriers;
}

void CommandBuffer::begin_run(const char* call, Run run) {
    act();
    if (run == run_ || !can_write()) return;
    end_run();
    begin_zone(Stack::command, name_of(run), call, spared_by_commands);
    run_ = run;
}

void CommandBuffer::end_run() {
    if (std::exchange(run_, {}).name != nullptr) add({Stack::command});
}

void CommandBuffer::begin_draw(const char* call) {
    begin_run(call, {"Draw", bound(VK_PIPELINE_BIND_POINT_GRAPHICS)});
    count_draw();
}

void CommandBuffer::dispatch(const char* call, const char* name, std::optional<VkPipelineBindPoint> point) {
    act();
    if (place_ == Place::outside) begin_run(call, {name, point ? bound(*point) : VK_NULL_HANDLE});
    ++work_.dispatches;
}

void CommandBuffer::transfer(const char* call, const char* name) {
    begin_run(call, {name});
    ++work_.transfers;
}

void CommandBuffer::begin_label(const char* name) {
    if (!is_timed_) return;
    end_run();
    begin_zone(Stack::label, labels_.emplace_back(text_of(name)), "vkCmdBeginDebugUtilsLabelEXT", spared_by_groups);
}

void CommandBuffer::end_label() {
    if (!is_timed_) return;
    end_run();
    if (!labels_.empty()) labels_.pop_back();
    add({Stack::label});
}

// ---- Passes ----

void CommandBuffer::begin_pass(const PassStart& start) {
    if (!is_timed_) return;
    if (start.resumes) {
        leave_start(true);
    } else {
        act();
        end_run();
        begin_zone(Stack::pass, name_of(start), start.call, spared_by_groups);
    }
    pass_suspends_ = start.suspends;
    pass_views_ = start.shape.views;
    next_subpass(start.is_inline);
}

void CommandBuffer::next_subpass(bool is_inline) {
    place_ = is_inline && pass_views_ <= max_views && !is_simultaneous_ ? Place::inside : Place::barred;
}

void CommandBuffer::end_pass() {
    if (!is_timed_) return;
    place_ = pass_suspends_ ? Place::suspended : Place::outside;
    if (!pass_suspends_) add({Stack::pass});
}

void CommandBuffer::execute(const CommandBuffer& secondary) {
    const bool is_in_pass = place_ == Place::inside || place_ == Place::barred;
    if (is_timed_ && !is_in_pass && secondary.has_work_) {
        // One that was begun before the recording could do anything.
        leave_start(secondary.starts_by_resuming_ || !secondary.is_timed_);
        end_run();
        place_ = secondary.is_timed_ ? secondary.place_ : Place::suspended;
    }
    // Even if this buffer is not timed, the queries that the other writes must be reset.
    if (secondary.list_.queries.empty()) return;
    list_.queries.push_back({.work = std::exchange(work_, {})});
    list_.append(secondary.list_);
}

}  // namespace visor::layer

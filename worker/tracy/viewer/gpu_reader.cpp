#include "worker/tracy/viewer/gpu_reader.hpp"

#include <cmath>
#include <utility>

#include "client/text.hpp"

namespace visor::tracy_wire {

GpuReader::GpuReader(BlockBuilder& builder, const Event& event, Time time)
    : builder_(builder), has_one_stack_(event.thread != 0) {
    info_.id = GpuContextId{static_cast<std::uint32_t>(event.id + 1)};
    info_.api = event.mode - 1 < gpu_apis.size() ? gpu_apis.at(event.mode - 1) : "";
    info_.period_ns = std::bit_cast<float>(static_cast<std::uint32_t>(event.value));
    if (!std::isfinite(info_.period_ns)) throw FormatError("a GPU context's period is no number");
    info_.calibration = (event.extra & 1) != 0 ? GpuCalibration::calibrated : GpuCalibration::estimated;
    name("GPU " + std::to_string(event.id));
    sync(event, time);
}

void GpuReader::name(std::string_view name) {
    info_.name = cut_to(max_label_bytes, name);
    builder_.set_gpu_context(info_);
}

void GpuReader::calibrate(const Event& event, Time time) {
    const double anchor = std::trunc(nanoseconds(event.gpu));
    if (anchor != gpu_anchor_)
        rate_ = static_cast<double>(static_cast<std::int64_t>(event.value)) / (anchor - gpu_anchor_);
    gpu_anchor_ = anchor;
    cpu_anchor_ = time;
}

void GpuReader::sync(const Event& event, Time time) {
    gpu_anchor_ = std::trunc(nanoseconds(event.gpu));
    cpu_anchor_ = time;
    last_tick_ = 0;
    modulus_ = wraps_ = 0;
}

// As Tracy does it, so that both show the same times.
Time GpuReader::time_of(std::int64_t tick) {
    if (last_tick_ > 0 && tick < last_tick_ - (std::int64_t{1} << 31)) {
        if (modulus_ == 0) modulus_ = std::uint64_t{1} << std::bit_width(static_cast<std::uint64_t>(last_tick_));
        ++wraps_;
    }
    last_tick_ = tick;
    const double gpu = nanoseconds(static_cast<std::int64_t>(static_cast<std::uint64_t>(tick) + modulus_ * wraps_));
    const bool is_calibrated = info_.calibration == GpuCalibration::calibrated;
    const double since = is_calibrated ? (gpu - gpu_anchor_) * rate_ : std::trunc(gpu) - gpu_anchor_;
    return clamped_time(since + static_cast<double>(cpu_anchor_));
}

void GpuReader::begin(const Event& event, Time time, SiteId site, TrackId track) {
    std::vector<NodePtr>& stack = stack_of(event);
    if (stack.size() == max_zone_depth) throw FormatError("its GPU zones are nested over 512 deep; is an end missing?");
    const auto node = std::make_shared<Node>();
    // Tracy does not mark the submit.
    node->zone = {.site = site,
                  .depth = static_cast<std::uint32_t>(stack.size()),
                  .recorded_on = track,
                  .recorded_at = time,
                  .submitted_on = stack.empty() ? track : stack.front()->zone.submitted_on,
                  .submitted_at = stack.empty() ? time : stack.front()->zone.submitted_at};
    if (!stack.empty()) {
        node->parent = stack.back();
        ++node->parent->awaited;
    }
    stack.push_back(node);
    claim(event.value, node);
}

void GpuReader::end(const Event& event) {
    std::vector<NodePtr>& stack = stack_of(event);
    if (stack.empty()) return;
    claim(event.value, std::move(stack.back()));
    stack.pop_back();
}

void GpuReader::claim(std::uint64_t query, NodePtr node) {
    if (NodePtr unanswered = std::exchange(queries_[query], std::move(node))) settle(std::move(unanswered));
}

void GpuReader::resolve(const Event& event) {
    const Time time = time_of(event.gpu);
    auto claimed = queries_.extract(event.value);
    if (!claimed) return;
    Node& node = *claimed.mapped();
    (node.times++ == 0 ? node.zone.start : node.zone.end) = time;
    settle(std::move(claimed.mapped()));
}

void GpuReader::settle(NodePtr node) {
    for (; node && --node->awaited == 0; node = NodePtr(node->parent)) {
        GpuZone& zone = node->zone;
        if (node->times < 2 || zone.end < zone.start) {
            if (!is_finishing_) builder_.add(Gap{zone.recorded_at, zone.recorded_at, {}, info_.id, 1});
            continue;
        }
        const Time length = zone.end - zone.start;
        zone.self = std::max<Time>(0, length - node->inner);
        if (node->parent) node->parent->inner = std::min(max_time, node->parent->inner + length);
        builder_.add(info_.id, zone);
    }
}

void GpuReader::finish() {
    is_finishing_ = true;
    for (auto& [query, node] : std::exchange(queries_, {})) {
        settle(std::move(node));
    }
}

}  // namespace visor::tracy_wire

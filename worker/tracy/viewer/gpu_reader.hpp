// One GPU context of a Tracy client. It pairs the zones with the times that come for their queries later.
#pragma once

#include <memory>
#include <unordered_map>

#include "worker/blocks/block_builder.hpp"
#include "worker/tracy/protocol.hpp"

namespace visor::tracy_wire {

// Each call takes its event, and the event's time in nanoseconds.
class GpuReader {
public:
    GpuReader(BlockBuilder& builder, const Event& event, Time time);

    void name(std::string_view name);
    void calibrate(const Event& event, Time time);
    void sync(const Event& event, Time time);
    void begin(const Event& event, Time time, SiteId site, TrackId track);
    void end(const Event& event);
    void resolve(const Event& event);
    // Adds the zones that wait only for the times of others within them.
    void finish();

private:
    struct Node {
        GpuZone zone;
        std::shared_ptr<Node> parent;
        int times = 0;
        int awaited = 2;  // its two queries, and the zones within it
        Time inner = 0;
    };
    using NodePtr = std::shared_ptr<Node>;

    std::vector<NodePtr>& stack_of(const Event& event) { return stacks_[has_one_stack_ ? 0 : event.thread]; }
    double nanoseconds(std::int64_t tick) const { return info_.period_ns * static_cast<double>(tick); }
    Time time_of(std::int64_t tick);
    void claim(std::uint64_t query, NodePtr node);
    void settle(NodePtr node);

    BlockBuilder& builder_;
    GpuContextInfo info_;
    const bool has_one_stack_;
    std::unordered_map<std::uint64_t, std::vector<NodePtr>> stacks_;  // by thread
    std::unordered_map<std::uint64_t, NodePtr> queries_;
    bool is_finishing_ = false;

    // One instant on both clocks.
    double gpu_anchor_ = 0;
    Time cpu_anchor_ = 0;
    double rate_ = 1;
    std::int64_t last_tick_ = 0;
    std::uint64_t modulus_ = 0;
    std::uint64_t wraps_ = 0;
};

// Within what a recording can hold, and 0 if it is no number.
inline Time clamped_time(double nanoseconds) {
    return nanoseconds > 0 ? static_cast<Time>(std::min(nanoseconds, static_cast<double>(max_time))) : 0;
}

}  // namespace visor::tracy_wire

#include "worker/tracy/game/gpu_feed.hpp"

#include <bit>

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_wire_contexts = 255;
constexpr std::size_t max_pending_zones = std::size_t{1} << 16;

}  // namespace

void GpuFeed::add(GpuContextId id, const std::vector<GpuZone>& zones) {
    if (!contexts_.contains(id)) {
        const auto known = out_.snapshot().gpu_contexts.find(id);
        if (contexts_.size() == max_wire_contexts || known == out_.snapshot().gpu_contexts.end()) return;
        const GpuContextInfo& info = known->second.info;
        const auto* api = std::ranges::find(gpu_apis, info.api);
        // Older viewers know no name after it.
        api = std::min(api, std::ranges::find(gpu_apis, "Custom"));
        const std::uint64_t wire_id = contexts_.size();
        contexts_[id].id = wire_id;
        // Its times are on the CPU's clock already.
        out_.put({.kind = Kind::gpu_context,
                  .id = wire_id,
                  .value = std::bit_cast<std::uint32_t>(1.0F),
                  .mode = static_cast<std::uint64_t>(api - gpu_apis.begin() + 1)});
        out_.writer.stage(info.name);
        out_.put({.kind = Kind::gpu_context_name, .id = wire_id});
    }
    Context& context = contexts_[id];
    context.pending.insert(context.pending.end(), zones.begin(), zones.end());
    if (context.pending.size() > max_pending_zones) flush(context, max_time);
}

void GpuFeed::flush(Time time) {
    for (auto& [id, context] : contexts_) {
        flush(context, time);
    }
}

void GpuFeed::flush(Context& context, Time time) {
    std::vector<GpuZone>& pending = context.pending;
    const auto later =
        std::partition(pending.begin(), pending.end(), [&](const GpuZone& zone) { return zone.start <= time; });
    std::ranges::sort(pending.begin(), later, {},
                      [](const GpuZone& zone) { return std::tuple(zone.start, zone.depth, zone.end); });
    for (auto zone = pending.begin(); zone != later; ++zone) {
        while (!context.open.empty() &&
               (context.open.back().depth >= zone->depth || context.open.back().end < zone->end ||
                context.open.back().start > zone->start)) {
            close_innermost(context);
        }
        if (context.open.empty())
            context.thread = out_.thread(zone->submitted_on != TrackId::none ? zone->submitted_on : zone->recorded_on);
        context.open.push_back(*zone);
        out_.put({.kind = Kind::gpu_begin,
                  .traits = serial,
                  .time = zone->recorded_at,
                  .thread = context.thread,
                  .key = out_.location(zone->site),
                  .id = context.id});
        put_time(context, zone->start);
    }
    pending.erase(pending.begin(), later);
    while (!context.open.empty() && context.open.back().end <= time) {
        close_innermost(context);
    }
}

void GpuFeed::close_innermost(Context& context) {
    const GpuZone& zone = context.open.back();
    out_.put({.kind = Kind::gpu_end,
              .traits = serial,
              .time = zone.recorded_at,
              .thread = context.thread,
              .id = context.id});
    put_time(context, zone.end);
    context.open.pop_back();
}

// Each query is answered at once, so one id serves for all.
void GpuFeed::put_time(Context& context, Time time) {
    // The viewer takes a step back of two seconds for a counter that has wrapped.
    if (time < context.last - one_second) out_.put({.kind = Kind::gpu_sync, .id = context.id});
    context.last = time;
    out_.put({.kind = Kind::gpu_time, .gpu = time, .id = context.id});
}

}  // namespace visor::tracy_wire

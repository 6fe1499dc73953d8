// What the Vulkan and Direct3D 12 contexts share: which pair of queries each zone has. Not for direct use.
#pragma once

#include <optional>

#include "gpu_track.hpp"

namespace tracy::detail {

// Any thread may record, and one at a time may collect. Zone N has the queries 2N and 2N + 1.
class GpuQueries {
public:
    static constexpr uint32_t capacity = 16384;

    struct Times {
        uint64_t begin;
        uint64_t end;
    };

    GpuQueries(const char* api, double period_ns, uint32_t valid_bits) : track(api, period_ns, valid_bits) {}

    std::optional<uint32_t> begin(const void* commands, VisorSite* site) {
        const VisorGpuMark mark = visor_gpu_mark_zone(site);
        if (mark.site == 0) return std::nullopt;
        const std::lock_guard<std::mutex> lock(mutex_);
        if (free_.empty() && made_ < capacity) free_.push_back(made_++);
        if (free_.empty()) {
            track.count_lost(mark);
            return std::nullopt;
        }
        const uint32_t zone = free_.back();
        free_.pop_back();
        track.begin(commands, 2 * zone, mark);
        return zone;
    }

    void end(const void* commands, uint32_t zone) {
        track.end(commands, 2 * zone + 1);
        const std::lock_guard<std::mutex> lock(mutex_);
        ended_.push_back({zone, visor_gpu_mark().time});
    }

    // `read` gives a zone's times, if both are there. Returns the zones that are done with, for give_back().
    template <typename Read>
    std::vector<uint32_t> collect(Read read) {
        std::unique_lock<std::mutex> lock(mutex_);
        awaited_.insert(awaited_.end(), ended_.begin(), ended_.end());
        ended_.clear();
        lock.unlock();
        const int64_t now = visor_gpu_mark().time;
        std::vector<uint32_t> done;
        const auto settles = [&](const Awaited& each) {
            if (const std::optional<Times> times = read(each.zone)) {
                track.set_time(2 * each.zone, times->begin);
                track.set_time(2 * each.zone + 1, times->end);
            } else if (now - each.since < patience_ns) {
                return false;
            } else {
                track.lose(2 * each.zone);
                track.lose(2 * each.zone + 1);
            }
            done.push_back(each.zone);
            return true;
        };
        awaited_.erase(std::remove_if(awaited_.begin(), awaited_.end(), settles), awaited_.end());
        return done;
    }

    void give_back(uint32_t zone) {
        const std::lock_guard<std::mutex> lock(mutex_);
        free_.push_back(zone);
    }

    // No zone that has been handed out has this number, or a higher one.
    uint32_t extent() {
        const std::lock_guard<std::mutex> lock(mutex_);
        return made_;
    }

    // True four times a second.
    bool wants_calibration() {
        const int64_t now = visor_gpu_mark().time;
        if (now < calibration_due_) return false;
        calibration_due_ = now + 250'000'000;
        return true;
    }

    GpuTrack track;

private:
    // After this long, a zone's commands are taken never to have been submitted.
    static constexpr int64_t patience_ns = 10'000'000'000;

    struct Awaited {
        uint32_t zone;
        int64_t since;
    };

    std::mutex mutex_;
    uint32_t made_ = 0;
    std::vector<uint32_t> free_;
    std::vector<Awaited> ended_;
    // The collector's alone.
    std::vector<Awaited> awaited_;
    int64_t calibration_due_ = 0;
};

// A Context has `queries`, and write(commands, query).
template <typename Context, typename Commands>
class GpuScope {
public:
    GpuScope(Context* context, VisorSite& site, Commands commands, int32_t depth, bool active)
        : context_(context), commands_(commands) {
        if (!active || context == nullptr) return;
        static_cast<void>(depth);  // a GPU zone has no stack
        zone_ = context->queries.begin(commands, &site);
        if (zone_) context->write(commands, 2 * *zone_);
    }
    // For a site that is made at run time.
    GpuScope(Context* context, VisorSite&& site, Commands commands, int32_t depth, bool active)
        : GpuScope(context, site, commands, depth, active && site.id != 0) {}

    GpuScope(const GpuScope&) = delete;
    GpuScope& operator=(const GpuScope&) = delete;

    ~GpuScope() {
        if (!zone_) return;
        context_->write(commands_, 2 * *zone_ + 1);
        context_->queries.end(commands_, *zone_);
    }

private:
    Context* context_;
    Commands commands_;
    std::optional<uint32_t> zone_;
};

}  // namespace tracy::detail

#define VISOR_TRACY_GPU_ZONE(Scope, context, zone, commands, name, color, depth, active) \
    VISOR_TRACY_SITE(TracyConcat(visor_site_, zone), name, color);                       \
    tracy::Scope zone(context, TracyConcat(visor_site_, zone), commands, depth, active)
#define VISOR_TRACY_GPU_TRANSIENT(Scope, context, zone, commands, name, depth, active)                                \
    tracy::Scope zone(context,                                                                                        \
                      visor_tracy_site(TracyLine, TracyFile, VISOR_TERMINATED, TracyFunction, VISOR_TERMINATED, name, \
                                       VISOR_TERMINATED, 0),                                                          \
                      commands, depth, active)

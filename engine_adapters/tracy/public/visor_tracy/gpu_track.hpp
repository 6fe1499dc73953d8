// Tracy's model of a GPU context on <visor/gpu.h>: a zone's two ends each claim a query, whose time comes later.
// Not for direct use.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common.h"

#include <visor/gpu.h>

namespace tracy::detail {

// Any thread. Zones nest on a stack, which is any pointer, such as a command buffer.
class GpuTrack {
public:
    // `marks_late` is for a program that may mark a zone only once it has read the zone's times.
    GpuTrack(const char* api, double period_ns, uint32_t valid_bits, bool marks_late = false)
        : period_ns_(period_ns), marks_late_(marks_late) {
        const VisorGpuSettings settings{sizeof settings, valid_bits, period_ns, "GPU", api};
        context_.reset(visor_gpu_create(&settings));
    }

    void set_name(const char* name, size_t size) {
        visor_gpu_set_name(context_.get(),
                           (size == VISOR_TERMINATED ? std::string(name) : std::string(name, size)).c_str());
    }

    void calibrate(VisorGpuMark before, uint64_t timestamp) {
        visor_gpu_calibrate(context_.get(), before, timestamp);
        const std::lock_guard<std::mutex> lock(mutex_);
        anchor_ = {before.time, timestamp};
    }

    void begin(const void* stack, uint32_t query, VisorGpuMark mark) {
        const std::lock_guard<std::mutex> lock(mutex_);
        std::vector<Place>& open = stacks_[stack];
        // So that a zone which never ends holds a bounded amount.
        if (!open.empty() && open.back().tree->zones.size() == most_zones) open.clear();
        const auto tree = open.empty() ? std::make_shared<Tree>(context_.get(), mark) : open.back().tree;
        open.push_back({tree, tree->zones.size()});
        tree->zones.push_back({mark, 0, 0});
        tree->has_begun.push_back(false);
        tree->missing += 2;
        awaited_[query] = open.back();
    }

    void end(const void* stack, uint32_t query) {
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto open = stacks_.find(stack);
        if (open == stacks_.end()) return;
        const Place& zone = awaited_[query] = std::move(open->second.back());
        open->second.pop_back();
        if (!open->second.empty()) return;
        // Tracy is not told of submits. This is the latest moment that is known to precede this one.
        zone.tree->submit = visor_gpu_mark();
        stacks_.erase(open);
    }

    // A zone's first time is its beginning, whichever of its queries that is for.
    void set_time(uint32_t query, uint64_t timestamp) {
        const std::lock_guard<std::mutex> lock(mutex_);
        const auto place = awaited_.extract(query);
        if (!place) return;
        Tree& tree = *place.mapped().tree;
        const size_t index = place.mapped().index;
        (tree.has_begun[index] ? tree.zones[index].end : tree.zones[index].begin) = timestamp;
        tree.has_begun[index] = true;
        if (--tree.missing == 0) report(tree);
    }

    void count_lost(VisorGpuMark mark) { visor_gpu_report_lost(context_.get(), mark, 1); }

    void lose(uint32_t query) {
        const std::lock_guard<std::mutex> lock(mutex_);
        awaited_.erase(query);
    }

private:
    static constexpr size_t most_zones = 1 << 16;

    // An outermost zone and all within it, which are reported together, or else counted as lost.
    struct Tree {
        Tree(VisorGpuContext* owner, VisorGpuMark first) : context(owner), submit(first) {}
        Tree(const Tree&) = delete;
        Tree& operator=(const Tree&) = delete;
        ~Tree() {
            if (missing != 0) visor_gpu_report_lost(context, submit, zones.size());
        }

        VisorGpuContext* context;
        VisorGpuMark submit;
        std::vector<VisorGpuResult> zones;
        std::vector<bool> has_begun;
        size_t missing = 0;
    };

    struct Place {
        std::shared_ptr<Tree> tree;
        size_t index = 0;
    };

    void report(Tree& tree) {
        if (marks_late_) {
            const auto ticks = static_cast<double>(static_cast<int64_t>(tree.zones.front().begin - anchor_.second));
            const double since = std::clamp(ticks * period_ns_, 0.0, 1e18);
            tree.submit.time = (std::min)(tree.submit.time, anchor_.first + static_cast<int64_t>(since));
            for (VisorGpuResult& each : tree.zones) {
                each.zone.time = (std::min)(each.zone.time, tree.submit.time);
            }
        }
        visor_gpu_report(context_.get(), tree.submit, tree.zones.data(), tree.zones.size());
    }

    // First, so that it outlives the trees.
    std::unique_ptr<VisorGpuContext, void (*)(VisorGpuContext*)> context_{nullptr, visor_gpu_destroy};
    double period_ns_;
    bool marks_late_;
    std::mutex mutex_;
    std::pair<int64_t, uint64_t> anchor_;  // a time and its timestamp
    std::unordered_map<const void*, std::vector<Place>> stacks_;
    std::unordered_map<uint32_t, Place> awaited_;
};

}  // namespace tracy::detail

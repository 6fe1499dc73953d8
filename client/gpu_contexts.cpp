// The table of GPU contexts, from which each recording's collector learns their names and clocks.

#include <atomic>
#include <map>
#include <mutex>

#include "client/gpu_events.hpp"
#include "client/instrumentation.hpp"
#include "client/recorder.hpp"

namespace visor {
namespace {

constexpr std::size_t max_contexts = 4096;

struct Contexts {
    std::mutex mutex;
    std::uint32_t last_id = 0;
    std::map<GpuContextId, GpuContextInfo> live;
    // Kept for the collector, which may have yet to read their last zones.
    std::vector<GpuContextInfo> removed;
};

std::atomic<std::uint64_t> current_version{0};

Contexts& all_contexts() {
    static auto* const contexts = new Contexts;
    return *contexts;
}

template <typename Change>
void change_contexts(Change change) {
    if (threads_are_gone()) return;
    const Unrecorded unrecorded;
    Contexts& contexts = all_contexts();
    const std::lock_guard lock(contexts.mutex);
    change(contexts);
}

}  // namespace

GpuContextId add_gpu_context(GpuContextInfo info) {
    info.id = GpuContextId::none;
    change_contexts([&](Contexts& contexts) {
        if (contexts.live.size() == max_contexts) return;
        info.id = GpuContextId{++contexts.last_id};
        contexts.live[info.id] = info;
        ++current_version;
    });
    return info.id;
}

void update_gpu_context(const GpuContextInfo& info) {
    change_contexts([&](Contexts& contexts) {
        if (const auto found = contexts.live.find(info.id); found != contexts.live.end()) found->second = info;
        ++current_version;
    });
}

void remove_gpu_context(GpuContextId id) {
    change_contexts([&](Contexts& contexts) {
        // With no collector to take them, they would pile up.
        if (contexts.removed.size() == max_contexts) contexts.removed.clear();
        if (auto node = contexts.live.extract(id)) contexts.removed.push_back(std::move(node.mapped()));
        ++current_version;
    });
}

std::vector<GpuContextInfo> changed_gpu_contexts(std::uint64_t& version) {
    std::vector<GpuContextInfo> changed;
    if (version == current_version) return changed;
    change_contexts([&](Contexts& contexts) {
        version = current_version;
        changed.swap(contexts.removed);
        for (const auto& [id, info] : contexts.live) {
            changed.push_back(info);
        }
    });
    return changed;
}

}  // namespace visor

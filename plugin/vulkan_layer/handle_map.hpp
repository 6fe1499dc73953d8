// The layer's state for Vulkan objects, found by their handles.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace visor::layer {

// Any thread. What it finds stays valid while the object does, which Vulkan makes the game ensure.
template <typename Key, typename State>
class HandleMap {
public:
    // Keeps the state that the key has already, if any.
    void add(Key key, std::unique_ptr<State> state) {
        const std::lock_guard lock(mutex_);
        states_.try_emplace(key, std::move(state));
    }

    State* find(Key key) const {
        const std::lock_guard lock(mutex_);
        const auto found = states_.find(key);
        return found != states_.end() ? found->second.get() : nullptr;
    }

    // Call it before the object is destroyed, after which another thread may be given its handle.
    std::unique_ptr<State> take(Key key) {
        const std::lock_guard lock(mutex_);
        auto node = states_.extract(key);
        return node ? std::move(node.mapped()) : nullptr;
    }

private:
    mutable std::mutex mutex_;
    std::unordered_map<Key, std::unique_ptr<State>> states_;
};

// The address of the loader's table. An instance shares it with its physical devices, and a device
// with its queues and command buffers.
using DispatchKey = const void*;

inline DispatchKey dispatch_key(const void* handle) {
    return *static_cast<const DispatchKey*>(handle);
}

}  // namespace visor::layer

// What the layer knows of a device's objects: their names, and what it takes to time passes and follow semaphores.
#pragma once

#include <volk.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "client/gpu_events.hpp"

namespace visor::layer {

// Objects of different types may have equal handles.
struct ObjectKey {
    ObjectKey() = default;
    ObjectKey(VkObjectType of_type, std::uint64_t number) : type(of_type), handle(number) {}
    ObjectKey(VkObjectType of_type, const void* pointer)
        : ObjectKey(of_type, reinterpret_cast<std::uintptr_t>(pointer)) {}

    VkObjectType type = VK_OBJECT_TYPE_UNKNOWN;
    std::uint64_t handle = 0;

    auto operator<=>(const ObjectKey&) const = default;
};

struct PassShape {
    std::uint32_t colors = 0;  // the most in any subpass
    bool has_depth = false;
    std::uint32_t views = 1;  // the same

    // Has more views than any query has room for.
    static PassShape unknown() { return {.views = UINT32_MAX}; }
};

// Any thread.
class Objects {
public:
    struct Object {
        std::string name;
        ObjectKey source;  // a framebuffer's first view, or a view's image
        PassShape pass;
        bool is_timeline = false;
        std::uint64_t semaphore = 0;  // as in SemaphoreUse; 0 while no batch has signalled it
    };

    // In place of whatever had that handle before.
    void add(ObjectKey key, Object object);
    // Call it before the object is destroyed, after which another thread may be given its handle.
    void remove(ObjectKey key);

    // Only for the types whose names are shown.
    void set_name(ObjectKey key, const char* name);
    // Empty if it has none.
    std::string name_of(ObjectKey key) const;
    // The name of a framebuffer, or else of its view, or else of that view's image.
    std::string name_of_target(ObjectKey key) const;

    std::optional<PassShape> shape_of(VkRenderPass pass) const;

    // Nothing for a wait that no batch can meet, such as that for a swapchain's image.
    std::optional<SemaphoreUse> use_semaphore(VkSemaphore handle, std::uint64_t value, bool signals);

private:
    mutable std::mutex mutex_;
    std::map<ObjectKey, Object> objects_;
};

}  // namespace visor::layer

#include "plugin/vulkan_layer/objects.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "client/instrumentation.hpp"
#include "client/text.hpp"

namespace visor::layer {
namespace {

// The end of each of these is hooked. A name of any other would never leave.
constexpr std::array named_types{VK_OBJECT_TYPE_COMMAND_BUFFER, VK_OBJECT_TYPE_FRAMEBUFFER, VK_OBJECT_TYPE_IMAGE,
                                 VK_OBJECT_TYPE_IMAGE_VIEW,     VK_OBJECT_TYPE_PIPELINE,    VK_OBJECT_TYPE_QUEUE,
                                 VK_OBJECT_TYPE_RENDER_PASS,    VK_OBJECT_TYPE_SEMAPHORE};

constinit std::atomic<std::uint64_t> last_semaphore = 0;

}  // namespace

void Objects::add(ObjectKey key, Object object) {
    const std::lock_guard lock(mutex_);
    objects_[key] = std::move(object);
}

void Objects::remove(ObjectKey key) {
    const std::lock_guard lock(mutex_);
    objects_.erase(key);
}

void Objects::set_name(ObjectKey key, const char* name) {
    if (key.handle == 0 || std::ranges::count(named_types, key.type) == 0) return;
    const std::lock_guard lock(mutex_);
    objects_[key].name = cut_to(255, text_of(name));
}

std::string Objects::name_of(ObjectKey key) const {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(key);
    return found != objects_.end() ? found->second.name : "";
}

std::string Objects::name_of_target(ObjectKey key) const {
    const std::lock_guard lock(mutex_);
    for (auto found = objects_.find(key); found != objects_.end(); found = objects_.find(found->second.source)) {
        if (!found->second.name.empty()) return found->second.name;
    }
    return "";
}

std::optional<PassShape> Objects::shape_of(VkRenderPass pass) const {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find({VK_OBJECT_TYPE_RENDER_PASS, pass});
    return found != objects_.end() ? std::optional(found->second.pass) : std::nullopt;
}

std::optional<SemaphoreUse> Objects::use_semaphore(VkSemaphore handle, std::uint64_t value, bool signals) {
    std::unique_lock lock(mutex_);
    const auto found = objects_.find({VK_OBJECT_TYPE_SEMAPHORE, handle});
    if (found == objects_.end()) return std::nullopt;
    Object& object = found->second;
    if (object.is_timeline ? object.semaphore == 0 : signals) object.semaphore = ++last_semaphore;
    SemaphoreUse use{object.semaphore, object.is_timeline ? value : 0, SiteId::none, signals};
    if (!object.is_timeline && !signals) object.semaphore = 0;
    if (use.semaphore == 0) return std::nullopt;
    const std::string name = signals ? "" : object.name;
    lock.unlock();
    if (!name.empty()) use.name = site_id(name);
    return use;
}

}  // namespace visor::layer

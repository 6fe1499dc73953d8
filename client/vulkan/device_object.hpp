// Ownership of Visor's own Vulkan objects, and failed calls as exceptions.
#pragma once

#include <volk.h>

#include <utility>

namespace visor {

// Throws std::runtime_error, which names the call and the result, unless that is VK_SUCCESS.
void require_success(VkResult result, const char* call);

template <typename Handle>
class DeviceObject {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    DeviceObject() = default;
    DeviceObject(VkDevice device, Handle handle, Destroy destroy)
        : device_(device), handle_(handle), destroy_(destroy) {}

    // `create` is a vkCreate function, and `call` its name.
    template <typename Create, typename Info>
    DeviceObject(VkDevice device, Create create, Destroy destroy, const Info& info, const char* call)
        : device_(device), destroy_(destroy) {
        require_success(create(device, &info, nullptr, &handle_), call);
    }

    DeviceObject(DeviceObject&& other) noexcept { *this = std::move(other); }
    DeviceObject& operator=(DeviceObject&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~DeviceObject() {
        if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
    }

    const Handle& get() const { return handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

}  // namespace visor

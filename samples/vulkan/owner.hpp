// Makes Vulkan objects, and destroys them in reverse order when it goes.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include <volk.h>

namespace sample {

inline void check(VkResult result, const char* action) {
    if (result < 0) throw std::runtime_error(std::string("cannot ") + action + ": VkResult " + std::to_string(result));
}

// Calls one of Vulkan's functions that fill in a count and then an array.
template <typename Item, typename Function, typename... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

class Owner {
public:
    Owner() = default;
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;

    ~Owner() {
        for (; !undo_.empty(); undo_.pop_back()) {
            undo_.back()();
        }
    }

    void on_destruction(std::function<void()> undo) { undo_.push_back(std::move(undo)); }

    template <typename Info, typename Handle>
    Handle make(VkDevice device,
                VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device, &info, nullptr, &handle), "create a Vulkan object");
        on_destruction([=] { destroy(device, handle, nullptr); });
        return handle;
    }

private:
    std::vector<std::function<void()>> undo_;
};

}  // namespace sample

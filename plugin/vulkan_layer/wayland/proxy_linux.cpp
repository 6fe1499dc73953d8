#include "plugin/vulkan_layer/wayland/proxy.hpp"

#include <memory>

#include "plugin/vulkan_layer/shared_library.hpp"

namespace visor::layer::wayland {

const Client& client() {
    static const Client symbols = [] {
        const SharedLibrary library("libwayland-client.so.0");
#define VISOR_WAYLAND_FIND(name) library.find<decltype(&wl_##name)>("wl_" #name),
        return Client{VISOR_WAYLAND_SYMBOLS(VISOR_WAYLAND_FIND)};
#undef VISOR_WAYLAND_FIND
    }();
    return symbols;
}

Proxy::~Proxy() {
    if (proxy_ == nullptr) return;
    if (destructor_) send(*destructor_);
    client().proxy_destroy(proxy_);
}

Proxy Proxy::bind(std::uint32_t name, Kind kind) const {
    return {client().proxy_marshal_constructor_versioned(proxy_, WL_REGISTRY_BIND, kind.interface, kind.version, name,
                                                         kind.interface->name, kind.version, nullptr),
            kind.destructor};
}

void Proxy::listen(const void* listener, void* data) const {
    client().proxy_add_listener(proxy_, static_cast<void (**)()>(const_cast<void*>(listener)), data);
}

// Through a wrapper, so that no event can reach the game's queue before the registry has its own.
Proxy registry_of(wl_display* display, wl_event_queue* queue) {
    const Client& wl = client();
    const std::unique_ptr<void, void (*)(void*)> wrapper(wl.proxy_create_wrapper(display), wl.proxy_wrapper_destroy);
    if (!wrapper) throw std::bad_alloc();
    auto* const proxy = static_cast<wl_proxy*>(wrapper.get());
    wl.proxy_set_queue(proxy, queue);
    return {wl.proxy_marshal_constructor_versioned(proxy, WL_DISPLAY_GET_REGISTRY, wl.registry_interface, 1, nullptr),
            std::nullopt};
}

}  // namespace visor::layer::wayland

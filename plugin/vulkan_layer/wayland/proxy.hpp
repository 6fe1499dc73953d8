// Objects of the Wayland protocol, through a libwayland-client that is opened at run time.
#pragma once

#include <wayland-client.h>

#include <cstdint>
#include <new>
#include <optional>
#include <utility>

namespace visor::layer::wayland {

// clang-format off
#define VISOR_WAYLAND_SYMBOLS(X) \
    X(display_connect) X(display_create_queue) X(display_disconnect) X(display_dispatch_queue_pending) \
    X(display_flush) X(display_roundtrip) X(event_queue_destroy) X(proxy_add_listener) X(proxy_create_wrapper) \
    X(proxy_destroy) X(proxy_marshal) X(proxy_marshal_constructor_versioned) X(proxy_set_queue) \
    X(proxy_wrapper_destroy) X(buffer_interface) X(compositor_interface) X(keyboard_interface) X(output_interface) \
    X(pointer_interface) X(registry_interface) X(seat_interface) X(shm_interface) X(shm_pool_interface) \
    X(subcompositor_interface) X(subsurface_interface) X(surface_interface)
// clang-format on

// The library's symbols, without their prefix.
struct Client {
#define VISOR_WAYLAND_MEMBER(name) decltype(&wl_##name) name;  // NOLINT(bugprone-macro-parentheses)
    VISOR_WAYLAND_SYMBOLS(VISOR_WAYLAND_MEMBER)
#undef VISOR_WAYLAND_MEMBER
};

// The first call may throw std::runtime_error.
const Client& client();

// Owns one object. What it makes has its event queue.
class Proxy {
public:
    Proxy() = default;
    // `destructor` is the request that ends the object, if its interface has one.
    Proxy(wl_proxy* proxy, std::optional<std::uint32_t> destructor) : proxy_(proxy), destructor_(destructor) {
        if (proxy == nullptr) throw std::bad_alloc();
    }
    Proxy(Proxy&& other) noexcept { *this = std::move(other); }
    Proxy& operator=(Proxy&& other) noexcept {
        std::swap(proxy_, other.proxy_);
        std::swap(destructor_, other.destructor_);
        return *this;
    }
    ~Proxy();

    explicit operator bool() const { return proxy_ != nullptr; }
    wl_proxy* get() const { return proxy_; }

    template <typename... Arguments>
    void send(std::uint32_t request, Arguments... arguments) const {
        client().proxy_marshal(proxy_, request, arguments...);
    }

    struct Kind {
        const wl_interface* interface;
        std::optional<std::uint32_t> destructor;
        std::uint32_t version = 1;
    };

    // For a request whose first argument is the new object.
    template <typename... Arguments>
    Proxy make(std::uint32_t request, Kind kind, Arguments... arguments) const {
        return {client().proxy_marshal_constructor_versioned(proxy_, request, kind.interface, kind.version, nullptr,
                                                             arguments...),
                kind.destructor};
    }
    // For a registry.
    Proxy bind(std::uint32_t name, Kind kind) const;

    // The listener must outlive the object.
    void listen(const void* listener, void* data) const;

private:
    wl_proxy* proxy_ = nullptr;
    std::optional<std::uint32_t> destructor_;
};

// Its events go to `queue`, or with null to the display's own.
Proxy registry_of(wl_display* display, wl_event_queue* queue);

// For the events that a listener has no use for.
template <typename... Arguments>
void ignore(Arguments... /*arguments*/) {}

}  // namespace visor::layer::wayland

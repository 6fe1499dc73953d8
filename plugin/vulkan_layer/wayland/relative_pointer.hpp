// The protocol by which a pointer still reports its motion while it is locked. libwayland-client has only the core's
// tables.
#pragma once

#include <wayland-util.h>

#include <cstdint>

namespace visor::layer::wayland::relative_pointer {

// The first request of both interfaces, and the second of the manager.
constexpr std::uint32_t destroy = 0;
constexpr std::uint32_t get = 1;

struct Listener {
    void (*motion)(void* data, void* pointer, std::uint32_t time_high, std::uint32_t time_low, wl_fixed_t dx,
                   wl_fixed_t dy, wl_fixed_t raw_dx, wl_fixed_t raw_dy);
};

inline const wl_interface* no_types[6]{};
inline constexpr wl_message requests[] = {{"destroy", "", no_types}, {"get_relative_pointer", "no", no_types}};
inline constexpr wl_message events[] = {{"relative_motion", "uuffff", no_types}};
inline constexpr wl_interface manager_interface{"zwp_relative_pointer_manager_v1", 1, 2, requests, 0, nullptr};
inline constexpr wl_interface interface { "zwp_relative_pointer_v1", 1, 1, requests, 1, events };

}  // namespace visor::layer::wayland::relative_pointer

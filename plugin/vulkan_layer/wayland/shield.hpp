// An invisible surface over the game's, which gets the pointer during inspection.
#pragma once

#include "plugin/vulkan_layer/wayland/proxy.hpp"

namespace visor::layer::wayland {

struct Globals {
    Proxy compositor;
    Proxy subcompositor;
    Proxy shm;
};

// It appears with the game's next present.
class Shield {
public:
    // The globals must all be there, and outlive it.
    Shield(const Globals& globals, wl_surface* game_surface);

    bool is(const wl_surface* surface) const { return static_cast<const void*>(surface) == surface_.get(); }
    // A parent does not clip it, so it must follow the game's size. Throws std::system_error.
    void resize(int width, int height);

private:
    const Globals& globals_;
    Proxy buffer_;
    Proxy surface_;
    Proxy subsurface_;
    std::pair<int, int> size_;
};

}  // namespace visor::layer::wayland

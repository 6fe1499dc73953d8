#include "plugin/vulkan_layer/wayland/shield.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

namespace visor::layer::wayland {
namespace {

// Zeros, which take no memory until the compositor reads them.
class BlankFile {
public:
    explicit BlankFile(int bytes) {
        if (descriptor >= 0 && ftruncate(descriptor, bytes) == 0) return;
        const int cause = errno;
        close(descriptor);
        throw std::system_error(cause, std::generic_category(), "cannot make a surface for the mouse");
    }
    ~BlankFile() { close(descriptor); }
    BlankFile(const BlankFile&) = delete;
    BlankFile& operator=(const BlankFile&) = delete;

    const int descriptor = memfd_create("visor-shield", MFD_CLOEXEC);
};

}  // namespace

Shield::Shield(const Globals& globals, wl_surface* game_surface)
    : globals_(globals),
      surface_(globals.compositor.make(WL_COMPOSITOR_CREATE_SURFACE, {client().surface_interface, WL_SURFACE_DESTROY})),
      subsurface_(globals.subcompositor.make(WL_SUBCOMPOSITOR_GET_SUBSURFACE,
                                             {client().subsurface_interface, WL_SUBSURFACE_DESTROY}, surface_.get(),
                                             game_surface)) {}

void Shield::resize(int width, int height) {
    constexpr int longest_side = 16'384;
    if (width > longest_side || height > longest_side || size_ == std::pair(width, height)) return;
    const int bytes = 4 * width * height;
    const BlankFile file(bytes);
    const Proxy pool = globals_.shm.make(WL_SHM_CREATE_POOL, {client().shm_pool_interface, WL_SHM_POOL_DESTROY},
                                         file.descriptor, bytes);
    Proxy buffer = pool.make(WL_SHM_POOL_CREATE_BUFFER, {client().buffer_interface, WL_BUFFER_DESTROY}, 0, width,
                             height, 4 * width, WL_SHM_FORMAT_ARGB8888);
    surface_.send(WL_SURFACE_ATTACH, buffer.get(), 0, 0);
    surface_.send(WL_SURFACE_DAMAGE, 0, 0, width, height);
    surface_.send(WL_SURFACE_COMMIT);
    buffer_ = std::move(buffer);
    size_ = {width, height};
}

}  // namespace visor::layer::wayland

#include "plugin/vulkan_layer/wayland/surface_size.hpp"

#include <memory>
#include <string_view>
#include <vector>

#include "client/log.hpp"
#include "plugin/vulkan_layer/wayland/proxy.hpp"

namespace visor::layer::wayland {
namespace {

struct Outputs {
    Proxy registry;
    std::vector<Proxy> bound;
    int scale = 1;
};

constexpr wl_output_listener output_listener{ignore, ignore, ignore,
                                             [](void* data, wl_output* /*output*/, std::int32_t scale) {
                                                 int& greatest = static_cast<Outputs*>(data)->scale;
                                                 greatest = std::max(greatest, scale);
                                             }};

constexpr wl_registry_listener outputs_listener{
    [](void* data, wl_registry* /*registry*/, std::uint32_t name, const char* interface, std::uint32_t version) {
        if (interface != std::string_view("wl_output") || version < WL_OUTPUT_SCALE_SINCE_VERSION) return;
        auto& outputs = *static_cast<Outputs*>(data);
        guarded([&] {
            const Proxy::Kind kind{client().output_interface, std::nullopt, WL_OUTPUT_SCALE_SINCE_VERSION};
            outputs.bound.emplace_back(outputs.registry.bind(name, kind)).listen(&output_listener, data);
        });
    },
    ignore};

}  // namespace

int greatest_output_scale() {
    const Client& wl = client();
    const std::unique_ptr<wl_display, void (*)(wl_display*)> display(wl.display_connect(nullptr),
                                                                     wl.display_disconnect);
    if (!display) return 1;
    Outputs outputs{registry_of(display.get(), nullptr)};
    outputs.registry.listen(&outputs_listener, &outputs);
    // One for the list of outputs, and one for their scales.
    if (wl.display_roundtrip(display.get()) >= 0) wl.display_roundtrip(display.get());
    return outputs.scale;
}

}  // namespace visor::layer::wayland

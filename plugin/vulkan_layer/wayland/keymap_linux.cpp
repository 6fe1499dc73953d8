#include "plugin/vulkan_layer/wayland/keymap.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include <array>
#include <utility>

#include "plugin/vulkan_layer/shared_library.hpp"

namespace visor::layer::wayland {
namespace {

const SharedLibrary& xkbcommon() {
    static const SharedLibrary library("libxkbcommon.so.0");
    return library;
}

#define VISOR_XKB(name) xkbcommon().find<decltype(&xkb_##name)>("xkb_" #name)

std::shared_ptr<xkb_state> compile_keymap(const std::string& source) {
    const std::shared_ptr<xkb_context> context(VISOR_XKB(context_new)(XKB_CONTEXT_NO_DEFAULT_INCLUDES),
                                               VISOR_XKB(context_unref));
    if (!context) return nullptr;
    const std::shared_ptr<xkb_keymap> keymap(
        VISOR_XKB(keymap_new_from_string)(context.get(), source.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                          XKB_KEYMAP_COMPILE_NO_FLAGS),
        VISOR_XKB(keymap_unref));
    if (!keymap) return nullptr;
    return {VISOR_XKB(state_new)(keymap.get()), VISOR_XKB(state_unref)};
}

}  // namespace

void Keymap::load(int descriptor, std::uint32_t size) {
    void* const mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (mapped == MAP_FAILED) return;
    const std::shared_ptr<void> mapping(mapped, [size](void* address) { munmap(address, size); });
    source_.assign(static_cast<const char*>(mapped), size);
}

std::string Keymap::text_of(std::uint32_t code) {
    if (!source_.empty()) state_ = compile_keymap(std::exchange(source_, {}));
    if (!state_) return {};
    VISOR_XKB(state_update_mask)
    (state_.get(), modifiers.depressed, modifiers.latched, modifiers.locked, 0, 0, modifiers.layout);
    std::array<char, 32> text{};
    constexpr std::uint32_t xkb_code_offset = 8;
    VISOR_XKB(state_key_get_utf8)(state_.get(), code + xkb_code_offset, text.data(), text.size());
    const auto first = static_cast<unsigned char>(text[0]);
    return first < ' ' || first == 0x7F ? "" : text.data();
}

}  // namespace visor::layer::wayland

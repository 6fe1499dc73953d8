#include "overlay/renderers/texture_copies.hpp"

#include <atomic>
#include <cstring>

namespace visor {

ImTextureID new_texture_id() {
    static std::atomic<ImTextureID> last{0};
    return ++last;
}

ImTextureRect whole_of(const ImTextureData& texture) {
    return {0, 0, static_cast<unsigned short>(texture.Width), static_cast<unsigned short>(texture.Height)};
}

void copy_texels(const ImTextureData& source, ImTextureRect area, ImU32* to, std::size_t pitch) {
    for (std::size_t row = area.y; row < std::size_t{area.y} + area.h; ++row, to += pitch) {
        const unsigned char* from = source.Pixels + (row * source.Width + area.x) * source.BytesPerPixel;
        if (source.Format == ImTextureFormat_RGBA32) {
            std::memcpy(to, from, area.w * sizeof(ImU32));
        } else {
            std::transform(from, from + area.w, to, [](unsigned char alpha) { return IM_COL32(255, 255, 255, alpha); });
        }
    }
}

}  // namespace visor

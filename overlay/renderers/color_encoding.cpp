#include "overlay/renderers/color_encoding.hpp"

namespace visor {
namespace {

constexpr float scrgb_unit_nits = 80;
constexpr float pq_unit_nits = 10'000;

bool encodes_on_write(VkFormat format) {
    return format == VK_FORMAT_R8G8B8A8_SRGB || format == VK_FORMAT_B8G8R8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32 || format == VK_FORMAT_R8G8B8_SRGB ||
           format == VK_FORMAT_B8G8R8_SRGB;
}

}  // namespace

ColorEncoding color_encoding(const RenderTarget& target) {
    switch (target.color_space) {
        case VK_COLOR_SPACE_HDR10_ST2084_EXT:
            return {Transfer::pq, target.white_nits / pq_unit_nits};
        case VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT:
            return {Transfer::linear, target.white_nits / scrgb_unit_nits};
        case VK_COLOR_SPACE_BT709_LINEAR_EXT:
            return {Transfer::linear};
        default:
            return {encodes_on_write(target.format) ? Transfer::linear : Transfer::srgb};
    }
}

}  // namespace visor

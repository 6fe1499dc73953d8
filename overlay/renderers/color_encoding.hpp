// What a shader must write to a target for the UI's sRGB colours to be shown as they are meant.
#pragma once

#include <cstdint>

#include "overlay/renderers/vulkan_target.hpp"

namespace visor {

enum class Transfer : std::uint32_t {
    srgb,
    linear,  // with sRGB's primaries
    pq,      // with BT.2020's primaries
};

struct ColorEncoding {
    Transfer transfer = Transfer::srgb;
    float white = 1;  // the linear value of white
};

// A colour space other than HDR10 and the linear ones with sRGB's primaries is taken for sRGB.
ColorEncoding color_encoding(const RenderTarget& target);

}  // namespace visor

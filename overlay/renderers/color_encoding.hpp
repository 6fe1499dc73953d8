// What a shader must write to a target for the UI's sRGB colours to be shown as they are meant.
#pragma once

#include <cstdint>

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

inline ColorEncoding hdr10_encoding(float white_nits) {
    return {Transfer::pq, white_nits / 10'000};
}

inline ColorEncoding scrgb_encoding(float white_nits) {
    return {Transfer::linear, white_nits / 80};
}

}  // namespace visor

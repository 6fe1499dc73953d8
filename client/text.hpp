// The game's strings as the client takes them in.
#pragma once

#include <cstring>
#include <string_view>

#include <visor/visor.h>

namespace visor {

inline std::string_view text_of(const char* text, std::size_t size = VISOR_TERMINATED) {
    if (text == nullptr) return "";
    return {text, size == VISOR_TERMINATED ? std::strlen(text) : size};
}

// At most `limit` bytes, and no part of a UTF-8 character.
inline std::string_view cut_to(std::size_t limit, std::string_view text) {
    if (text.size() <= limit) return text;
    for (int step = 0; step < 3 && limit > 0 && (text[limit] & 0xC0) == 0x80; ++step) {
        --limit;
    }
    return text.substr(0, limit);
}

}  // namespace visor

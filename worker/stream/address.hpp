// Where a game listens, as a user writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace visor {

struct Address {
    std::string host;
    std::uint16_t port = 0;

    // "HOST:PORT", with an IPv6 host in brackets.
    std::string text() const;
};

// That form, or "PORT" alone for loopback.
std::optional<Address> parse_address(std::string_view text);

}  // namespace visor

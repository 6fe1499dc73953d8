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
    bool is_tracy = false;  // what listens there speaks Tracy's protocol

    // "HOST:PORT", with an IPv6 host in brackets, and for Tracy with "tracy://" in front.
    std::string text() const;
};

// "HOST:PORT", or "PORT" alone for loopback.
std::optional<Address> parse_address(std::string_view text);
// For a viewer: the same with or without "tracy://", after which the port may be left out.
std::optional<Address> parse_game_address(std::string_view text);

}  // namespace visor

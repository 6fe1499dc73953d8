// What a game and a viewer say to each other. docs/streaming.md has the layout.
#pragma once

#include <array>

#include "worker/blocks/bytes.hpp"

namespace visor::protocol {

// The versions that one side speaks.
struct Versions {
    std::uint32_t oldest = 1;
    std::uint32_t newest = 1;

    bool overlap(Versions other) const { return std::max(oldest, other.oldest) <= std::min(newest, other.newest); }
    // "version 1" or "versions 2 to 3"
    std::string text() const;
};

// Each side's first bytes. No version may change their form.
using Greeting = std::array<std::uint8_t, 16>;

Greeting greeting(Versions versions = {});
// Whether these can be the first bytes of one.
bool begins_greeting(ByteSpan bytes);
Versions versions_in(const Greeting& greeting);

// Blocks follow. These types never reach a history or a file.
enum class Message : std::uint16_t {
    hello = 128,
    welcome,
    refusal,
    want_update,
    update,
    missed,
    parameter,
    pause,
    sample,
};

enum class Refusal : std::uint8_t { token, full };

constexpr std::size_t max_viewers = 16;
constexpr std::size_t max_token_bytes = 1024;
constexpr std::size_t max_request_bytes = 4096;  // of a payload from a viewer
constexpr std::size_t max_update_bytes = std::size_t{256} << 20;

inline Message message_of(const Block& block) {
    return Message{raw(block.series().type)};
}

BlockPtr encode(Message message, const ByteWriter& payload = {}, TimeRange range = {});
BlockPtr encode(Message message, std::uint64_t number, TimeRange range = {});

inline void append(Bytes& out, const BlockPtr& block) {
    out.insert(out.end(), block->stored().begin(), block->stored().end());
}

}  // namespace visor::protocol

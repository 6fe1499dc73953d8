#include "worker/stream/protocol.hpp"

#include <fmt/core.h>

namespace visor::protocol {
namespace {

constexpr std::array<std::uint8_t, 8> magic{0x89, 'V', 'I', 'S', 'O', 'R', 'S', '\n'};

}  // namespace

std::string Versions::text() const {
    return oldest == newest ? fmt::format("version {}", oldest) : fmt::format("versions {} to {}", oldest, newest);
}

Greeting greeting(Versions versions) {
    Greeting bytes{};
    std::memcpy(bytes.data(), magic.data(), magic.size());
    std::memcpy(&bytes[magic.size()], &versions, sizeof versions);
    return bytes;
}

bool begins_greeting(ByteSpan bytes) {
    const std::size_t count = std::min(bytes.size(), magic.size());
    return std::ranges::equal(bytes.first(count), ByteSpan(magic).first(count));
}

Versions versions_in(const Greeting& greeting) {
    Versions versions;
    std::memcpy(&versions.oldest, &greeting[magic.size()], sizeof versions.oldest);
    std::memcpy(&versions.newest, &greeting[magic.size() + sizeof versions.oldest], sizeof versions.newest);
    return versions;
}

BlockPtr encode(Message message, const ByteWriter& payload, TimeRange range) {
    return std::make_shared<const Block>(Series{BlockType{raw(message)}}, range, 0, payload.bytes());
}

BlockPtr encode(Message message, std::uint64_t number, TimeRange range) {
    ByteWriter payload;
    payload.number(number);
    return encode(message, payload, range);
}

}  // namespace visor::protocol

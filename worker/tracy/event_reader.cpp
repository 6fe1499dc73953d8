#include "worker/tracy/event_reader.hpp"

#include <cstring>
#include <utility>

#include <fmt/core.h>
#include <lz4.h>

namespace visor::tracy_wire {
namespace {

constexpr std::ptrdiff_t lz4_reach = 65'536;

const std::uint8_t* take_bytes(ByteSpan& rest, std::size_t count) {
    if (count > rest.size()) throw FormatError("an event runs past the end of its block");
    return std::exchange(rest, rest.subspan(count)).data();
}

std::uint64_t take_number(ByteSpan& rest, std::size_t bytes) {
    std::uint64_t number = 0;
    // A copy of fixed size is one load.
    const bool has_room = rest.size() >= sizeof number;
    const std::uint8_t* const at = take_bytes(rest, bytes);
    has_room ? std::memcpy(&number, at, sizeof number) : std::memcpy(&number, at, bytes);
    return number & ~std::uint64_t{0} >> (64 - 8 * bytes);
}

}  // namespace

Bytes Unpacker::unpack(ByteSpan packed) {
    const int size = LZ4_decompress_safe_usingDict(
        reinterpret_cast<const char*>(packed.data()), reinterpret_cast<char*>(room_.data()),
        static_cast<int>(packed.size()), static_cast<int>(room_.size()), reinterpret_cast<const char*>(recent_.data()),
        static_cast<int>(recent_.size()));
    if (size < 0) throw FormatError("a block cannot be decompressed");
    Bytes plain(room_.begin(), room_.begin() + size);
    recent_.insert(recent_.end(), plain.end() - std::min<std::ptrdiff_t>(size, lz4_reach), plain.end());
    recent_.erase(recent_.begin(), recent_.end() - std::min(std::ssize(recent_), lz4_reach));
    return plain;
}

Event EventReader::read(ByteSpan& rest) {
    const std::uint8_t number = *take_bytes(rest, 1);
    if (number >= protocol_.types.size()) {
        throw FormatError(fmt::format("it has an event of type {}, which protocol {} lacks", number, protocol_.number));
    }
    const EventType& type = protocol_.types[number];
    Event event{type.kind, type.traits};
    for (const Field& field : type.fields) {
        std::uint64_t value = take_number(rest, field.bytes);
        if (static_cast<std::int64_t>(value) >= 0) value += field.bias;
        if (field.form == Field::Form::payload) {
            event.payload = {reinterpret_cast<const char*>(take_bytes(rest, value)), value};
            continue;
        }
        if (field.form != Field::Form::plain) value = references_[raw(field.reference)] += value;
        std::memcpy(reinterpret_cast<char*>(&event) + field.offset, &value, sizeof value);
    }
    if (event.kind == Kind::thread) references_[raw(Reference::thread)] = 0;
    return event;
}

bool reads_as(const Protocol& protocol, ByteSpan plain) {
    EventReader reader(protocol);
    try {
        // Read out of step, any zero byte is a zone's text that has none ahead of it.
        for (bool has_text = false; !plain.empty();) {
            const Kind kind = reader.read(plain).kind;
            if ((kind == Kind::zone_text || kind == Kind::zone_name) && !has_text) return false;
            has_text = kind == Kind::text || (has_text && kind == Kind::other);
        }
    } catch (const FormatError&) {
        return false;
    }
    return true;
}

}  // namespace visor::tracy_wire

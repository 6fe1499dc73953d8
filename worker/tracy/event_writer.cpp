#include "worker/tracy/event_writer.hpp"

#include <cstring>
#include <utility>

#include <lz4.h>

#include "client/text.hpp"

namespace visor::tracy_wire {
namespace {

// With room to write a whole word for the last field.
constexpr std::size_t max_fixed_bytes = 48;
// The viewer is on this machine, and the time is the game's.
constexpr int lz4_haste = 4096;

}  // namespace

EventWriter::EventWriter(const Protocol& protocol) : protocol_(protocol), numbers_(index_of(Kind::other, 1)) {
    for (std::size_t number = protocol.types.size(); number-- > 0;) {
        const EventType& type = protocol.types[number];
        numbers_[index_of(type.kind, type.traits)].push_back(static_cast<std::uint8_t>(number));
    }
}

void EventWriter::put(const Event& event) {
    if (plain_size_ + max_fixed_bytes + event.payload.size() > plain_.size()) finish_block();
    for (const std::uint8_t number : numbers_[index_of(event.kind, event.traits)]) {
        if (put_as(number, event)) return;
    }
    throw std::logic_error("an event has no form in Tracy's protocol");
}

// A layout has at most one field that may not fit, and it is the only one with a reference.
bool EventWriter::put_as(std::uint8_t number, const Event& event) {
    std::uint8_t* at = &plain_[plain_size_];
    *at++ = number;
    for (const Field& field : protocol_.types[number].fields) {
        std::int64_t value = std::ssize(event.payload);
        if (field.form != Field::Form::payload)
            std::memcpy(&value, reinterpret_cast<const char*>(&event) + field.offset, sizeof value);
        if (field.form != Field::Form::plain) {
            std::int64_t& reference = references_[raw(field.reference)];
            value -= reference;
            if (!field.holds(value)) return false;
            if (field.form != Field::Form::payload) reference += value;
            if (value >= 0) value -= field.bias;
        }
        std::memcpy(at, &value, sizeof value);
        at += field.bytes;
    }
    plain_size_ = static_cast<std::size_t>(std::ranges::copy(event.payload, at).out - plain_.data());
    return true;
}

void EventWriter::stage(std::string_view text, Kind slot) {
    put({.kind = slot, .payload = cut_to(UINT16_MAX, text)});
}

void EventWriter::select(std::uint32_t thread) {
    if (std::exchange(thread_, thread) == thread) return;
    put({.kind = Kind::thread, .thread = thread});
    references_[raw(Reference::thread)] = 0;
}

void EventWriter::finish_block() {
    if (plain_size_ == 0) return;
    const int plain_size = static_cast<int>(std::exchange(plain_size_, 0));
    const std::size_t start = blocks_.size();
    int size = LZ4_compressBound(plain_size);
    blocks_.resize(start + sizeof size + static_cast<std::size_t>(size));
    size = LZ4_compress_fast(reinterpret_cast<const char*>(plain_.data()),
                             reinterpret_cast<char*>(&blocks_[start + sizeof size]), plain_size, size, lz4_haste);
    std::memcpy(&blocks_[start], &size, sizeof size);
    blocks_.resize(start + sizeof size + static_cast<std::size_t>(size));
}

Bytes EventWriter::take() {
    finish_block();
    return std::exchange(blocks_, {});
}

}  // namespace visor::tracy_wire

// From the blocks that a Tracy client sends to its events. All calls throw FormatError.
#pragma once

#include "worker/tracy/protocol.hpp"

namespace visor::tracy_wire {

// A block can refer to the text of those before it.
class Unpacker {
public:
    Bytes unpack(ByteSpan packed);

private:
    Bytes recent_;
    Bytes room_ = Bytes(max_plain_block);
};

// For one session, from its start.
class EventReader {
public:
    explicit EventReader(const Protocol& protocol) : protocol_(protocol) {}

    // Takes an event off the front of a plain block, into which its payload points.
    Event read(ByteSpan& rest);

private:
    const Protocol& protocol_;
    std::array<std::uint64_t, 5> references_{};
};

// Whether this can be a session's first block. It does not throw.
bool reads_as(const Protocol& protocol, ByteSpan plain);

}  // namespace visor::tracy_wire

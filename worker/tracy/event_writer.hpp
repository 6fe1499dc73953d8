// From events to the blocks that a Tracy viewer reads. For one session, from its start.
#pragma once

#include "worker/tracy/protocol.hpp"

namespace visor::tracy_wire {

class EventWriter {
public:
    explicit EventWriter(const Protocol& protocol);

    const Protocol& protocol() const { return protocol_; }
    bool has(Kind kind) const { return !numbers_[index_of(kind, 0)].empty(); }

    // In the shortest form that holds it. The protocol must have one.
    void put(const Event& event);
    // For the event behind it.
    void stage(std::string_view text, Kind slot = Kind::text);
    // The events that follow are this thread's.
    void select(std::uint32_t thread);

    std::size_t size() const { return blocks_.size() + plain_size_; }
    // The blocks since the last call, each with its size in front.
    Bytes take();

private:
    static std::size_t index_of(Kind kind, std::uint8_t traits) { return std::size_t{raw(kind)} * 64 + traits; }

    bool put_as(std::uint8_t number, const Event& event);
    void finish_block();

    const Protocol& protocol_;
    std::vector<Bytes> numbers_;  // of each kind and traits, shortest first
    std::array<std::int64_t, 5> references_{};
    std::uint32_t thread_ = 0;
    Bytes plain_ = Bytes(max_plain_block);
    std::size_t plain_size_ = 0;
    Bytes blocks_;
};

}  // namespace visor::tracy_wire

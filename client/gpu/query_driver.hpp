// What a graphics API does for the timer: reset queries, read them, and read its clock.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace visor::gpu {

struct SlotRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

// The timer makes one call at a time. None may wait for the GPU. A call that fails, as when the
// device is lost, throws std::runtime_error. Queues are numbered in the order they were added.
class QueryDriver {
public:
    virtual ~QueryDriver() = default;

    // Sees to it that no value from before the queue's next submit is read from the slots. With `in_flight`, an earlier
    // submit may still write some of them. Returns a ticket for has_reset.
    virtual std::uint64_t reset(std::uint32_t queue, std::span<const SlotRange> slots, bool in_flight) = 0;

    // Until this is true, the slots may still hold the values of their previous use.
    virtual bool has_reset(std::uint32_t queue, std::uint64_t ticket) = 0;

    // Sets the timestamps that the queue has written, counting from slot `first`.
    virtual void read(std::uint32_t queue, std::uint32_t first, std::span<std::optional<std::uint64_t>> timestamps) = 0;
    // Whether a read may take in slots that no submit has reset.
    virtual bool reads_any_slot() const = 0;

    virtual std::optional<std::uint64_t> read_clock(std::uint32_t queue) = 0;
};

}  // namespace visor::gpu

// Which timestamp queries each command buffer writes.
//
// A zone has two slots, for its beginning and its end. They are free again once nothing refers to
// the zone: no recorded buffer, since it may be submitted again, and no submit that is unread.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <span>
#include <unordered_map>
#include <vector>

#include "client/gpu/mark.hpp"
#include "client/gpu_events.hpp"

namespace visor::gpu {

// The graphics API's handle for a command buffer or list.
using Commands = const void*;

constexpr std::uint32_t most_zones = 1U << 16;

// Gives out the lowest free index, so that a frame's queries lie together and take few calls.
class IndexPool {
public:
    explicit IndexPool(std::uint32_t capacity) : capacity_(capacity) {}

    // Leaves at least `spared` for others.
    std::optional<std::uint32_t> take(std::uint32_t spared = 0);
    void give_back(std::uint32_t index);

private:
    std::mutex mutex_;
    std::uint32_t capacity_;
    std::uint32_t never_taken_ = 0;  // and all above it
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> returned_;
};

struct RecordedZone {
    RecordedZone(IndexPool& from, std::uint32_t taken, Mark where) : pool(from), index(taken), mark(where) {}
    RecordedZone(const RecordedZone&) = delete;
    RecordedZone& operator=(const RecordedZone&) = delete;
    ~RecordedZone() { pool.give_back(index); }

    IndexPool& pool;
    std::uint32_t index;
    Mark mark;
    std::vector<SemaphoreUse> semaphores;  // of a batch
};

// The layer sees only that something ends, perhaps in another buffer than it began in. Such an end closes the
// innermost open zone of its stack. With none, it closes the zone whose slot it has.
enum class Stack : std::uint8_t { none, buffer, label, pass, command };

// One end of a zone.
struct Query {
    std::shared_ptr<const RecordedZone> zone;  // null where no timestamp is written, and the zone is then left out
    bool is_end = false;
    Stack stack = Stack::none;
    GpuWork work;  // since the previous query of its buffer

    std::uint32_t slot() const { return zone->index * 2 + (is_end ? 1 : 0); }
};

struct QueryList {
    std::vector<Query> queries;  // in the order in which they run
    std::uint64_t untimed = 0;   // zones for which there were no slots

    void append(const QueryList& other);
};

// Any thread. It must outlive every Query that it hands out.
class ZoneBook {
public:
    struct Begun {
        std::uint64_t zone = 0;  // never 0
        std::uint32_t slot = 0;
    };

    explicit ZoneBook(std::uint32_t max_zones) : pool_(max_zones) {}

    // Two slots for a caller that keeps its own QueryList. Null unless more than `spared` zones are free.
    std::shared_ptr<RecordedZone> take(Mark mark, std::uint32_t spared);

    // Returns nothing if every slot is taken.
    std::optional<Begun> begin(Commands commands, Mark mark);
    // Returns the slot to write, or nothing if `zone` has ended already or was thrown away.
    std::optional<std::uint32_t> end(Commands commands, std::uint64_t zone);
    // Counts a zone that could not begin.
    void count_untimed(Commands commands);
    bool has_untimed(Commands commands);

    void execute(Commands primary, std::span<const Commands> secondaries);
    void discard(Commands commands);

    // What these buffers write when they run in this order.
    QueryList submit(std::span<const Commands> buffers);

    // Takes no lock. False from the first zone until its buffer is discarded.
    bool empty() const { return empty_.load(std::memory_order_relaxed); }

private:
    struct Buffer {
        QueryList list;
        bool sealed = false;  // it has been used, so whatever is recorded next starts it afresh
    };

    struct OpenZone {
        std::uint64_t id = 0;
        std::weak_ptr<const RecordedZone> zone;
    };

    QueryList& recording(Commands commands);
    QueryList seal(std::span<const Commands> buffers);

    IndexPool pool_;
    std::mutex mutex_;
    std::unordered_map<Commands, Buffer> buffers_;
    std::vector<OpenZone> open_;  // by index
    std::uint64_t serial_ = 0;
    std::atomic<bool> empty_ = true;
};

}  // namespace visor::gpu

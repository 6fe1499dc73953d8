// GPU zones for one device, whatever its API: follows each query from the buffer that writes it,
// through the submits that run it, to a zone on a queue's track. It never waits for the GPU.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "client/gpu/context.hpp"
#include "client/gpu/pairing.hpp"
#include "client/gpu/query_driver.hpp"
#include "client/gpu/zone_book.hpp"

namespace visor::gpu {

// Any thread. Recording takes only the book's lock, which is never held over a call to the driver.
class Timer {
public:
    Timer(Sink& sink, QueryDriver& driver, std::uint32_t max_zones);

    // Queues are numbered from 0. Throws as Context does.
    std::uint32_t add_queue(GpuContextInfo info);

    // The caller writes a timestamp to the slot that it gets. A zone without one is counted.
    std::optional<ZoneBook::Begun> begin(Commands commands, Mark mark);
    ZoneBook& book() { return book_; }

    // Takes no lock. True if no buffer has a zone and no result is awaited.
    bool idle() const { return book_.empty() && !awaiting_.load(std::memory_order_relaxed); }

    // Just before the buffers are submitted. Collects too.
    void submit(std::uint32_t queue, std::span<const Commands> buffers, TrackId submitter);
    // The same for a caller that keeps its own lists, and collects when it sees fit.
    void submit(std::uint32_t queue, QueryList list, TrackId submitter);
    void collect();
    // Only if the last time was that long ago.
    void collect_after(std::int64_t interval_ns);
    // As Context::resynchronise.
    void resynchronise(std::uint32_t queue, std::uint64_t timestamp, OsTime before, OsTime after);
    // Collects, and counts all that is left as lost.
    void finish();

private:
    struct Sample {
        Query query;
        std::optional<std::uint64_t> timestamp;
        bool awaited = true;
        bool spoilt = false;  // its slot may hold another run's timestamp, which cannot be told from its own
    };

    // One run of some buffers.
    struct Execution {
        std::uint32_t queue = 0;
        Mark submit;
        std::uint64_t untimed = 0;
        std::uint64_t ticket = 0;
        std::vector<Sample> samples;
    };

    struct Queue {
        Queue(Sink& sink, GpuContextInfo info) : context(sink, std::move(info)) {}

        Context context;
        Pairing pairing{context};
        std::deque<Execution> executions;
    };

    // Who will read a slot. There is one at most: the last execution that writes it.
    struct Reader {
        Execution* execution = nullptr;
        Sample* sample = nullptr;
        bool forsaken = false;  // there is none, but a submit that was given up may still write it
    };

    static std::vector<SlotRange> awaited_slots(const Execution& execution);
    bool claim_slots(Execution& execution);
    void settle(Sample& sample, std::optional<std::uint64_t> timestamp);
    void abandon(Execution& execution);
    bool read(Execution& execution, std::span<const SlotRange> ranges);
    bool poll(Execution& execution);
    void forsake_oldest(Queue& queue);
    bool was_overtaken(Queue& queue, OsTime now);
    void retire_oldest(Queue& queue);
    void calibrate(OsTime now);
    void collect_locked();
    void warn_once(std::atomic<bool>& warned, std::string_view text);

    Sink& sink_;
    QueryDriver& driver_;
    ZoneBook book_;
    std::atomic<bool> awaiting_ = false;
    std::atomic<bool> warned_full_ = false;
    std::atomic<bool> warned_twice_ = false;
    std::atomic<bool> warned_driver_ = false;

    std::mutex mutex_;  // for the driver and all below; taken before the book's
    std::deque<Queue> queues_;
    std::vector<Reader> readers_;  // by slot
    std::optional<OsTime> calibrated_at_;
    OsTime collected_at_{};
};

}  // namespace visor::gpu

#include "client/gpu/timer.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace visor::gpu {
namespace {

constexpr std::int64_t calibration_interval_ns = 250'000'000;
// Until a submit is this old, missing results mean that the GPU has yet to get there.
constexpr std::int64_t overdue_ns = 100'000'000;
// Bounds the memory of a queue whose oldest submit never gives a result.
constexpr std::size_t most_executions = 4096;
// A call to the driver costs more than reading this many slots in vain.
constexpr std::uint32_t most_skipped_slots = 64;
// A submit with more is probed before all of it is read.
constexpr std::size_t most_unprobed_samples = 32;

// The first of the ranges, with those that follow it closely.
SlotRange joined(std::span<const SlotRange> ranges, std::uint32_t most_skipped) {
    SlotRange all = ranges.front();
    for (const SlotRange next : ranges.subspan(1)) {
        if (next.first - (all.first + all.count) > most_skipped) break;
        all.count = next.first + next.count - all.first;
    }
    return all;
}

}  // namespace

Timer::Timer(Sink& sink, QueryDriver& driver, std::uint32_t max_zones)
    : sink_(sink), driver_(driver), book_(max_zones) {}

std::uint32_t Timer::add_queue(GpuContextInfo info) {
    const std::lock_guard lock(mutex_);
    queues_.emplace_back(sink_, std::move(info));
    calibrated_at_.reset();
    return static_cast<std::uint32_t>(queues_.size() - 1);
}

std::optional<ZoneBook::Begun> Timer::begin(Commands commands, Mark mark) {
    if (const auto begun = book_.begin(commands, mark)) return begun;
    // Finished submits may be holding slots. One look for each buffer is enough.
    if (!book_.has_untimed(commands)) {
        if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) collect_locked();
        if (const auto begun = book_.begin(commands, mark)) return begun;
    }
    book_.count_untimed(commands);
    warn_once(warned_full_,
              "out of GPU queries, so zones are being lost: raise max_zones, and discard command buffers "
              "that are freed or never submitted");
    return std::nullopt;
}

void Timer::submit(std::uint32_t queue, std::span<const Commands> buffers, TrackId submitter) {
    collect();
    submit(queue, book_.submit(buffers), submitter);
}

void Timer::submit(std::uint32_t queue, QueryList list, TrackId submitter) {
    const std::lock_guard lock(mutex_);
    if (list.queries.empty() && list.untimed == 0) return;

    std::deque<Execution>& executions = queues_[queue].executions;
    if (executions.size() == most_executions) forsake_oldest(queues_[queue]);
    Execution& execution = executions.emplace_back(Execution{queue, {sink_.now(), submitter}, list.untimed});
    awaiting_.store(true, std::memory_order_relaxed);
    execution.samples.reserve(list.queries.size());
    for (Query& query : list.queries) {
        const bool is_written = query.zone != nullptr;
        execution.samples.push_back({std::move(query), std::nullopt, is_written});
    }
    const std::vector<SlotRange> slots = awaited_slots(execution);
    const bool in_flight = claim_slots(execution);
    try {
        if (!slots.empty()) execution.ticket = driver_.reset(queue, slots, in_flight);
    } catch (const std::runtime_error& error) {
        warn_once(warned_driver_, std::string("GPU zones are being lost: ") + error.what());
        abandon(execution);
    }
}

std::vector<SlotRange> Timer::awaited_slots(const Execution& execution) {
    std::vector<std::uint32_t> slots;
    slots.reserve(execution.samples.size());
    for (const Sample& sample : execution.samples) {
        if (sample.awaited) slots.push_back(sample.query.slot());
    }
    std::ranges::sort(slots);
    std::vector<SlotRange> ranges;
    for (const std::uint32_t slot : slots) {
        if (ranges.empty() || slot > ranges.back().first + ranges.back().count) ranges.push_back({slot});
        ranges.back().count = slot + 1 - ranges.back().first;
    }
    return ranges;
}

// Returns whether an earlier run of the same buffer is still in flight. Its results would be
// overwritten at a moment that cannot be known, so they are given up.
bool Timer::claim_slots(Execution& execution) {
    bool in_flight = false;
    bool repeated = false;
    const Execution* polled = &execution;
    for (Sample& sample : execution.samples) {
        if (!sample.awaited) continue;
        const std::uint32_t slot = sample.query.slot();
        if (slot >= readers_.size()) readers_.resize(slot + 1);
        Reader& reader = readers_[slot];
        if (reader.execution == &execution) {
            repeated = sample.spoilt = true;
        } else if (reader.execution != nullptr && reader.execution != polled) {
            polled = reader.execution;
            read(*reader.execution, awaited_slots(*reader.execution));
        }
        in_flight = in_flight || reader.forsaken || reader.sample != nullptr;
        if (reader.sample != nullptr) {
            // Nothing orders two queues, so the earlier run may write after this one's reset.
            if (reader.execution->queue != execution.queue) sample.spoilt = true;
            settle(*reader.sample, std::nullopt);
        }
        reader = {&execution, &sample};
    }
    if (repeated) warn_once(warned_twice_, "a command buffer runs twice in one submit, so its GPU zones are lost");
    return in_flight;
}

void Timer::settle(Sample& sample, std::optional<std::uint64_t> timestamp) {
    sample.timestamp = timestamp;
    sample.awaited = false;
    readers_[sample.query.slot()] = {};
}

void Timer::abandon(Execution& execution) {
    for (Sample& sample : execution.samples) {
        if (sample.awaited) settle(sample, std::nullopt);
    }
}

// Takes what is ready of some awaited slots, and returns whether that was all of them.
bool Timer::read(Execution& execution, std::span<const SlotRange> ranges) {
    if (ranges.empty()) return true;
    try {
        if (!driver_.has_reset(execution.queue, execution.ticket)) return false;
        bool complete = true;
        std::vector<std::optional<std::uint64_t>> timestamps;
        SlotRange fetched;
        for (auto range = ranges.begin(); range != ranges.end(); ++range) {
            if (range->first >= fetched.first + fetched.count) {
                fetched = joined({range, ranges.end()}, driver_.reads_any_slot() ? most_skipped_slots : 0);
                timestamps.assign(fetched.count, std::nullopt);
                driver_.read(execution.queue, fetched.first, timestamps);
            }
            for (std::uint32_t slot = range->first; slot < range->first + range->count; ++slot) {
                const std::optional<std::uint64_t>& timestamp = timestamps[slot - fetched.first];
                complete = complete && timestamp.has_value();
                if (timestamp) settle(*readers_[slot].sample, timestamp);
            }
        }
        return complete;
    } catch (const std::runtime_error& error) {
        warn_once(warned_driver_, std::string("GPU zones are being lost: ") + error.what());
        abandon(execution);
        return true;
    }
}

// Returns whether nothing more is awaited. While the GPU is busy, one query is enough to see that.
bool Timer::poll(Execution& execution) {
    const auto last = std::find_if(execution.samples.rbegin(), execution.samples.rend(),
                                   [](const Sample& sample) { return sample.awaited; });
    if (last == execution.samples.rend()) return true;
    const SlotRange probe{last->query.slot(), 1};
    const bool is_small = execution.samples.size() <= most_unprobed_samples && driver_.reads_any_slot();
    return (is_small || read(execution, {&probe, 1})) && read(execution, awaited_slots(execution));
}

void Timer::forsake_oldest(Queue& queue) {
    const std::vector<SlotRange> ranges = awaited_slots(queue.executions.front());
    retire_oldest(queue);
    for (const SlotRange range : ranges) {
        std::fill_n(readers_.begin() + range.first, range.count, Reader{.forsaken = true});
    }
}

// If a later submit has run, the oldest's missing timestamps will never come: its submit failed,
// or one of its buffers had been recorded afresh without a word to us.
bool Timer::was_overtaken(Queue& queue, OsTime now) {
    if (raw(now) - raw(queue.executions.front().submit.time) < overdue_ns) return false;
    // The stride grows, so that a queue that is far behind costs little.
    for (std::size_t at = 1; at < queue.executions.size(); at += 1 + at / 8) {
        Execution& later = queue.executions[at];
        poll(later);
        if (std::ranges::any_of(later.samples, [](const Sample& each) { return each.timestamp.has_value(); })) {
            return true;
        }
    }
    return false;
}

void Timer::retire_oldest(Queue& queue) {
    Execution& oldest = queue.executions.front();
    read(oldest, awaited_slots(oldest));
    abandon(oldest);
    const Execution execution = std::move(oldest);
    queue.executions.pop_front();
    queue.pairing.begin_submit(execution.submit, execution.untimed);
    for (const Sample& sample : execution.samples) {
        queue.pairing.add(sample.query, sample.spoilt ? std::nullopt : sample.timestamp);
    }
    queue.pairing.end_submit();
}

void Timer::calibrate(OsTime now) {
    if (calibrated_at_ && raw(now) - raw(*calibrated_at_) < calibration_interval_ns) return;
    calibrated_at_ = now;
    for (std::uint32_t queue = 0; queue < queues_.size(); ++queue) {
        // The first reading pays for cold caches, and the clock keeps the sharper one.
        for (int reading = 0; reading < 2; ++reading) {
            const OsTime before = sink_.now();
            const std::optional<std::uint64_t> timestamp = driver_.read_clock(queue);
            const OsTime after = sink_.now();
            if (timestamp) queues_[queue].context.calibrate(*timestamp, before, after);
        }
    }
}

void Timer::collect_locked() {
    if (!awaiting_.load(std::memory_order_relaxed)) return;
    const OsTime now = sink_.now();
    collected_at_ = now;
    calibrate(now);
    bool awaiting = false;
    for (Queue& queue : queues_) {
        while (!queue.executions.empty() && (poll(queue.executions.front()) || was_overtaken(queue, now))) {
            retire_oldest(queue);
        }
        awaiting = awaiting || !queue.executions.empty();
    }
    awaiting_.store(awaiting, std::memory_order_relaxed);
}

void Timer::collect() {
    const std::lock_guard lock(mutex_);
    collect_locked();
}

void Timer::collect_after(std::int64_t interval_ns) {
    const std::lock_guard lock(mutex_);
    if (raw(sink_.now()) - raw(collected_at_) >= interval_ns) collect_locked();
}

void Timer::resynchronise(std::uint32_t queue, std::uint64_t timestamp, OsTime before, OsTime after) {
    const std::lock_guard lock(mutex_);
    queues_[queue].context.resynchronise(timestamp, before, after);
}

void Timer::finish() {
    const std::lock_guard lock(mutex_);
    collect_locked();
    for (Queue& queue : queues_) {
        while (!queue.executions.empty()) {
            retire_oldest(queue);
        }
        queue.pairing.finish();
    }
}

void Timer::warn_once(std::atomic<bool>& warned, std::string_view text) {
    if (!warned.exchange(true, std::memory_order_relaxed)) sink_.warn(text);
}

}  // namespace visor::gpu

// One thread's stream of events: a chain of chunks that the thread appends to and the collector reads.
#pragma once

#include <atomic>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "client/chunk_pool.hpp"
#include "client/clock.hpp"
#include "client/compiler.hpp"

namespace visor {

// What all writers watch. It has a cache line of its own, since the rest of their set is written to.
struct alignas(64) WriterSwitches {
    std::atomic<std::uint64_t> generation{0};  // odd while recording; grows at each start and stop
    std::atomic<bool> paused{false};
};

// The collector's side has a cache line of its own, so that reading does not slow the thread.
class alignas(64) Writer : public VisorWriter {
public:
    Writer(ChunkPool& pool, const WriterSwitches& switches, Chunk* first, TrackId track, std::uint64_t os_id);

    TrackId track() const { return track_; }
    std::uint64_t os_id() const { return os_id_; }

    // ---- For its thread. With no chunk free, these drop the event and count it. ----

    bool is_current() const { return generation_ == switches_.generation.load(std::memory_order_relaxed); }
    // It is for the caller to leave out what a pause should. The inline writer always calls meanwhile.
    bool is_paused() const { return switches_.paused.load(std::memory_order_relaxed); }
    // For a span or a section. Never 0, and unique in the process.
    std::uint64_t new_id() { return std::uint64_t{raw(track_)} << 32 | ++ids_; }
    // Tags what follows with the present generation. Returns false if nothing is being recorded.
    bool renew();

    // `code` is a VisorZone, with or without the end bit.
    void put_zone(std::uint32_t code, Ticks ticks) {
        if (cursor >= limit || !visor_detail_put(this, cursor, code, raw(ticks))) put_zone_slowly(code, ticks);
    }

    // `text` has at most max_text_bytes. Returns false if the event was dropped.
    template <typename Event>
    bool put(const Event& event, Ticks ticks, std::string_view text = "") {
        if constexpr (type_of<Event> == EventType::fiber) fiber_ = event.fiber;
        if constexpr (type_of<Event> == EventType::thread_name) name_size_ = text.copy(name_.data(), name_.size());
        if constexpr (type_of<Event> == EventType::frame) {
            if (held_marks_ < marks_.size() && !make_room(1 + words_for(sizeof event), ticks)) {
                marks_[held_marks_++] = {event, ticks};
                return true;
            }
        }
        if (!reserve(type_of<Event>, size_of<Event> + text.size(), ticks)) return false;
        append(event, ticks, text);
        return true;
    }

    // Quicker, for an event with no text: copying one that was just written stalls the processor.
    template <typename Event, typename... Fields>
    void emplace(Ticks ticks, Fields... fields) {
        if (!reserve(Event::type, sizeof(Event), ticks)) return;
        Word* const head = cursor;
        // These fill a cache line in two calls, and the collector's core read it last.
        prefetch_to_write(head + 64);
        *head = head_word(Event::type, sizeof(Event), ticks);
        new (head + 1) Event{fields...};
        std::atomic_ref(cursor).store(head + 1 + words_for(sizeof(Event)), std::memory_order_release);
    }

    // `walk` fills a span of `depth` addresses in the chunk itself, and returns how many it found. It must not record.
    template <typename Walk>
    void put_stack(Ticks start, std::size_t depth, Walk walk) {
        if (!reserve(EventType::stack, sizeof(StackEvent) + depth * sizeof(Word), start)) return;
        Word* const head = cursor;
        prefetch_to_write(head + 64);
        prefetch_to_write(head + 72);
        prefetch_to_write(head + 80);
        Word* const addresses = head + 1 + words_for(sizeof(StackEvent));
        const std::size_t count = walk(std::span(addresses, depth));
        *head = head_word(EventType::stack, sizeof(StackEvent) + count * sizeof(Word), start);
        new (head + 1) StackEvent{read_ticks()};
        std::atomic_ref(cursor).store(addresses + count, std::memory_order_release);
    }

    // The thread must not touch the writer afterwards.
    void end() { ended_.store(true, std::memory_order_release); }

    // ---- For any thread ----

    // Makes the thread's next event take the slow path, where it notices a new generation.
    void interrupt() { std::atomic_ref(deadline).store(0); }

    // ---- For the collector ----

    bool has_ended() const { return ended_.load(std::memory_order_acquire); }
    // Whether it also wrote to an earlier recording, whose zones may end in this one.
    bool predates(std::uint64_t generation) const { return first_generation_ != generation; }

    // Extends what unread() gives to all that has been written by now.
    void look() { seen_ = std::atomic_ref(cursor).load(std::memory_order_acquire); }
    // The next whole events; empty once all that look() saw has been consumed.
    std::span<const Word> unread();
    void consume(std::size_t words) { read_ += words; }
    // Discards all that is unread, and returns the one chunk that the writer then holds.
    Chunk* discard();

    // A loss that the thread has had no chance to report. Only `start` and `events` are set.
    LossEvent unreported_loss() const;

    template <typename Event>
    static constexpr std::size_t size_of = std::is_empty_v<Event> ? 0 : sizeof(Event);

private:
    bool reserve(EventType type, std::size_t bytes, Ticks ticks) {
        const std::size_t words = 1 + words_for(bytes);
        if (cursor + words <= limit && raw(ticks) < std::atomic_ref(deadline).load(std::memory_order_relaxed))
            [[likely]] {
            return true;
        }
        if (make_room(words, ticks)) return true;
        count_drop(ticks);
        loss_.types |= bit_of(type);
        return false;
    }

    template <typename Event>
    void append(const Event& event, Ticks ticks, std::string_view text = "") {
        const std::size_t bytes = size_of<Event> + text.size();
        Word* const head = cursor;
        *head = head_word(type_of<Event>, bytes, ticks);
        std::memcpy(head + 1, &event, size_of<Event>);
        std::memcpy(reinterpret_cast<char*>(head + 1) + size_of<Event>, text.data(), text.size());
        std::atomic_ref(cursor).store(head + 1 + words_for(bytes), std::memory_order_release);
    }

    void put_zone_slowly(std::uint32_t code, Ticks ticks);
    bool make_room(std::size_t words, Ticks ticks);
    void count_drop(Ticks ticks);
    void set_time_base(Ticks ticks);

    ChunkPool& pool_;
    const WriterSwitches& switches_;
    std::uint64_t generation_ = 0;
    Chunk* chunk_;
    std::uint32_t ids_ = 0;
    // These outlast a loss, so they are said again after one.
    std::uint64_t fiber_ = 0;
    std::array<char, max_thread_name_bytes> name_{};
    std::size_t name_size_ = 0;
    LossEvent loss_{};
    std::atomic<Ticks> loss_start_{};
    std::atomic<std::uint64_t> loss_events_{0};
    // The frame that overflows the pool is the one that the user will ask about, so its marks wait for room.
    std::array<std::pair<FrameEvent, Ticks>, 64> marks_{};
    std::size_t held_marks_ = 0;

    alignas(64) Chunk* read_chunk_;
    const Word* read_;
    const Word* seen_;
    std::atomic<bool> ended_{false};
    const std::uint64_t first_generation_;
    const TrackId track_;
    const std::uint64_t os_id_;
};

}  // namespace visor

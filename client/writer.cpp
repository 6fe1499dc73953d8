#include "client/writer.hpp"

#include <functional>
#include <utility>

namespace visor {
namespace {

// Half of what a word's ticks can tell apart on one side of their base: over a minute at 4 GHz.
constexpr std::uint64_t time_base_life = std::uint64_t{1} << 38;

constexpr std::size_t preamble_words = 2 + words_for(sizeof(TimeBaseEvent)) + words_for(sizeof(LossEvent));

Word* end_of(Chunk* chunk) {
    return chunk->words.data() + chunk->words.size();
}

}  // namespace

Writer::Writer(ChunkPool& pool, const WriterSwitches& switches, Chunk* first, TrackId track, std::uint64_t os_id)
    : VisorWriter{first->words.data(), first->words.data(), 0, ~0U},
      pool_(pool),
      switches_(switches),
      chunk_(first),
      read_chunk_(first),
      read_(cursor),
      seen_(cursor),
      first_generation_(switches.generation),
      track_(track),
      os_id_(os_id) {}

bool Writer::renew() {
    const std::uint64_t live = switches_.generation;
    limit = cursor;
    if (live % 2 == 0) return false;
    generation_ = live;
    loss_ = {};
    held_marks_ = 0;
    loss_events_.store(0, std::memory_order_relaxed);
    interrupt();
    return true;
}

void Writer::put_zone_slowly(std::uint32_t code, Ticks ticks) {
    if (make_room(1, ticks)) {
        *cursor = raw(ticks) << code_bits | code;
        std::atomic_ref(cursor).store(cursor + 1, std::memory_order_release);
        return;
    }
    count_drop(ticks);
    if ((code & end_bit) == 0) {
        ++loss_.opened;
    } else if (loss_.opened > 0) {
        --loss_.opened;
    } else {
        ++loss_.closed;
    }
}

bool Writer::make_room(std::size_t words, Ticks ticks) {
    // A loss ends only with a new chunk: small events that still fit would split it into many.
    if (loss_.events > 0 || held_marks_ > 0 ||
        static_cast<std::size_t>(end_of(chunk_) - cursor) < words + preamble_words) {
        Chunk* const next = pool_.take();
        if (next == nullptr) {
            limit = cursor;
            return false;
        }
        chunk_->end = cursor;
        chunk_->next = next;
        chunk_ = next;
        std::atomic_ref(cursor).store(next->words.data(), std::memory_order_release);
    }
    limit = end_of(chunk_);
    if (raw(ticks) >= std::atomic_ref(deadline).load(std::memory_order_relaxed)) set_time_base(ticks);
    for (const auto& [mark, marked_at] : std::span(marks_).first(std::exchange(held_marks_, 0))) {
        append(mark, marked_at);
    }
    if (loss_.events > 0) {
        loss_.fiber = fiber_;
        loss_events_.store(0, std::memory_order_relaxed);
        append(loss_, ticks);
        if ((loss_.types & bit_of(EventType::thread_name)) != 0)
            append(ThreadNameEvent{}, ticks, {name_.data(), name_size_});
        loss_ = {};
    }
    return true;
}

void Writer::count_drop(Ticks ticks) {
    if (loss_.events++ == 0) {
        loss_.start = ticks;
        loss_start_.store(ticks, std::memory_order_relaxed);
    }
    loss_events_.store(loss_.events, std::memory_order_release);
}

void Writer::set_time_base(Ticks ticks) {
    append(TimeBaseEvent{ticks, generation_}, ticks);
    std::atomic_ref(deadline).store(raw(ticks) + time_base_life);
    // That store may have overwritten the interrupt of a stop or a pause.
    if (generation_ != switches_.generation || switches_.paused) interrupt();
}

std::span<const Word> Writer::unread() {
    for (;;) {
        const std::less_equal<const Word*> not_after;
        if (not_after(read_chunk_->words.data(), seen_) && not_after(seen_, end_of(read_chunk_))) return {read_, seen_};
        if (read_ != read_chunk_->end) return {read_, read_chunk_->end};
        Chunk* const next = read_chunk_->next;
        pool_.give_back(read_chunk_);
        read_chunk_ = next;
        read_ = next->words.data();
    }
}

Chunk* Writer::discard() {
    look();
    while (const std::size_t words = unread().size()) {
        consume(words);
    }
    return read_chunk_;
}

LossEvent Writer::unreported_loss() const {
    const std::uint64_t events = loss_events_.load(std::memory_order_acquire);
    return {loss_start_.load(std::memory_order_relaxed), events};
}

}  // namespace visor

// The bounded supply of chunks that threads write their events into.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "client/events.hpp"

namespace visor {

struct Chunk {
    static constexpr std::size_t bytes = 16384;

    // The writer sets these two when it moves on, and publishes them with its cursor.
    Chunk* next;
    const Word* end;
    std::uint32_t index;
    std::atomic<std::uint32_t> next_free;
    alignas(64) std::array<Word, (bytes - 64) / sizeof(Word)> words;
};
static_assert(sizeof(Chunk) == Chunk::bytes);

// Any thread may call. Only grow_to() can wait.
class ChunkPool {
public:
    // Enough for the largest pool, and as many threads as there are chunks in it.
    static constexpr std::size_t max_chunks = std::size_t{1} << 17;

    ChunkPool();
    ~ChunkPool();
    ChunkPool(const ChunkPool&) = delete;
    ChunkPool& operator=(const ChunkPool&) = delete;

    // The pool never shrinks, since writers outlive recordings.
    void grow_to(std::size_t chunks);
    // Gives a chunk that the pool did not have before. Throws std::bad_alloc past max_chunks.
    Chunk* take_new();

    // Null if none is free.
    Chunk* take();
    void give_back(Chunk* chunk);

    // Touches unused chunks until `count` are ready, so that writers meet no page fault.
    void prepare(std::size_t count);

    // How often take() has been called.
    std::uint64_t taken() const { return taken_.load(); }
    // The call that brings that to `count` calls `ring`. False if it is there already.
    bool set_alarm(std::uint64_t count, void (*ring)());
    void clear_alarm() { alarm_at_.store(0); }

private:
    Chunk* take_untouched();
    std::span<Chunk> map(std::size_t count, std::size_t first_index);

    // By index. The pool's own count up from 0, and those of take_new() down from the end.
    Chunk** chunks_;
    std::atomic<std::uint32_t> size_{0};
    std::atomic<std::uint32_t> touched_{0};
    // A stack: the low half is the top's index + 1, the high half counts changes to foil ABA.
    std::atomic<std::uint64_t> free_{0};
    std::atomic<std::int64_t> free_count_{0};
    std::atomic<std::uint64_t> taken_{0};
    std::atomic<std::uint64_t> alarm_at_{0};
    std::atomic<void (*)()> ring_{nullptr};

    std::mutex growing_;
    std::size_t extra_ = 0;
    std::vector<std::span<Chunk>> mappings_;
};

}  // namespace visor

#include "client/chunk_pool.hpp"

#include <new>

#include "client/platform.hpp"

namespace visor {
namespace {

constexpr std::size_t table_bytes = ChunkPool::max_chunks * sizeof(void*);
constexpr std::size_t words_per_page = 4096 / sizeof(Word);

std::uint64_t with_top(std::uint64_t stack, std::uint32_t top) {
    return ((stack >> 32) + 1) << 32 | top;
}

}  // namespace

ChunkPool::ChunkPool() : chunks_(static_cast<Chunk**>(map_pages(table_bytes))) {}

ChunkPool::~ChunkPool() {
    for (const std::span<Chunk> mapping : mappings_) {
        unmap_pages(mapping.data(), mapping.size_bytes());
    }
    unmap_pages(chunks_, table_bytes);
}

std::span<Chunk> ChunkPool::map(std::size_t count, std::size_t first_index) {
    if (size_ + extra_ + count > max_chunks) throw std::bad_alloc();
    const std::span<Chunk> mapping =
        mappings_.emplace_back(static_cast<Chunk*>(map_pages(count * Chunk::bytes)), count);
    for (std::size_t offset = 0; offset < count; ++offset) {
        chunks_[first_index + offset] = &mapping[offset];
    }
    return mapping;
}

void ChunkPool::grow_to(std::size_t chunks) {
    const std::lock_guard lock(growing_);
    if (chunks <= size_) return;
    map(chunks - size_, size_);
    size_.store(static_cast<std::uint32_t>(chunks), std::memory_order_release);
}

Chunk* ChunkPool::take_new() {
    const std::lock_guard lock(growing_);
    const std::size_t index = max_chunks - 1 - extra_;
    Chunk* const chunk = map(1, index).data();
    ++extra_;
    chunk->index = static_cast<std::uint32_t>(index);
    return chunk;
}

Chunk* ChunkPool::take_untouched() {
    std::uint32_t index = touched_.load(std::memory_order_relaxed);
    do {
        if (index >= size_.load(std::memory_order_acquire)) return nullptr;
    } while (!touched_.compare_exchange_weak(index, index + 1, std::memory_order_relaxed));
    chunks_[index]->index = index;
    return chunks_[index];
}

bool ChunkPool::set_alarm(std::uint64_t count, void (*ring)()) {
    ring_.store(ring);
    alarm_at_.store(count);
    return taken() < count;
}

Chunk* ChunkPool::take() {
    if (taken_.fetch_add(1) + 1 == alarm_at_.load()) ring_.load()();
    std::uint64_t stack = free_.load(std::memory_order_acquire);
    while (const auto top = static_cast<std::uint32_t>(stack)) {
        Chunk* const chunk = chunks_[top - 1];
        const std::uint64_t rest = with_top(stack, chunk->next_free.load(std::memory_order_relaxed));
        if (free_.compare_exchange_weak(stack, rest, std::memory_order_acquire)) {
            free_count_.fetch_sub(1, std::memory_order_relaxed);
            return chunk;
        }
    }
    return take_untouched();
}

void ChunkPool::give_back(Chunk* chunk) {
    std::uint64_t stack = free_.load(std::memory_order_relaxed);
    do {
        chunk->next_free.store(static_cast<std::uint32_t>(stack), std::memory_order_relaxed);
    } while (!free_.compare_exchange_weak(stack, with_top(stack, chunk->index + 1), std::memory_order_release,
                                          std::memory_order_relaxed));
    free_count_.fetch_add(1, std::memory_order_relaxed);
}

void ChunkPool::prepare(std::size_t count) {
    for (auto ready = free_count_.load(std::memory_order_relaxed); ready < static_cast<std::int64_t>(count); ++ready) {
        Chunk* const chunk = take_untouched();
        if (chunk == nullptr) return;
        for (std::size_t word = 0; word < chunk->words.size(); word += words_per_page) {
            chunk->words[word] = 0;
        }
        give_back(chunk);
    }
}

}  // namespace visor

// All the writers of a process, and the pool that they share: where threads and the collector meet.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "client/writer.hpp"

namespace visor {

// Any thread may call, and most calls take a lock.
class WriterSet {
public:
    // Begins a generation, and discards what writers hold of earlier ones. No collector may be running.
    // `joins_late` says that the game has made calls which were not recorded.
    void start(std::size_t pool_bytes, bool joins_late = false);
    void stop();
    std::uint64_t generation() const { return switches_.generation; }
    // Whether things may end in this generation that began before it.
    bool joined_late() const { return joined_late_; }

    // A writer has one chunk on top of the pool's size, so that any number of threads can record.
    Writer& add(std::uint64_t os_id);
    // For the collector, once the writer has ended.
    void remove(Writer& writer);
    // The writers whose track is greater than `last`.
    std::vector<Writer*> added_after(TrackId last);

    TrackId add_track() { return TrackId{++last_track_}; }

    void set_paused(bool paused, Ticks ticks);
    // For the collector: when pauses began and ended since the last call, in turn.
    std::vector<Ticks> take_pause_switches();

    void interrupt_all();
    void set_categories(std::uint32_t mask);

    ChunkPool& pool() { return pool_; }

private:
    WriterSwitches switches_;
    ChunkPool pool_;
    bool joined_late_ = false;
    std::atomic<std::uint32_t> last_track_{0};

    std::mutex mutex_;
    std::vector<std::unique_ptr<Writer>> writers_;  // in order of track
    std::vector<Chunk*> spare_chunks_;              // left by writers that ended
    std::vector<Ticks> pause_switches_;
    std::uint32_t categories_ = ~0U;
};

}  // namespace visor

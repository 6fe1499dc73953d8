#include "client/writer_set.hpp"

#include <algorithm>
#include <utility>

namespace visor {

void WriterSet::start(std::size_t pool_bytes, bool joins_late) {
    joined_late_ = joins_late || generation() > 0;
    pool_.grow_to(pool_bytes / Chunk::bytes);
    for (Writer* writer : added_after(TrackId::none)) {
        if (writer->has_ended()) {
            remove(*writer);
        } else {
            writer->discard();
        }
    }
    {
        const std::lock_guard lock(mutex_);
        switches_.paused = false;
        pause_switches_.clear();
        ++switches_.generation;
    }
    interrupt_all();
}

void WriterSet::stop() {
    ++switches_.generation;
    interrupt_all();
}

Writer& WriterSet::add(std::uint64_t os_id) {
    const std::lock_guard lock(mutex_);
    if (spare_chunks_.empty()) spare_chunks_.push_back(pool_.take_new());
    Writer& writer =
        *writers_.emplace_back(std::make_unique<Writer>(pool_, switches_, spare_chunks_.back(), add_track(), os_id));
    spare_chunks_.pop_back();
    writer.categories = categories_;
    return writer;
}

void WriterSet::remove(Writer& writer) {
    Chunk* const chunk = writer.discard();
    const std::lock_guard lock(mutex_);
    spare_chunks_.push_back(chunk);
    writers_.erase(std::ranges::lower_bound(writers_, writer.track(), {}, &Writer::track));
}

std::vector<Writer*> WriterSet::added_after(TrackId last) {
    const std::lock_guard lock(mutex_);
    std::vector<Writer*> added;
    for (auto at = std::ranges::upper_bound(writers_, last, {}, &Writer::track); at != writers_.end(); ++at) {
        added.push_back(at->get());
    }
    return added;
}

void WriterSet::set_paused(bool paused, Ticks ticks) {
    {
        const std::lock_guard lock(mutex_);
        if (switches_.paused == paused) return;
        pause_switches_.push_back(ticks);
        switches_.paused = paused;
    }
    interrupt_all();
}

std::vector<Ticks> WriterSet::take_pause_switches() {
    const std::lock_guard lock(mutex_);
    return std::exchange(pause_switches_, {});
}

void WriterSet::interrupt_all() {
    const std::lock_guard lock(mutex_);
    for (const auto& writer : writers_) {
        writer->interrupt();
    }
}

void WriterSet::set_categories(std::uint32_t mask) {
    const std::lock_guard lock(mutex_);
    categories_ = mask;
    for (const auto& writer : writers_) {
        std::atomic_ref(writer->categories).store(mask, std::memory_order_relaxed);
    }
}

}  // namespace visor

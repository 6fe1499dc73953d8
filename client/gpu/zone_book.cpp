#include "client/gpu/zone_book.hpp"

namespace visor::gpu {

std::optional<std::uint32_t> IndexPool::take(std::uint32_t spared) {
    const std::lock_guard lock(mutex_);
    if (capacity_ - never_taken_ + returned_.size() <= spared) return std::nullopt;
    if (returned_.empty()) return never_taken_++;
    const std::uint32_t index = returned_.top();
    returned_.pop();
    return index;
}

void IndexPool::give_back(std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    returned_.push(index);
}

void QueryList::append(const QueryList& other) {
    queries.insert(queries.end(), other.queries.begin(), other.queries.end());
    untimed += other.untimed;
}

QueryList& ZoneBook::recording(Commands commands) {
    Buffer& buffer = buffers_[commands];
    if (buffer.sealed) buffer = {};
    empty_.store(false, std::memory_order_relaxed);
    return buffer.list;
}

QueryList ZoneBook::seal(std::span<const Commands> buffers) {
    QueryList all;
    for (const Commands commands : buffers) {
        const auto found = buffers_.find(commands);
        if (found == buffers_.end()) continue;
        found->second.sealed = true;
        all.append(found->second.list);
    }
    return all;
}

std::shared_ptr<RecordedZone> ZoneBook::take(Mark mark, std::uint32_t spared) {
    const std::optional<std::uint32_t> index = pool_.take(spared);
    return index ? std::make_shared<RecordedZone>(pool_, *index, mark) : nullptr;
}

std::optional<ZoneBook::Begun> ZoneBook::begin(Commands commands, Mark mark) {
    const std::lock_guard lock(mutex_);
    QueryList& list = recording(commands);
    const std::optional<std::uint32_t> index = pool_.take();
    if (!index) return std::nullopt;
    const Query& query = list.queries.emplace_back(Query{std::make_shared<RecordedZone>(pool_, *index, mark)});
    if (*index >= open_.size()) open_.resize(*index + 1);
    open_[*index] = {++serial_ * most_zones + *index, query.zone};
    return Begun{open_[*index].id, query.slot()};
}

std::optional<std::uint32_t> ZoneBook::end(Commands commands, std::uint64_t zone) {
    const std::lock_guard lock(mutex_);
    const std::size_t index = zone % most_zones;
    if (index >= open_.size() || open_[index].id != zone) return std::nullopt;
    Query query{open_[index].zone.lock(), true};
    open_[index] = {};
    if (!query.zone) return std::nullopt;
    return recording(commands).queries.emplace_back(std::move(query)).slot();
}

void ZoneBook::count_untimed(Commands commands) {
    const std::lock_guard lock(mutex_);
    ++recording(commands).untimed;
}

bool ZoneBook::has_untimed(Commands commands) {
    const std::lock_guard lock(mutex_);
    return recording(commands).untimed != 0;
}

void ZoneBook::execute(Commands primary, std::span<const Commands> secondaries) {
    const std::lock_guard lock(mutex_);
    recording(primary).append(seal(secondaries));
}

void ZoneBook::discard(Commands commands) {
    const std::lock_guard lock(mutex_);
    buffers_.erase(commands);
    empty_.store(buffers_.empty(), std::memory_order_relaxed);
}

QueryList ZoneBook::submit(std::span<const Commands> buffers) {
    const std::lock_guard lock(mutex_);
    return seal(buffers);
}

}  // namespace visor::gpu

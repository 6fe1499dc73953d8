#include "client/site_table.hpp"

#include <xxhash.h>

#include "client/text.hpp"

namespace visor {
namespace {

// Name and line tell nearly all sites apart, so the longer strings are only compared.
std::size_t hash_of(const SiteKey& key) {
    return XXH3_64bits_withSeed(key.name.data(), key.name.size(), key.line + (key.file.size() << 32));
}

void cut(SiteKey& key) {
    for (std::string_view* text : {&key.name, &key.function, &key.file}) {
        *text = cut_to(SiteTable::max_name_bytes, *text);
    }
}

}  // namespace

SiteTable::SiteTable() {
    slots_ = &all_slots_.emplace_back(1024);
    // In the order of SiteId. They are in no slot, so the game cannot name them.
    for (const char* name : {"frame", "(beginning lost)", "(too many sites)"}) {
        entries_.push_back({{name}, SiteId{static_cast<std::uint32_t>(entries_.size())}});
    }
    size_ = entries_.size();
}

SiteId SiteTable::find(SiteKey key, Origin origin) const {
    if ((key.name.size() | key.function.size() | key.file.size()) >= max_name_bytes) cut(key);
    const Slots& slots = *slots_.load(std::memory_order_acquire);
    for (std::size_t slot = hash_of(key);; ++slot) {
        const Entry* const entry = slots[slot & (slots.size() - 1)].load(std::memory_order_acquire);
        if (entry == nullptr) break;
        if (entry->key == key) return entry->id;
    }
    const bool full = size() >= max_sites || (origin == Origin::run_time && run_time_sites_ >= max_run_time_sites);
    return full ? SiteId::overflow : SiteId::none;
}

SiteId SiteTable::add(SiteKey key, Origin origin) {
    cut(key);
    const std::lock_guard lock(mutex_);
    if (const SiteId found = find(key, origin); found != SiteId::none) return found;
    if (entries_.size() * 2 >= all_slots_.back().size()) {
        Slots& larger = all_slots_.emplace_back(all_slots_.back().size() * 2);
        for (std::size_t id = raw(SiteId::overflow) + 1; id < entries_.size(); ++id) {
            insert(larger, entries_[id]);
        }
        slots_.store(&larger, std::memory_order_release);
    }
    append(key);
    // Before the slot, so that the collector knows of each id that it can meet.
    size_.store(entries_.size(), std::memory_order_release);
    insert(all_slots_.back(), entries_.back());
    if (origin == Origin::run_time) ++run_time_sites_;
    return entries_.back().id;
}

void SiteTable::append(const SiteKey& key) {
    std::string joined = std::string(key.name).append(key.function).append(key.file);
    const SiteId id{static_cast<std::uint32_t>(entries_.size())};
    Entry& entry = entries_.emplace_back(Entry{key, id, std::move(joined)});
    const std::string_view text = entry.text;
    entry.key.name = text.substr(0, key.name.size());
    entry.key.function = text.substr(key.name.size(), key.function.size());
    entry.key.file = text.substr(key.name.size() + key.function.size());
}

void SiteTable::insert(Slots& slots, const Entry& entry) {
    std::size_t slot = hash_of(entry.key);
    while (slots[slot & (slots.size() - 1)].load(std::memory_order_relaxed) != nullptr) {
        ++slot;
    }
    slots[slot & (slots.size() - 1)].store(&entry, std::memory_order_release);
}

SiteKey SiteTable::at(SiteId id) const {
    const std::lock_guard lock(mutex_);
    return entries_.at(raw(id)).key;
}

}  // namespace visor

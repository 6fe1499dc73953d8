#include "client/site_table.hpp"

#include <algorithm>

#include <xxhash.h>

#include "client/text.hpp"

namespace visor {
namespace {

// Name and line tell nearly all sites apart, so the longer strings are only compared.
[[gnu::always_inline, gnu::flatten]] inline std::size_t hash_of(const SiteKey& key) {
    return XXH3_64bits_withSeed(key.name.data(), key.name.size(), key.line + (key.file.size() << 32));
}

template <typename Number>
Number ends_difference(const char* a, const char* b, std::size_t size) {
    const auto at = [](const char* bytes) {
        Number number = 0;
        std::memcpy(&number, bytes, sizeof number);
        return number;
    };
    return (at(a) ^ at(b)) | (at(a + size - sizeof(Number)) ^ at(b + size - sizeof(Number)));
}

// Most names are short, and three calls of memcmp would show in the cost of a zone named at run time.
[[gnu::always_inline]] inline bool same(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    if (a.size() > 16 || a.size() < 4) return a == b;
    if (a.size() >= 8) return ends_difference<std::uint64_t>(a.data(), b.data(), a.size()) == 0;
    return ends_difference<std::uint32_t>(a.data(), b.data(), a.size()) == 0;
}

// The line comes first: next to the colour, the two become one load, which stalls on a key just written.
bool same(const SiteKey& a, const SiteKey& b) {
    return a.line == b.line && same(a.name, b.name) && same(a.function, b.function) && same(a.file, b.file) &&
           a.color == b.color && a.flags == b.flags;
}

SiteKey cut(SiteKey key) {
    for (std::string_view* text : {&key.name, &key.function, &key.file}) {
        *text = cut_to(SiteTable::max_name_bytes, *text);
    }
    return key;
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

SiteId SiteTable::find(const SiteKey& key, Origin origin) const {
    if (std::max({key.name.size(), key.function.size(), key.file.size()}) > max_name_bytes)
        return find(cut(key), origin);
    const Slots& slots = *slots_.load(std::memory_order_acquire);
    for (std::size_t slot = hash_of(key);; ++slot) {
        const Entry* const entry = slots[slot & (slots.size() - 1)].load(std::memory_order_acquire);
        if (entry == nullptr) break;
        if (same(entry->key, key)) return entry->id;
    }
    const bool full = size() >= max_sites || (origin == Origin::run_time && run_time_sites_ >= max_run_time_sites);
    return full ? SiteId::overflow : SiteId::none;
}

SiteId SiteTable::add(SiteKey key, Origin origin) {
    key = cut(key);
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

// Sites, interned by content. The table copies their text, so nothing points into the game's modules.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "client/units.hpp"

namespace visor {

// Flags of a site beyond the public one: the unit of the plot that it names.
constexpr std::uint32_t site_in_bytes = 2;
constexpr std::uint32_t site_in_percent = 4;
// And that its zones are the driver compiling shaders.
constexpr std::uint32_t site_compiles = 8;

struct SiteKey {
    std::string_view name;
    std::string_view function;
    std::string_view file;
    std::uint32_t line = 0;
    std::uint32_t color = 0;
    std::uint32_t flags = 0;
};

// Any thread may call.
class SiteTable {
public:
    static constexpr std::size_t max_sites = std::size_t{1} << 20;
    // Lower, since a name made from a counter would fill any table. Static sites still find room.
    static constexpr std::size_t max_run_time_sites = std::size_t{1} << 16;
    // Longer names, functions and paths are cut.
    static constexpr std::size_t max_name_bytes = 512;

    enum class Origin : std::uint8_t { source, run_time };

    SiteTable();

    // Never waits. Gives none if add() is needed, and overflow if add() would be in vain.
    // By reference, since copying a key that was just written stalls the processor.
    SiteId find(const SiteKey& key, Origin origin) const;
    SiteId add(SiteKey key, Origin origin);

    std::size_t size() const { return size_.load(std::memory_order_acquire); }
    // Takes the lock. The text lasts as long as the table.
    SiteKey at(SiteId id) const;

private:
    struct Entry {
        SiteKey key;
        SiteId id{};
        std::string text;
    };
    // Open addressing, at most half full.
    using Slots = std::vector<std::atomic<const Entry*>>;

    static void insert(Slots& slots, const Entry& entry);
    void append(const SiteKey& key);

    std::atomic<const Slots*> slots_;
    std::atomic<std::size_t> size_{0};
    std::atomic<std::size_t> run_time_sites_{0};

    mutable std::mutex mutex_;
    std::deque<Entry> entries_;
    std::deque<Slots> all_slots_;  // outgrown ones stay, since a reader may be in them
};

}  // namespace visor

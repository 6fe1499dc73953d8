// Real writers, collector and history, driven by hand on a fake clock.
#pragma once

#include <ostream>

#include "worker/collector/collector.hpp"
#include "worker/history/history.hpp"

namespace visor {

constexpr Time ms = 1'000'000;
constexpr Time second = 1000 * ms;
constexpr TimeRange always{0, max_time};

class Rig {
public:
    explicit Rig(std::size_t pool_bytes = std::size_t{16} << 20, std::size_t budget_bytes = std::size_t{256} << 20);

    Writer& thread(std::string_view name = "thread", std::uint64_t os_id = 1);
    SiteId site(std::string_view name, std::uint32_t flags = 0);

    // Each moves the clock to `time`, unless it is later already.
    void begin(Writer& writer, SiteId site, Time time) { writer.put_zone(zone_of(site), at(time)); }
    void end(Writer& writer, SiteId site, Time time) { writer.put_zone(zone_of(site) | end_bit, at(time)); }
    void zone(Writer& writer, SiteId site, Time start, Time end_time) {
        begin(writer, site, start);
        end(writer, site, end_time);
    }
    template <typename Event>
    void put(Writer& writer, const Event& event, Time time, std::string_view text = "") {
        writer.put(event, at(time), text);
    }
    Ticks at(Time time);

    void collect() { collector->collect(); }
    // What a reader sees now, tails included.
    SnapshotPtr live();
    SnapshotPtr finish();

    WriterSet writers;
    SiteTable sites;
    History history;
    BlockBuilder builder;
    std::optional<Collector> collector;

    Time now = 0;
    // The timer runs at 2 GHz from here. It is not a multiple of 2^40, so that wraps fall anywhere.
    std::uint64_t first_tick = 0x123456789ABCD0;
    std::function<void()> after_clock_read;
};

// As "name start-end self S depth D", with " cut" or " open" where that applies.
std::vector<std::string> described_zones(const Snapshot& snapshot, TrackId track);
std::vector<std::string> message_texts(const Snapshot& snapshot);

std::ostream& operator<<(std::ostream& out, const Zone& zone);

}  // namespace visor

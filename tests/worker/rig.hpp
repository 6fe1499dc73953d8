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

    void frame(Writer& writer, Time time) { put(writer, FrameEvent{SiteId::none, FrameEvent::Kind::mark}, time); }
    // A site stands for its one lock. It waits from `start` if that is before `acquired`.
    void acquire(Writer& writer, SiteId lock, Time start, Time acquired, bool shared = false);
    void release(Writer& writer, SiteId lock, Time time);
    void alloc(Writer& writer, SiteId pool, std::uint64_t address, std::uint64_t size, Time time);
    void free(Writer& writer, SiteId pool, std::uint64_t address, Time time);
    void submit(Writer& writer, SiteId site, std::uint64_t job, Time time, std::uint64_t group = 0);
    // In one zone.
    void run_job(Writer& writer, std::uint64_t job, SiteId zone_site, Time start, Time end_time);

    void collect();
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

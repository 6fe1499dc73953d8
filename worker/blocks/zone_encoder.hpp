// Turns one track's begins and ends into zone blocks. Every zone of a recording passes through here.
#pragma once

#include <functional>
#include <span>

#include "worker/blocks/columns.hpp"
#include "worker/blocks/tick_line.hpp"
#include "worker/blocks/zone_format.hpp"

namespace visor {

// What the encoders of one recording share.
struct EncoderContext {
    std::function<void(BlockPtr)> emit;
    Compressor compressor;
    std::vector<bool> waiting_sites;
};

// A time before the previous event's is taken as equal to it. A full block is sealed and emitted.
class ZoneEncoder {
public:
    ZoneEncoder(EncoderContext& context, TrackId track, Time start);

    std::uint32_t depth() const { return depth_; }
    SiteId site_at(std::uint32_t depth) const { return stack_[depth + 1].site; }
    // The self time of all the waiting zones that have ended.
    Time waited() const { return waited_; }
    bool is_waiting(SiteId site) const;

    // The fast path: takes plain begins and matching ends from the front, and returns how many. The
    // word that it stops at may be of any kind, and is for the calls below.
    std::size_t take(std::span<const Word> words, const TickLine& line);

    // depth() must be under max_zone_depth.
    void begin(SiteId site, Time time);
    // depth() must not be 0. `state` is whole or cut.
    void end(Time time, ZoneState state = ZoneState::whole);
    Annotation& annotation_at(std::uint32_t depth);
    // Keeps `range` out of the self time of the innermost zone.
    void exclude(TimeRange range);

    bool has_events() const { return events_ > 0; }
    // Emits a block that reaches to the last event, or to `until` if that is later.
    void seal(Time until = 0);
    // What seal() would emit, quickly made and not compressed. It changes nothing.
    BlockPtr tail(Time until) const { return block(until, nullptr); }
    // Gives back the buffers. Only when it has no events.
    void shrink();

    std::size_t memory_bytes() const;

private:
    struct OpenZone {
        std::uint32_t end_code = 0;  // the word that take() may end it with; 0 if it needs end()
        std::uint32_t local = 0;     // its site's place in `sites_`
        Time start = 0;
        Time not_self = 0;
        SiteId site{};
        OutlineStrip outline;  // of this depth; it outlasts the zone
    };
    struct Slot {
        std::uint32_t begin_code = 0;  // 0 if free
        std::uint32_t local = 0;
    };
    struct SiteTotals {
        Summary summary;
        Time waiting_mask = 0;  // all ones for a waiting site
    };

    static Time count_inner_zone(OpenZone& zone, Time end, SiteTotals& totals);
    static Slot* find(Slot* slots, std::size_t mask, std::uint32_t begin_code);

    std::uint32_t local_of(SiteId site);
    void put_event(std::uint32_t tag, Time time);
    void finish_event();
    void close_slice();
    Zone edge_zone(std::uint32_t depth, Time end, ZoneState state) const;
    BlockPtr block(Time until, Compressor* compressor) const;

    EncoderContext& context_;
    TrackId track_;

    std::vector<OpenZone> stack_;          // [0] is the parent of the outermost zone
    std::vector<Annotation> annotations_;  // by depth, as far as any was set
    std::uint32_t depth_ = 0;
    Time last_;
    Time waited_ = 0;

    // The block that is being filled.
    Time start_;
    std::uint32_t events_ = 0;
    std::uint32_t depth_at_start_ = 0;
    std::uint32_t inherited_ = 0;  // how many of the zones open at its start still are
    std::uint32_t whole_edges_ = 0;
    bool has_cut_zones_ = false;
    Time widest_strip_ = 0;
    std::vector<SiteId> sites_;
    std::vector<Slot> slots_;  // open addressing, at most half full
    std::vector<SiteTotals> totals_;
    ByteWriter edges_;
    ByteWriter outline_;
    ByteWriter tags_;
    ByteWriter steps_;
    ByteWriter low_steps_;
    ByteWriter extras_;
};

}  // namespace visor

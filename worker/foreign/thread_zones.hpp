// The zones of one thread of an imported trace: gathered in any order, then paired, nested and encoded.
#pragma once

#include "worker/blocks/zone_encoder.hpp"
#include "worker/foreign/trace_event.hpp"

namespace visor {

class ThreadZones {
public:
    struct Piece {
        enum class Kind : std::uint8_t { whole, cut, begin, end };

        Time start = 0;
        Time end = 0;
        std::size_t annotation = 0;  // its place among them, from 1
        SiteId site{};
        Kind kind{};
    };

    // An end's site is that of its name, or none.
    void add(Piece piece, const Annotation& annotation);
    bool empty() const { return zones_.empty() && halves_.empty(); }

    // Call once, after the last add(). What never ended is cut at `end_of_trace`.
    void put_in_order(Time end_of_trace, Complaints& complaints);

    // For each of `times`, which ascend: the innermost zone that is open then, and the first that begins from then on.
    struct Neighbours {
        std::optional<TimeRange> open;
        std::optional<TimeRange> next;
    };
    std::vector<Neighbours> neighbours_at(std::span<const Time> times) const;

    // A zone that overlaps another without lying inside it goes to a further track, which `add_track` makes. That is
    // called at least once. The pieces are then gone.
    void encode(Time origin, const std::function<ZoneEncoder&()>& add_track, Complaints& complaints);

private:
    struct Lane {
        ZoneEncoder* encoder = nullptr;
        std::vector<Piece> open;
    };

    std::size_t store(const Annotation& annotation);
    Annotation annotation_at(std::size_t place) const;
    void pair_halves(Time end_of_trace, Complaints& complaints);
    bool children_come_first() const;
    static void close_until(Lane& lane, Time time);
    static bool mend_rounding(Lane& lane, Piece& zone);

    std::vector<Piece> zones_;
    std::vector<Piece> halves_;
    ByteWriter annotations_;
};

}  // namespace visor

// Reads a zone block, one part at a time. Every call throws FormatError if its part is malformed.
#pragma once

#include <functional>
#include <optional>

#include "worker/blocks/zone_format.hpp"

namespace visor {

// The block must outlive it.
class ZoneDecoder {
public:
    explicit ZoneDecoder(const Block& block);

    // Those that end in the block, then those still open at its end.
    std::vector<Zone> edges() const;

    // Of the zones that begin in the block.
    std::vector<SiteId> sites() const;

    // Of the whole inner zones. Returns false, with no call, if the block has none.
    bool read_summaries(const std::function<void(SiteId, const Summary&)>& visit) const;

    // In order of time within each depth. Empty unless each of its strips is shorter than `limit`.
    std::vector<OutlineStrip> outline(Time limit) const;

    // In order of end. The zone is valid during the call.
    void read_inner_zones(const std::function<void(const Zone&)>& visit) const;

    // Every zone, the edge ones too, in order of time. Those still open at the block's end are left there.
    struct NestingVisitor {
        virtual ~NestingVisitor() = default;
        virtual void enter(SiteId site, Time start) = 0;  // never more than max_zone_depth at once
        virtual void leave(const Zone& zone) = 0;
    };
    void read_nesting(NestingVisitor& visitor) const;

    // Whose own time each stretch of the block is, in order: the innermost zone's, or none's. While
    // a fiber was suspended or events were lost, it is `excluded` from that zone's self time.
    using StretchVisitor = std::function<void(SiteId, TimeRange, bool excluded)>;
    void read_stretches(const StretchVisitor& visit) const;

private:
    TimeRange range_;
    ByteReader rest_;  // the events, once the members below have been read
    ByteSpan edges_;
    ByteSpan sites_;
    ByteSpan summaries_;
    Time widest_strip_;
    ByteSpan outline_;
};

}  // namespace visor

// What the encoder and the decoder of zone blocks agree on. docs/file-format.md has the layout.
//
// An edge zone is open at the block's start or at its end, and is listed in full. The others are
// inner zones, which exist only as events, and in the summaries and the outline.
#pragma once

#include "worker/blocks/bytes.hpp"
#include "worker/blocks/summary.hpp"

namespace visor {

constexpr std::uint32_t max_zone_depth = 512;

// The inner zones of one depth that end within one slice of a block's events.
struct OutlineStrip {
    std::uint32_t depth = 0;
    std::uint32_t count = 0;
    SiteId site{};  // of the longest
    Time start = 0;
    Time end = 0;
    Time busy = 0;
    Time longest = -1;
};

namespace zone_format {

constexpr std::uint32_t max_events = 65536;

// Each event has a tag. A zone begins with first_site + its site's place in the block's list.
enum Tag : std::uint32_t { end, annotated_end, cut_end, exclusion, first_site };

// Tags and time steps below this take one byte. Larger ones take two, less this, high byte first.
constexpr std::uint32_t one_byte_limit = 192;
// A step with this first byte is a number among the extras instead.
constexpr std::uint32_t long_step = 255;
constexpr std::uint32_t two_byte_limit = one_byte_limit + ((long_step - one_byte_limit) << 8);
constexpr std::uint32_t max_sites = two_byte_limit - first_site;

void write(ByteWriter& out, const Annotation& annotation);
Annotation read_annotation(ByteReader& in);

void write(ByteWriter& out, const Summary& summary);
Summary read_summary(ByteReader& in);

// Their times are relative to their block's `range`.
void write(ByteWriter& out, const Zone& edge, Time block_start);
Zone read_edge(ByteReader& in, TimeRange range);
void write(ByteWriter& out, const OutlineStrip& strip, Time block_start);
OutlineStrip read_outline_strip(ByteReader& in, TimeRange range);

}  // namespace zone_format
}  // namespace visor

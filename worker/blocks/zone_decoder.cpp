#include "worker/blocks/zone_decoder.hpp"

#include "worker/blocks/columns.hpp"

namespace visor {
namespace {

using zone_format::one_byte_limit;

std::uint32_t widen(std::uint32_t first, ByteReader& low_bytes) {
    return first < one_byte_limit ? first : one_byte_limit + ((first - one_byte_limit) << 8 | low_bytes.byte());
}

}  // namespace

ZoneDecoder::ZoneDecoder(const Block& block)
    : range_(block.range()),
      rest_(block.payload()),
      edges_(rest_.section()),
      sites_(rest_.section()),
      summaries_(rest_.section()),
      widest_span_(rest_.length()),
      outline_(rest_.section()) {}

std::vector<Zone> ZoneDecoder::edges() const {
    std::vector<Zone> edges;
    for (ByteReader in(edges_); !in.done();) {
        if (edges.size() == 2 * max_zone_depth) ByteReader::out_of_range();
        edges.push_back(zone_format::read_edge(in, range_));
    }
    return edges;
}

std::vector<SiteId> ZoneDecoder::sites() const {
    std::vector<SiteId> sites;
    for (ByteReader in(sites_); !in.done();) {
        sites.push_back(in.as<SiteId>());
    }
    return sites;
}

bool ZoneDecoder::read_summaries(const std::function<void(SiteId, const Summary&)>& visit) const {
    if (summaries_.empty()) return false;
    ByteReader in(summaries_);
    for (const SiteId site : sites()) {
        const Summary summary = zone_format::read_summary(in);
        if (summary.count > 0) visit(site, summary);
    }
    return true;
}

std::vector<OutlineSpan> ZoneDecoder::outline(Time limit) const {
    std::vector<OutlineSpan> spans;
    for (ByteReader in(outline_); widest_span_ < limit && !in.done();) {
        spans.push_back(zone_format::read_outline_span(in, range_));
    }
    return spans;
}

void ZoneDecoder::read_inner_zones(const std::function<void(const Zone&)>& visit) const {
    const std::vector<SiteId> site_list = sites();
    ByteReader payload = rest_;
    auto inherited = payload.as<std::uint32_t>(max_zone_depth);
    const std::array columns{read_column(payload), read_column(payload), read_column(payload), read_column(payload)};
    ByteReader tags(columns[0]);
    ByteReader low_steps(columns[2]);
    ByteReader extras(columns[3]);
    if (columns[1].size() > zone_format::max_events) ByteReader::out_of_range();

    struct Open {
        SiteId site;
        Time start;
        Time not_self;
    };
    std::array<Open, max_zone_depth + 1> stack;
    stack[0] = {};
    std::uint32_t open = 0;
    Time time = range_.start;
    Zone zone;
    for (const std::uint8_t first_byte : columns[1]) {
        const std::uint32_t tag = widen(tags.byte(), tags);
        const Time step = first_byte == zone_format::long_step ? extras.length() : widen(first_byte, low_steps);
        time += step;
        if (time > range_.end) throw FormatError("a zone lies outside its block");

        if (tag >= zone_format::first_site) {
            const std::uint32_t place = tag - zone_format::first_site;
            if (place >= site_list.size() || inherited + open == max_zone_depth) ByteReader::out_of_range();
            stack[++open] = {site_list[place], time, 0};
        } else if (tag == zone_format::exclusion) {
            stack[open].not_self += extras.length(step);
        } else if (open == 0) {
            if (inherited-- == 0) throw FormatError("a block ends a zone that never began");
        } else {
            const Open& ended = stack[open--];
            stack[open].not_self += time - ended.start;
            zone.site = ended.site;
            zone.start = ended.start;
            zone.end = time;
            zone.self = time - ended.start - ended.not_self;
            zone.depth = inherited + open;
            zone.state = tag == zone_format::cut_end ? ZoneState::cut : ZoneState::whole;
            if (tag != zone_format::end) zone.annotation = zone_format::read_annotation(extras);
            visit(zone);
            if (tag != zone_format::end) zone.annotation = {};
        }
    }
}

}  // namespace visor

#include "worker/blocks/zone_decoder.hpp"

#include "worker/blocks/columns.hpp"

namespace visor {
namespace {

using zone_format::one_byte_limit;

std::uint32_t widen(std::uint32_t first, ByteReader& low_bytes) {
    return first < one_byte_limit ? first : one_byte_limit + ((first - one_byte_limit) << 8 | low_bytes.byte());
}

// The columns of a block, an event at a time.
class Events {
public:
    Events(ByteReader payload, TimeRange range)
        : depth_at_start(payload.as<std::uint32_t>(max_zone_depth)),
          time(range.start),
          end_(range.end),
          columns_{read_column(payload), read_column(payload), read_column(payload), read_column(payload)},
          tags_(columns_[0]),
          steps_(columns_[1]),
          low_steps_(columns_[2]),
          extras_(columns_[3]) {
        if (columns_[1].size() > zone_format::max_events) ByteReader::out_of_range();
    }

    [[gnu::always_inline]] bool next() {
        if (steps_.done()) return false;
        const std::uint8_t first_byte = steps_.byte();
        tag = widen(tags_.byte(), tags_);
        step = first_byte == zone_format::long_step ? extras_.length() : widen(first_byte, low_steps_);
        time += step;
        if (time > end_) throw FormatError("a zone lies outside its block");
        return true;
    }

    ByteReader& extras() { return extras_; }

    const std::uint32_t depth_at_start;
    std::uint32_t tag = 0;
    Time step = 0;
    Time time;

private:
    Time end_;
    std::array<Bytes, 4> columns_;
    ByteReader tags_;
    ByteReader steps_;
    ByteReader low_steps_;
    ByteReader extras_;
};

void pair_events(Events& events, const std::vector<SiteId>& site_list, const auto& begin, const auto& end_inner,
                 const auto& end_inherited) {
    std::uint32_t inherited = events.depth_at_start;

    struct Open {
        SiteId site;
        Time start;
        Time not_self;
    };
    std::array<Open, max_zone_depth + 1> stack;
    stack[0] = {};
    std::uint32_t open = 0;
    Zone zone;
    while (events.next()) {
        const std::uint32_t tag = events.tag;
        const Time time = events.time;
        if (tag >= zone_format::first_site) {
            const std::uint32_t place = tag - zone_format::first_site;
            if (place >= site_list.size() || inherited + open == max_zone_depth) ByteReader::out_of_range();
            stack[++open] = {site_list[place], time, 0};
            begin(site_list[place], time);
        } else if (tag == zone_format::exclusion) {
            stack[open].not_self += events.extras().length(events.step);
        } else if (open == 0) {
            if (inherited-- == 0) throw FormatError("a block ends a zone that never began");
            end_inherited();
        } else {
            const Open& ended = stack[open--];
            stack[open].not_self += time - ended.start;
            zone.site = ended.site;
            zone.start = ended.start;
            zone.end = time;
            zone.self = time - ended.start - ended.not_self;
            zone.depth = inherited + open;
            zone.state = tag == zone_format::cut_end ? ZoneState::cut : ZoneState::whole;
            if (tag != zone_format::end) zone.annotation = zone_format::read_annotation(events.extras());
            end_inner(zone);
            if (tag != zone_format::end) zone.annotation = {};
        }
    }
}

}  // namespace

ZoneDecoder::ZoneDecoder(const Block& block)
    : range_(block.range()),
      rest_(block.payload()),
      edges_(rest_.section()),
      sites_(rest_.section()),
      summaries_(rest_.section()),
      widest_strip_(rest_.length()),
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

std::vector<OutlineStrip> ZoneDecoder::outline(Time limit) const {
    std::vector<OutlineStrip> strips;
    for (ByteReader in(outline_); widest_strip_ < limit && !in.done();) {
        strips.push_back(zone_format::read_outline_strip(in, range_));
    }
    return strips;
}

void ZoneDecoder::read_inner_zones(const std::function<void(const Zone&)>& visit) const {
    Events events(rest_, range_);
    pair_events(
        events, sites(), [](SiteId, Time) {}, visit, [] {});
}

void ZoneDecoder::read_nesting(NestingVisitor& visitor) const {
    Events events(rest_, range_);
    const std::vector<Zone> listed = edges();
    const auto lacks_edge = [] { return FormatError("a block does not list a zone that is open at its edge"); };
    std::size_t depth = 0;
    const auto enter = [&](SiteId site, Time start) {
        ++depth;
        visitor.enter(site, start);
    };
    const auto leave = [&](const Zone& zone) {
        --depth;
        visitor.leave(zone);
    };
    while (depth < events.depth_at_start) {
        // At each depth, the zone that was open at the start is listed first.
        const auto edge = std::ranges::find(listed, depth, &Zone::depth);
        if (edge == listed.end()) throw lacks_edge();
        enter(edge->site, edge->start);
    }
    std::size_t ended = 0;
    pair_events(events, sites(), enter, leave, [&] {
        if (ended == listed.size()) throw lacks_edge();
        leave(listed[ended++]);
    });
    if (ended + depth != listed.size()) throw lacks_edge();
    while (depth > 0) {
        leave(listed[ended + depth - 1]);
    }
}

void ZoneDecoder::read_stretches(const StretchVisitor& visit) const {
    const std::vector<SiteId> site_list = sites();
    Events events(rest_, range_);
    std::vector<SiteId> stack(events.depth_at_start + 1);
    // At each depth, the zone that was open at the start is listed first.
    for (const Zone& edge : edges()) {
        if (edge.depth < events.depth_at_start && stack[edge.depth + 1] == SiteId::none)
            stack[edge.depth + 1] = edge.site;
    }
    while (events.next()) {
        const std::uint32_t tag = events.tag;
        const Time own_until = events.time - (tag == zone_format::exclusion ? events.extras().length(events.step) : 0);
        visit(stack.back(), {events.time - events.step, own_until}, false);
        if (tag >= zone_format::first_site) {
            if (tag - zone_format::first_site >= site_list.size()) ByteReader::out_of_range();
            stack.push_back(site_list[tag - zone_format::first_site]);
        } else if (tag == zone_format::exclusion) {
            visit(stack.back(), {own_until, events.time}, true);
        } else {
            if (stack.size() == 1) throw FormatError("a block ends a zone that never began");
            stack.pop_back();
            if (tag != zone_format::end) zone_format::read_annotation(events.extras());
        }
    }
    visit(stack.back(), {events.time, range_.end}, false);
}

}  // namespace visor

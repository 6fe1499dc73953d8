#include "worker/blocks/zone_format.hpp"

namespace visor::zone_format {
namespace {

enum Has : std::uint8_t { has_name = 1, has_text = 2, has_value = 4, has_color = 8, has_stack = 16 };

}  // namespace

void write(ByteWriter& out, const Annotation& annotation) {
    out.byte((annotation.name.empty() ? 0 : has_name) | (annotation.text.empty() ? 0 : has_text) |
             (annotation.value ? has_value : 0) | (annotation.color != 0 ? has_color : 0) |
             (annotation.stack != StackId::none ? has_stack : 0));
    if (!annotation.name.empty()) out.text(annotation.name);
    if (!annotation.text.empty()) out.text(annotation.text);
    if (annotation.value) out.signed_number(*annotation.value);
    if (annotation.color != 0) out.number(annotation.color);
    if (annotation.stack != StackId::none) out.number(raw(annotation.stack));
}

Annotation read_annotation(ByteReader& in) {
    const std::uint8_t has = in.byte();
    Annotation annotation;
    if (has & has_name) annotation.name = in.text();
    if (has & has_text) annotation.text = in.text();
    if (has & has_value) annotation.value = in.signed_number();
    if (has & has_color) annotation.color = in.as<std::uint32_t>();
    if (has & has_stack) annotation.stack = in.as<StackId>();
    return annotation;
}

void write(ByteWriter& out, const Summary& summary) {
    out.number(summary.count);
    if (summary.count == 0) return;
    out.number(summary.total);
    out.number(summary.self);
    out.number(summary.min);
    out.number(summary.max);
    out.real(summary.sum_of_squares);
    for (std::size_t bucket = Summary::bucket_of(summary.min); bucket <= Summary::bucket_of(summary.max); ++bucket) {
        out.number(summary.histogram[bucket]);
    }
}

Summary read_summary(ByteReader& in) {
    Summary summary{in.number(max_events)};
    if (summary.count == 0) return summary;
    summary.total = in.length();
    summary.self = in.length();
    summary.min = in.length();
    summary.max = in.length();
    summary.sum_of_squares = in.real();
    for (std::size_t bucket = Summary::bucket_of(summary.min); bucket <= Summary::bucket_of(summary.max); ++bucket) {
        summary.histogram[bucket] = in.number(max_events);
    }
    return summary;
}

void write(ByteWriter& out, const Zone& edge, Time block_start) {
    out.number(raw(edge.site));
    out.number(edge.depth);
    out.number(raw(edge.state));
    out.number(edge.end - block_start);
    out.number(edge.end - edge.start);
    out.number(edge.self);
    write(out, edge.annotation);
}

Zone read_edge(ByteReader& in, TimeRange range) {
    Zone edge{in.as<SiteId>()};
    edge.depth = in.as<std::uint32_t>(max_zone_depth - 1);
    edge.state = in.as<ZoneState>(raw(ZoneState::cut));
    edge.end = range.start + in.length(range.length());
    edge.start = edge.end - in.length(edge.end);
    edge.self = in.length(edge.end - edge.start);
    edge.annotation = read_annotation(in);
    return edge;
}

void write(ByteWriter& out, const OutlineStrip& strip, Time block_start) {
    out.number(strip.depth);
    out.number(strip.count);
    out.number(raw(strip.site));
    out.number(strip.start - block_start);
    out.number(strip.end - strip.start);
    out.number(strip.busy);
    out.number(strip.longest);
}

OutlineStrip read_outline_strip(ByteReader& in, TimeRange range) {
    OutlineStrip strip{in.as<std::uint32_t>(max_zone_depth - 1), in.as<std::uint32_t>(max_events), in.as<SiteId>()};
    strip.start = range.start + in.length(range.length());
    strip.end = strip.start + in.length(range.end - strip.start);
    strip.busy = in.length(strip.end - strip.start);
    strip.longest = in.length(strip.busy);
    return strip;
}

}  // namespace visor::zone_format

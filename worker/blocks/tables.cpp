#include "worker/blocks/tables.hpp"

#include "client/text.hpp"

namespace visor {
namespace {

constexpr std::size_t max_site_text_bytes = 512;

BlockPtr table_block(BlockType type, std::uint32_t stream, const ByteWriter& payload, std::size_t count = 1) {
    return std::make_shared<const Block>(Series{type, stream}, TimeRange{}, count, payload.bytes());
}

}  // namespace

BlockPtr encode_info(const RecordingInfo& info) {
    ByteWriter out;
    out.text(info.program);
    out.number(info.process_id);
    out.signed_number(info.started_unix_ns);
    out.number(info.frame_budget);
    return table_block(BlockType::info, 0, out);
}

RecordingInfo decode_info(const Block& block) {
    ByteReader in(block.payload());
    return {in.text(), in.number(), in.signed_number(), std::max<Time>(1, in.length())};
}

BlockPtr encode_sites(SiteId first, std::span<const Site> sites, Compressor& compressor) {
    ByteWriter column;
    for (const Site& site : sites) {
        column.text(site.name);
        column.text(site.function);
        column.text(site.file);
        column.number(site.line);
        column.number(site.color);
        column.number((site.waiting ? 1 : 0) | raw(site.unit) << 1 | (site.compiles ? 8 : 0));
    }
    ByteWriter out;
    write_column(out, column.bytes(), Texture::repetitive, &compressor);
    return table_block(BlockType::sites, raw(first), out, sites.size());
}

std::vector<Site> decode_sites(const Block& block) {
    if (block.header().count > max_sites_per_block) ByteReader::out_of_range();
    ByteReader payload(block.payload());
    const Bytes column = read_column(payload);
    ByteReader in(column);
    std::vector<Site> sites(block.header().count);
    for (Site& site : sites) {
        site = {in.text(), in.text(), in.text(), in.as<std::uint32_t>(), in.as<std::uint32_t>()};
        if (std::max({site.name.size(), site.function.size(), site.file.size()}) > max_site_text_bytes) {
            throw FormatError("a site has a text of over 512 bytes");
        }
        const std::uint64_t flags = in.number();
        site.waiting = (flags & 1) != 0;
        site.compiles = (flags & 8) != 0;
        site.unit = (flags & 2) != 0 ? Unit::bytes : (flags & 4) != 0 ? Unit::percent : Unit::none;
    }
    return sites;
}

BlockPtr encode_track(const Track& track) {
    ByteWriter out;
    out.text(track.name);
    out.number(track.os_id);
    out.number((track.is_fiber ? 1 : 0) | (track.ended ? 2 : 0));
    return table_block(BlockType::track, raw(track.id), out);
}

Track decode_track(const Block& block) {
    ByteReader in(block.payload());
    Track track{TrackId{block.series().stream}, in.text(), in.number()};
    const std::uint64_t flags = in.number();
    track.is_fiber = (flags & 1) != 0;
    track.ended = (flags & 2) != 0;
    return track;
}

BlockPtr encode_gpu_context(const GpuContext& context) {
    const GpuContextInfo& info = context.info;
    ByteWriter out;
    out.text(cut_to(max_site_text_bytes, info.name));
    out.text(cut_to(max_site_text_bytes, info.api));
    out.real(info.period_ns);
    out.number(info.valid_bits);
    out.number(std::clamp<Time>(info.accuracy_ns, 0, max_time));
    out.number(raw(info.calibration));
    out.number((info.wrapped ? 1 : 0) | (info.is_complete ? 2 : 0));
    out.number(context.first_seen);
    out.number(context.zone_count);
    out.number(context.submitters.size());
    for (const TrackId track : context.submitters) {
        out.number(raw(track));
    }
    return table_block(BlockType::gpu_context, raw(info.id), out);
}

GpuContext decode_gpu_context(const Block& block) {
    ByteReader in(block.payload());
    GpuContext context{{GpuContextId{block.series().stream}, in.text(), in.text(), in.real(), in.as<std::uint32_t>(),
                        in.length(), in.as<GpuCalibration>(raw(GpuCalibration::rejected))}};
    const std::uint64_t flags = in.number();
    context.info.wrapped = (flags & 1) != 0;
    context.info.is_complete = (flags & 2) != 0;
    context.first_seen = in.length();
    context.zone_count = in.number();
    for (std::uint64_t count = in.number(); count > 0; --count) {
        context.submitters.push_back(in.as<TrackId>());
    }
    return context;
}

BlockPtr encode_range(BlockType type, TimeRange range) {
    return std::make_shared<const Block>(Series{type}, range, 0, ByteSpan());
}

}  // namespace visor

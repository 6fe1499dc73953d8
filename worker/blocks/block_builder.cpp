#include "worker/blocks/block_builder.hpp"

#include "client/site_table.hpp"
#include "worker/blocks/tables.hpp"

namespace visor {
namespace {

// A game that submits from a new thread each frame must not grow its context's entry for ever.
constexpr std::size_t max_submitters = 64;

}  // namespace

BlockBuilder::BlockBuilder(std::function<void(const BlockPtr&)> emit) : emit_(std::move(emit)) {
    context_.emit = [this](const BlockPtr& block) {
        emit_tables();
        if (is_events(block->series().type)) seal(code_series<StackNode>);
        emit_(block);
    };
}

SiteId BlockBuilder::add_site(Site site) {
    context_.waiting_sites.push_back(site.waiting);
    new_sites_.push_back(std::move(site));
    if (new_sites_.size() == max_sites_per_block) emit_tables();
    return SiteId{static_cast<std::uint32_t>(site_count() - 1)};
}

ZoneEncoder& BlockBuilder::add_track(const Track& track, Time start) {
    changed_tracks_.insert(track.id);
    return tracks_.emplace(track.id, OpenTrack{track, {context_, track.id, start}}).first->second.encoder;
}

void BlockBuilder::name_track(TrackId id, std::string_view name) {
    Track& track = tracks_.at(id).track;
    if (track.name == name) return;
    track.name = name;
    changed_tracks_.insert(id);
}

void BlockBuilder::end_track(TrackId id) {
    OpenTrack& open = tracks_.at(id);
    if (open.encoder.has_events()) open.encoder.seal();
    open.track.ended = true;
    emit_(encode_track(open.track));
    changed_tracks_.erase(id);
    tracks_.erase(id);
}

void BlockBuilder::set_gpu_context(const GpuContextInfo& info) {
    GpuContextInfo& known = gpu_contexts_[info.id].info;
    if (known == info) return;
    known = info;
    changed_gpu_contexts_.insert(info.id);
}

void BlockBuilder::add(GpuContextId context, const GpuZone& zone) {
    GpuContext& entry = gpu_contexts_[context];
    entry.info.id = context;
    entry.first_seen = entry.zone_count++ == 0 ? zone.start : std::min(entry.first_seen, zone.start);
    if (zone.submitted_on != TrackId::none && entry.submitters.size() < max_submitters &&
        std::ranges::find(entry.submitters, zone.submitted_on) == entry.submitters.end()) {
        entry.submitters.push_back(zone.submitted_on);
    }
    add(Series{BlockType::gpu_zones, raw(context)}, zone);
}

void BlockBuilder::seal(Series series) {
    if (const auto entry = records_.extract(series)) emit_records(series, entry.mapped());
}

void BlockBuilder::count_loss(TrackId track, TimeRange range, std::uint64_t events) {
    Gap& gap = losses_.try_emplace(track, Gap{range.start, range.end, track}).first->second;
    gap = {std::min(gap.start, range.start), std::max(gap.end, range.end), track, {}, gap.events + events};
}

void BlockBuilder::emit_records(Series series, const RecordEncoder& encoder) {
    if (series.type == BlockType::gpu_zones) changed_gpu_contexts_.insert(GpuContextId{series.stream});
    context_.emit(encoder.block(&context_.compressor));
}

void BlockBuilder::emit_tables() {
    if (!new_sites_.empty()) {
        const SiteId first{static_cast<std::uint32_t>(site_count() - new_sites_.size())};
        emit_(encode_sites(first, new_sites_, context_.compressor));
        new_sites_.clear();
    }
    for (const TrackId id : changed_tracks_) {
        emit_(encode_track(tracks_.at(id).track));
    }
    changed_tracks_.clear();
    for (const GpuContextId id : changed_gpu_contexts_) {
        emit_(encode_gpu_context(gpu_contexts_.at(id)));
    }
    changed_gpu_contexts_.clear();
}

void BlockBuilder::seal() {
    emit_tables();
    for (const auto& [track, gap] : losses_) {
        add(gap);
    }
    losses_.clear();
    for (auto& [id, open] : tracks_) {
        if (open.encoder.has_events()) open.encoder.seal();
        open.encoder.shrink();
    }
    while (!records_.empty()) {
        seal(records_.begin()->first);
    }
}

void BlockBuilder::seal_until(Time now) {
    for (auto& [id, open] : tracks_) {
        if (open.encoder.depth() > 0) open.encoder.seal(now);
    }
    seal();
}

std::vector<BlockPtr> BlockBuilder::tails(Time now) {
    emit_tables();
    std::vector<BlockPtr> tails;
    for (const auto& [id, open] : tracks_) {
        const bool running = open.encoder.depth() > 0;
        if (running || open.encoder.has_events()) tails.push_back(open.encoder.tail(running ? now : 0));
    }
    for (const auto& [series, encoder] : records_) {
        if (series.type == BlockType::gpu_zones) {
            tails.push_back(encode_gpu_context(gpu_contexts_.at(GpuContextId{series.stream})));
        }
        tails.push_back(encoder.block(nullptr));
    }
    return tails;
}

std::size_t BlockBuilder::memory_bytes() const {
    std::size_t bytes = 0;
    for (const auto& [id, open] : tracks_) {
        bytes += open.encoder.memory_bytes();
    }
    for (const auto& [series, encoder] : records_) {
        bytes += encoder.memory_bytes();
    }
    return bytes;
}

void add_new_sites(const SiteTable& sites, BlockBuilder& builder) {
    for (const std::size_t count = sites.size(); builder.site_count() < count;) {
        const SiteKey key = sites.at(SiteId{static_cast<std::uint32_t>(builder.site_count())});
        const Unit unit = (key.flags & site_in_bytes) != 0     ? Unit::bytes
                          : (key.flags & site_in_percent) != 0 ? Unit::percent
                                                               : Unit::none;
        builder.add_site({std::string(key.name), std::string(key.function), std::string(key.file), key.line, key.color,
                          (key.flags & VISOR_SITE_WAITING) != 0, unit, (key.flags & site_compiles) != 0});
    }
}

}  // namespace visor

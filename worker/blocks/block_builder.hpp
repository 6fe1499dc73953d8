// Turns what happens in a recording into blocks, and emits each table before the events that need it.
#pragma once

#include <map>
#include <set>

#include "worker/blocks/records.hpp"
#include "worker/blocks/zone_encoder.hpp"

namespace visor {

// For one thread.
class BlockBuilder {
public:
    explicit BlockBuilder(std::function<void(const BlockPtr&)> emit);
    BlockBuilder(const BlockBuilder&) = delete;
    BlockBuilder& operator=(const BlockBuilder&) = delete;

    // Ids are given in order, from 0.
    SiteId add_site(Site site);
    std::size_t site_count() const { return context_.waiting_sites.size(); }

    // The encoder lasts until end_track().
    ZoneEncoder& add_track(const Track& track, Time start);
    void name_track(TrackId id, std::string_view name);
    // It must have no open zone.
    void end_track(TrackId id);

    void set_gpu_context(const GpuContextInfo& info);

    void add(GpuContextId context, const GpuZone& zone);
    // For the kinds that have a series for each frame set, plot or pool.
    template <typename Kind>
    void add(SiteId stream, const Kind& record) {
        add(Series{block_type_of<Kind>(), raw(stream)}, record);
    }
    // For the kinds that have one series.
    template <typename Kind>
    void add(const Kind& record) {
        add(Series{block_type_of<Kind>()}, record);
    }
    template <typename Kind>
    void add(Series series, const Kind& record) {
        RecordEncoder& encoder = records_.try_emplace(series, series).first->second;
        encoder.add(record);
        if (encoder.full()) seal(series);
    }
    // Emits the series' block at once, if it has anything in it.
    void seal(Series series);
    // Emits a block that was made elsewhere, such as a list.
    void emit(const BlockPtr& block) { context_.emit(block); }

    // For losses that may be many: those of a track become one gap at the next seal.
    void count_loss(TrackId track, TimeRange range, std::uint64_t events);

    // Emits every block that has anything in it.
    void seal();
    // Emits the same, with open zones reaching to `now`.
    void seal_until(Time now);
    // Stand-ins for the blocks that are being filled, with open zones reaching to `now`.
    std::vector<BlockPtr> tails(Time now);

    std::size_t memory_bytes() const;

private:
    struct OpenTrack {
        Track track;
        ZoneEncoder encoder;
    };

    void emit_records(Series series, const RecordEncoder& encoder);
    void emit_tables();

    std::function<void(const BlockPtr&)> emit_;
    EncoderContext context_;
    std::map<TrackId, OpenTrack> tracks_;
    std::map<GpuContextId, GpuContext> gpu_contexts_;
    std::map<Series, RecordEncoder> records_;

    std::map<TrackId, Gap> losses_;
    std::vector<Site> new_sites_;
    std::set<TrackId> changed_tracks_;
    std::set<GpuContextId> changed_gpu_contexts_;
};

class SiteTable;

// Those that the builder lacks.
void add_new_sites(const SiteTable& sites, BlockBuilder& builder);

}  // namespace visor

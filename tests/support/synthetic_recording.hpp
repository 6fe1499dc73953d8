// A recording made from given times, through the real encoder and history.
#pragma once

#include <memory>
#include <string>

#include "worker/blocks/block_builder.hpp"
#include "worker/history/history.hpp"

namespace visor {

// One thread adds to it; any may read it as a SnapshotSource.
class SyntheticRecording : public SnapshotSource {
public:
    explicit SyntheticRecording(std::size_t budget_bytes = std::size_t{512} << 20);
    ~SyntheticRecording() override;

    SiteId site(const Site& site);
    SiteId site(const std::string& name) { return site(Site{name, "function", "game.cpp", 1}); }
    TrackId track(const std::string& name);
    GpuContextId gpu_context(GpuContextInfo info);

    // Times on a track must not decrease.
    void begin(TrackId track, SiteId site, Time time);
    void annotate(TrackId track, const Annotation& annotation);
    void end(TrackId track, Time time);
    void zone(TrackId track, SiteId site, Time start, Time end_time) {
        begin(track, site, start);
        end(track, end_time);
    }

    void add(SiteId set, const Frame& frame);
    void add(GpuContextId context, const GpuZone& zone);
    void add(SiteId plot, const PlotPoint& point);
    void add(const Message& message);
    void add(const Gap& gap);

    // For the other kinds of record, for lists, and for pins.
    BlockBuilder& builder();
    History& history();

    // Seals the blocks that are being filled, as the collector does every second.
    void seal();
    // Makes all that was added visible to latest() and freeze(), and returns it.
    SnapshotPtr publish();

    SnapshotPtr latest() override;
    SnapshotPtr freeze() override;
    std::size_t cache_bytes() const override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

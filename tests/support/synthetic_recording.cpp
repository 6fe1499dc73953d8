#include "tests/support/synthetic_recording.hpp"

#include "worker/blocks/tables.hpp"

namespace visor {

struct SyntheticRecording::State {
    explicit State(std::size_t budget_bytes)
        : history(budget_bytes), builder([this](const BlockPtr& block) { history.add(block); }) {}

    ZoneEncoder& encoder(TrackId track) { return *encoders.at(raw(track) - 1); }

    History history;
    BlockBuilder builder;
    std::vector<ZoneEncoder*> encoders;
    std::uint32_t gpu_contexts = 0;
    Time now = 0;
};

SyntheticRecording::SyntheticRecording(std::size_t budget_bytes) : state_(std::make_unique<State>(budget_bytes)) {
    state_->history.add(encode_info({"synthetic"}));
    for (const char* name : {"frame", "(beginning lost)", "(too many sites)"}) {
        site(Site{name});
    }
}

SyntheticRecording::~SyntheticRecording() = default;

SiteId SyntheticRecording::site(const Site& site) {
    return state_->builder.add_site(site);
}

TrackId SyntheticRecording::track(const std::string& name) {
    const TrackId id{static_cast<std::uint32_t>(state_->encoders.size() + 1)};
    state_->encoders.push_back(&state_->builder.add_track({id, name, 1000 + raw(id)}, 0));
    return id;
}

GpuContextId SyntheticRecording::gpu_context(GpuContextInfo info) {
    info.id = GpuContextId{++state_->gpu_contexts};
    state_->builder.set_gpu_context(info);
    return info.id;
}

void SyntheticRecording::begin(TrackId track, SiteId site, Time time) {
    state_->encoder(track).begin(site, time);
    state_->now = std::max(state_->now, time);
}

void SyntheticRecording::annotate(TrackId track, const Annotation& annotation) {
    ZoneEncoder& encoder = state_->encoder(track);
    encoder.annotation_at(encoder.depth() - 1) = annotation;
}

void SyntheticRecording::end(TrackId track, Time time) {
    state_->encoder(track).end(time);
    state_->now = std::max(state_->now, time);
}

void SyntheticRecording::add(SiteId set, const Frame& frame) {
    state_->builder.add(set, frame);
    state_->now = std::max(state_->now, frame.end);
}

void SyntheticRecording::add(GpuContextId context, const GpuZone& zone) {
    state_->builder.add(context, zone);
}

void SyntheticRecording::add(SiteId plot, const PlotPoint& point) {
    state_->builder.add(plot, point);
}

void SyntheticRecording::add(const Message& message) {
    state_->builder.add(message);
}

void SyntheticRecording::add(const Gap& gap) {
    state_->builder.add(gap);
}

BlockBuilder& SyntheticRecording::builder() {
    return state_->builder;
}

History& SyntheticRecording::history() {
    return state_->history;
}

void SyntheticRecording::seal() {
    state_->builder.seal();
}

SnapshotPtr SyntheticRecording::publish() {
    return state_->history.publish(state_->builder.tails(state_->now), state_->now, {});
}

SnapshotPtr SyntheticRecording::latest() {
    return state_->history.latest();
}

SnapshotPtr SyntheticRecording::freeze() {
    return state_->history.freeze();
}

std::size_t SyntheticRecording::cache_bytes() const {
    return state_->history.cache_bytes();
}

}  // namespace visor

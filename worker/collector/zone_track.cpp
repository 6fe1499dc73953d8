#include "worker/collector/zone_track.hpp"

namespace visor {

ZoneTrack::ZoneTrack(BlockBuilder& builder, MarkupReports& reports, const Track& track, Time start, bool joined_late)
    : builder_(builder),
      reports_(reports),
      encoder_(builder.add_track(track, start)),
      id_(track.id),
      joined_late_(joined_late) {}

void ZoneTrack::begin(SiteId site, Time time) {
    if (encoder_.depth() < max_zone_depth) {
        encoder_.begin(site, time);
        return;
    }
    if (too_deep_++ == 0) {
        too_deep_gap_ = {time, time, id_};
        reports_.report(Fault::too_deep, site, id_, time);
    }
    too_deep_gap_.events += 2;
}

void ZoneTrack::leave_too_deep(Time time) {
    too_deep_ = 0;
    too_deep_gap_.end = std::max(time, too_deep_gap_.start);
    builder_.add(too_deep_gap_);
}

// A zone whose beginning was lost may be of any site.
std::optional<std::uint32_t> ZoneTrack::depth_of(SiteId site) const {
    for (std::uint32_t depth = encoder_.depth(); depth-- > 0;) {
        if (encoder_.site_at(depth) == site || encoder_.site_at(depth) == SiteId::lost) return depth;
    }
    return std::nullopt;
}

void ZoneTrack::end(SiteId site, Time time) {
    if (too_deep_ > 0) {
        if (--too_deep_ == 0) leave_too_deep(time);
        return;
    }
    const std::optional<std::uint32_t> depth = depth_of(site);
    if (!depth) {
        if (!joined_late_ || has_open_zones()) reports_.report(Fault::stray_end, site, id_, time);
        return;
    }
    while (encoder_.depth() > *depth + 1) {
        reports_.report(Fault::missing_end, encoder_.site_at(encoder_.depth() - 1), id_, time);
        encoder_.end(time, ZoneState::cut);
    }
    encoder_.end(time, encoder_.site_at(*depth) == SiteId::lost ? ZoneState::cut : ZoneState::whole);
}

Annotation* ZoneTrack::annotation(SiteId site, Time time) {
    if (too_deep_ > 0) return nullptr;
    if (const std::optional<std::uint32_t> depth = depth_of(site)) return &encoder_.annotation_at(*depth);
    if (!joined_late_) reports_.report(Fault::stray_annotation, site, id_, time);
    return nullptr;
}

void ZoneTrack::lose(TimeRange range, std::uint32_t closed, std::uint32_t opened) {
    if (too_deep_ > closed) {
        too_deep_ = too_deep_ - closed + opened;
        return;
    }
    closed -= static_cast<std::uint32_t>(too_deep_);
    if (too_deep_ > 0) leave_too_deep(range.start);
    for (; closed > 0 && has_open_zones(); --closed) {
        encoder_.end(range.start, ZoneState::cut);
    }
    // Children may have filled the gap, so it cannot be counted as anyone's own time.
    encoder_.exclude(range);
    for (; opened > 0; --opened) {
        begin(SiteId::lost, range.end);
    }
}

void ZoneTrack::close(Time time) {
    lose({time, time}, UINT32_MAX, 0);
    builder_.end_track(id_);
}

}  // namespace visor

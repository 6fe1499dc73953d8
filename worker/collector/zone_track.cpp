#include "worker/collector/zone_track.hpp"

#include "client/text.hpp"

namespace visor {
namespace {

// A zone whose beginning was lost may be of any site.
bool may_be(SiteId open, SiteId site) {
    return open == site || open == SiteId::lost;
}

}  // namespace

ZoneTrack::ZoneTrack(BlockBuilder& builder, MarkupReports& reports, const Track& track, Time start, bool joined_late)
    : builder_(builder),
      reports_(reports),
      encoder_(builder.add_track(track, start)),
      id_(track.id),
      expects_strays_(joined_late) {}

// Rather than recursion, which would have come back by now.
bool ZoneTrack::seems_to_leak(Time time) const {
    return !too_deep_.empty() && (time - too_deep_since_ > 1'000'000'000 || too_deep_.size() == 4096);
}

void ZoneTrack::begin(SiteId site, Time time) {
    if (seems_to_leak(time)) {
        lose({time, time}, UINT32_MAX, 0);
        expects_strays_ = true;
    }
    if (encoder_.depth() < max_zone_depth) {
        encoder_.begin(site, time);
        return;
    }
    if (too_deep_.empty()) {
        too_deep_since_ = time;
        reports_.report(Fault::too_deep, site, id_, time);
    }
    too_deep_.push_back(site);
    builder_.count_loss(id_, {time, time}, 2);
}

std::optional<std::uint32_t> ZoneTrack::depth_of(SiteId site) const {
    for (std::uint32_t depth = encoder_.depth(); depth-- > 0;) {
        if (may_be(encoder_.site_at(depth), site)) return depth;
    }
    return std::nullopt;
}

void ZoneTrack::end(SiteId site, Time time) {
    const auto dropped =
        std::find_if(too_deep_.rbegin(), too_deep_.rend(), [&](SiteId open) { return may_be(open, site); });
    if (dropped != too_deep_.rend()) {
        too_deep_.erase(dropped.base() - 1, too_deep_.end());
        return;
    }
    const std::optional<std::uint32_t> depth = depth_of(site);
    if (!depth) {
        if (!expects_strays_ || has_open_zones()) reports_.report(Fault::stray_end, site, id_, time);
        return;
    }
    too_deep_.clear();
    while (encoder_.depth() > *depth + 1) {
        reports_.report(Fault::missing_end, encoder_.site_at(encoder_.depth() - 1), id_, time);
        encoder_.end(time, ZoneState::cut);
    }
    encoder_.end(time, encoder_.site_at(*depth) == SiteId::lost ? ZoneState::cut : ZoneState::whole);
}

Annotation* ZoneTrack::annotation(SiteId site, Time time) {
    if (!too_deep_.empty()) return nullptr;
    if (const std::optional<std::uint32_t> depth = depth_of(site)) return &encoder_.annotation_at(*depth);
    if (!expects_strays_) reports_.report(Fault::stray_annotation, site, id_, time);
    return nullptr;
}

void ZoneTrack::lose(TimeRange range, std::uint32_t closed, std::uint32_t opened) {
    for (; closed > 0 && !too_deep_.empty(); --closed) {
        too_deep_.pop_back();
    }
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

void add_line(Annotation& annotation, std::string_view text) {
    if (annotation.text.size() >= max_text_bytes) return;
    if (!annotation.text.empty()) annotation.text += '\n';
    annotation.text += cut_to(max_text_bytes - annotation.text.size(), text);
}

}  // namespace visor

#include "worker/foreign/thread_zones.hpp"

#include "client/events.hpp"
#include "client/text.hpp"

namespace visor {
namespace {

using Piece = ThreadZones::Piece;

constexpr std::size_t max_tracks_per_thread = 64;
// Writers round a start and a length to microseconds, each by itself.
constexpr Time rounding = 1000;

bool is_strictly_inside(const Piece& inner, const Piece& outer) {
    return outer.start <= inner.start && inner.end <= outer.end && inner.end - inner.start < outer.end - outer.start;
}

// The innermost, unless it began at this very moment and the end names one further out: the two came in the wrong
// order.
std::size_t ended_by(const std::vector<Piece>& zones, const std::vector<std::size_t>& open, const Piece& end) {
    const std::size_t farthest = open.size() - std::min<std::size_t>(open.size(), max_zone_depth);
    for (std::size_t level = open.size(); end.site != SiteId::none && level-- > farthest;) {
        if (zones[open[level]].site == end.site) return level;
        if (zones[open[level]].start != end.start) break;
    }
    return open.size() - 1;
}

}  // namespace

std::size_t ThreadZones::store(const Annotation& annotation) {
    if (annotation == Annotation()) return 0;
    const std::size_t place = annotations_.size() + 1;
    zone_format::write(annotations_, annotation);
    return place;
}

Annotation ThreadZones::annotation_at(std::size_t place) const {
    if (place == 0) return {};
    ByteReader in(annotations_.bytes().subspan(place - 1));
    return zone_format::read_annotation(in);
}

void ThreadZones::add(Piece piece, const Annotation& annotation) {
    piece.annotation = store(annotation);
    (piece.kind < Piece::Kind::begin ? zones_ : halves_).push_back(piece);
}

void ThreadZones::pair_halves(Time end_of_trace, Complaints& complaints) {
    std::ranges::stable_sort(halves_, {}, &Piece::start);
    std::vector<std::size_t> open;
    for (const Piece& half : std::exchange(halves_, {})) {
        if (half.kind == Piece::Kind::begin) {
            open.push_back(zones_.size());
            zones_.push_back({half.start, end_of_trace, half.annotation, half.site, Piece::Kind::cut});
        } else if (open.empty()) {
            complaints.leave_out("an end with no beginning");
        } else {
            const auto level = open.begin() + static_cast<std::ptrdiff_t>(ended_by(zones_, open, half));
            Piece& zone = zones_[*level];
            open.erase(level);
            zone.end = half.start;
            zone.kind = Piece::Kind::whole;
            if (half.annotation == 0) continue;
            Annotation both = annotation_at(zone.annotation);
            const std::string more = annotation_at(half.annotation).text;
            if (both.text != more) both.text += (both.text.empty() ? "" : "\n") + more;
            both.text.resize(cut_to(max_text_bytes, both.text).size());
            zone.annotation = store(both);
        }
    }
    complaints.count("zone", "with no end: drawn to the end of the trace, and in no statistic", open.size());
}

// Many writers put a zone down when it ends. That decides which of two with the same times is the parent.
bool ThreadZones::children_come_first() const {
    std::ptrdiff_t evidence = 0;
    for (std::size_t index = 1; index < zones_.size(); ++index) {
        if (is_strictly_inside(zones_[index - 1], zones_[index])) ++evidence;
        if (is_strictly_inside(zones_[index], zones_[index - 1])) --evidence;
    }
    return evidence > 0;
}

void ThreadZones::put_in_order(Time end_of_trace, Complaints& complaints) {
    if (children_come_first()) std::ranges::reverse(zones_);
    pair_halves(end_of_trace, complaints);
    const auto order = [](const Piece& zone) { return std::pair(zone.start, -zone.end); };
    if (!std::ranges::is_sorted(zones_, {}, order)) std::ranges::stable_sort(zones_, {}, order);
}

std::vector<ThreadZones::Neighbours> ThreadZones::neighbours_at(std::span<const Time> times) const {
    std::vector<Neighbours> found;
    std::vector<TimeRange> open;
    auto unseen = zones_.begin();
    for (const Time time : times) {
        for (; unseen != zones_.end() && unseen->start <= time; ++unseen) {
            open.push_back({unseen->start, unseen->end});
        }
        while (!open.empty() && open.back().end < time) {
            open.pop_back();
        }
        Neighbours& here = found.emplace_back();
        if (!open.empty()) here.open = open.back();
        const auto next = std::ranges::lower_bound(zones_, time, {}, &Piece::start);
        if (next != zones_.end()) here.next = {next->start, next->end};
    }
    return found;
}

void ThreadZones::close_until(Lane& lane, Time time) {
    for (; !lane.open.empty() && lane.open.back().end <= time; lane.open.pop_back()) {
        const Piece& zone = lane.open.back();
        lane.encoder->end(zone.end, zone.kind == Piece::Kind::cut ? ZoneState::cut : ZoneState::whole);
    }
}

// Returns whether it shortened `zone` to fit in the open one, or the open ones to end before it.
bool ThreadZones::mend_rounding(Lane& lane, Piece& zone) {
    bool mended = false;
    while (!lane.open.empty() && zone.end > lane.open.back().end) {
        Piece& open = lane.open.back();
        const Time overshoot = zone.end - open.end;
        const Time overlap = open.end - zone.start;
        if (std::min(overshoot, overlap) > rounding) break;
        mended = true;
        if (overshoot < overlap) {
            zone.end = open.end;
        } else {
            open.end = zone.start;
            close_until(lane, zone.start);
        }
    }
    return mended;
}

void ThreadZones::encode(Time origin, const std::function<ZoneEncoder&()>& add_track, Complaints& complaints) {
    std::vector<Lane> lanes{{&add_track()}};
    std::uint64_t mended = 0;
    std::uint64_t moved = 0;
    for (Piece& zone : std::exchange(zones_, {})) {
        zone.start -= origin;
        zone.end -= origin;
        // The lane whose open zone began last holds it most tightly.
        Lane* best = nullptr;
        const auto tightness = [](const Lane& lane) { return lane.open.empty() ? -1 : lane.open.back().start; };
        for (Lane& lane : lanes) {
            close_until(lane, zone.start);
            if (&lane == &lanes.front() && mend_rounding(lane, zone)) ++mended;
            const bool fits =
                lane.open.empty() || (zone.end <= lane.open.back().end && lane.open.size() < max_zone_depth);
            if (fits && (best == nullptr || tightness(lane) > tightness(*best))) best = &lane;
        }
        if (best == nullptr && lanes.size() == max_tracks_per_thread) {
            complaints.leave_out("it overlaps too many others on its thread");
            continue;
        }
        if (best == nullptr) best = &lanes.emplace_back(Lane{&add_track()});
        if (best != &lanes.front()) ++moved;
        best->encoder->begin(zone.site, zone.start);
        if (zone.annotation != 0)
            best->encoder->annotation_at(best->encoder->depth() - 1) = annotation_at(zone.annotation);
        best->open.push_back(zone);
    }
    for (Lane& lane : lanes) {
        close_until(lane, max_time);
    }
    annotations_ = {};
    complaints.count("overlap", "of a microsecond or less taken for rounding, and cut off", mended);
    complaints.count("zone", "put on a further track, for overlapping without nesting", moved);
}

}  // namespace visor

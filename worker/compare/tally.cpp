#include "worker/compare/tally.hpp"

#include <atomic>
#include <unordered_map>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor::compare {
namespace {

constexpr std::uint32_t no_subject = UINT32_MAX;

class SubjectsBySite {
public:
    // Gives the samples of that kind their frames.
    SubjectsBySite(const Tally& tally, Subject::Kind kind) {
        std::unordered_map<std::string_view, std::uint32_t> by_name;
        for (std::uint32_t index = 0; index < tally.subjects.size(); ++index) {
            if (tally.subjects[index].kind != kind) continue;
            by_name.emplace(tally.subjects[index].name, index);
            tally.samples[index].times.resize(tally.frames.size());
        }
        if (by_name.empty()) return;
        subjects_.resize(tally.snapshot.sites.size(), no_subject);
        for (std::size_t site = 0; site < subjects_.size(); ++site) {
            const auto found = by_name.find(tally.snapshot.sites[site]->title());
            if (found != by_name.end()) subjects_[site] = found->second;
        }
    }

    bool empty() const { return subjects_.empty(); }
    std::uint32_t operator[](SiteId site) const {
        return raw(site) < subjects_.size() ? subjects_[raw(site)] : no_subject;
    }

private:
    std::vector<std::uint32_t> subjects_;
};

// Some consecutive frames. Slices write to different elements of the samples, so each may have a thread.
class Slice {
public:
    Slice(const Tally& tally, const SubjectsBySite& subjects, std::span<std::atomic<bool>> cut, std::size_t first,
          std::size_t end)
        : tally_(tally),
          subjects_(subjects),
          cut_(cut),
          first_(first),
          frames_(tally.frames.subspan(first, end - first)),
          uncounted_(tally.subjects.size()) {}

    void add_track(TrackId track) {
        const TrackBlocks blocks(tally_.snapshot, track, {frames_.front().start, frames_.back().end});
        for (std::size_t index = 0; index < blocks.size() && !tally_.stop.stop_requested(); ++index) {
            if (touches(blocks[index].range())) add_block(blocks[index]);
        }
        for (const Zone& zone : blocks.zones_left_open()) {
            is_wanted(zone);
        }
    }

private:
    struct Piece {
        std::uint32_t subject;
        TimeRange range;
    };

    // The first that ends after `time`. Zones come in order, so it is mostly the last answer.
    std::size_t frame_after(Time time) {
        if (hint_ >= frames_.size() || time < frames_[hint_].start || time >= frames_[hint_].end) {
            hint_ = std::ranges::upper_bound(frames_, time, {}, &TimeRange::end) - frames_.begin();
        }
        return hint_;
    }

    bool touches(TimeRange range) {
        const std::size_t frame = frame_after(range.start);
        return frame < frames_.size() && frames_[frame].start < range.end;
    }

    // Also notes a zone that is cut.
    bool is_wanted(const Zone& zone) {
        const std::uint32_t subject = subjects_[zone.site];
        if (subject == no_subject) return false;
        if (zone.state == ZoneState::cut && touches(range_of(zone))) cut_[subject] = true;
        return true;
    }

    void spend(std::uint32_t subject, TimeRange range) {
        range = range.within(uncounted_[subject]);
        if (range.length() <= 0) return;
        Time* const times = tally_.samples[subject].times.data() + first_;
        for (std::size_t at = frame_after(range.start); at < frames_.size() && frames_[at].start < range.end; ++at) {
            times[at] = capped_sum(times[at], range.within(frames_[at]).length());
        }
    }

    // Taken backwards, zones come before those within them, so what is left to count of a name is one range.
    void add_block(const Block& block) {
        const ZoneDecoder decoder(block);
        pieces_.clear();
        if (std::ranges::any_of(decoder.sites(), [&](SiteId site) { return subjects_[site] != no_subject; })) {
            decoder.read_inner_zones([&](const Zone& zone) {
                if (!is_wanted(zone)) return;
                pieces_.push_back({subjects_[zone.site], range_of(zone)});
                uncounted_[pieces_.back().subject] = block.range();
            });
        }
        std::vector<Zone> edges = decoder.edges();
        std::erase_if(edges, [&](const Zone& edge) { return !is_wanted(edge); });
        for (const Zone& edge : edges) {
            uncounted_[subjects_[edge.site]] = block.range();
        }
        for (const Zone& edge : edges) {
            spend(subjects_[edge.site], range_of(edge));
            TimeRange& left = uncounted_[subjects_[edge.site]];
            left =
                left.within(edge.state == ZoneState::open ? TimeRange{0, edge.start} : TimeRange{edge.end, max_time});
        }
        std::for_each(pieces_.rbegin(), pieces_.rend(), [&](const Piece& piece) {
            spend(piece.subject, piece.range);
            Time& end = uncounted_[piece.subject].end;
            end = std::min(end, piece.range.start);
        });
    }

    const Tally& tally_;
    const SubjectsBySite& subjects_;
    std::span<std::atomic<bool>> cut_;
    std::size_t first_;
    std::span<const TimeRange> frames_;
    std::size_t hint_ = 0;
    std::vector<TimeRange> uncounted_;  // of the current block, by subject
    std::vector<Piece> pieces_;
};

// Blocks overlap, so a zone waits until no later block can have one that starts before it.
void tally_context(const Tally& tally, const SubjectsBySite& subjects, const BlockList& blocks) {
    constexpr std::size_t most_waiting = 16 * RecordEncoder::max_records;
    const TimeRange reach = gpu_reach(tally.frames);
    std::vector<Time> earliest_from(blocks.size() + 1, max_time + 1);
    for (std::size_t index = blocks.size(); index-- > 0;) {
        const TimeRange range = blocks[index]->range();
        earliest_from[index] = std::min(earliest_from[index + 1], range.overlaps(reach) ? range.start : max_time + 1);
    }
    std::vector<Time> counted_until(tally.subjects.size());
    const auto spend = [&](const GpuZone& zone) {
        Time& until = counted_until[subjects[zone.site]];
        const Time length = zone.end - std::max(zone.start, until);
        until = std::max(until, zone.end);
        const auto frame = std::ranges::lower_bound(tally.frames, zone.submitted_at, {}, &TimeRange::end);
        if (length <= 0 || frame == tally.frames.end() || frame->start >= zone.submitted_at) return;
        Time& time = tally.samples[subjects[zone.site]].times[frame - tally.frames.begin()];
        time = capped_sum(time, length);
    };
    std::vector<GpuZone> waiting;
    for (std::size_t index = 0; index < blocks.size() && !tally.stop.stop_requested(); ++index) {
        if (!blocks[index]->range().overlaps(reach)) continue;
        std::ranges::copy_if(decode_records<GpuZone>(*blocks[index]), std::back_inserter(waiting),
                             [&](const GpuZone& zone) { return subjects[zone.site] != no_subject; });
        std::ranges::sort(waiting, {}, &GpuZone::start);
        const auto end = waiting.size() > most_waiting
                             ? waiting.end()
                             : std::ranges::lower_bound(waiting, earliest_from[index + 1], {}, &GpuZone::start);
        std::for_each(waiting.begin(), end, spend);
        waiting.erase(waiting.begin(), end);
    }
}

}  // namespace

void tally_zones(const Tally& tally) {
    const SubjectsBySite subjects(tally, Subject::Kind::zone);
    if (subjects.empty()) return;
    std::vector<std::atomic<bool>> cut(tally.subjects.size());
    const std::size_t frames = tally.frames.size();
    const std::size_t slices = std::clamp<std::size_t>(frames / 256, 1, 32);
    parallel_for(slices, [&](std::size_t index) {
        Slice slice(tally, subjects, cut, frames * index / slices, frames * (index + 1) / slices);
        for (const std::uint32_t track : tally.snapshot.streams(BlockType::zones)) {
            slice.add_track(TrackId{track});
        }
    });
    for (std::size_t subject = 0; subject < cut.size(); ++subject) {
        tally.samples[subject].is_cut = cut[subject];
    }
}

bool tally_gpu_zones(const Tally& tally) {
    const SubjectsBySite subjects(tally, Subject::Kind::gpu_zone);
    if (subjects.empty()) return false;
    for (const std::uint32_t context : tally.snapshot.streams(BlockType::gpu_zones)) {
        tally_context(tally, subjects, tally.snapshot.blocks({BlockType::gpu_zones, context}));
    }
    return true;
}

}  // namespace visor::compare

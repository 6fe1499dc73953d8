// Reads one thread's stream, and hands each event to the part of the collector that it concerns.
#pragma once

#include "worker/blocks/image_codec.hpp"
#include "worker/collector/clock_map.hpp"
#include "worker/collector/code_recorder.hpp"
#include "worker/collector/fibers.hpp"
#include "worker/collector/frame_sets.hpp"
#include "worker/collector/locks.hpp"
#include "worker/collector/open_intervals.hpp"
#include "worker/collector/pools.hpp"

namespace visor {

// What the readers of one recording share.
struct Collection {
    Collection(WriterSet& writers, const SiteTable& sites, BlockBuilder& blocks, ClockSample origin,
               std::size_t allocation_bytes)
        : generation(writers.generation()),
          builder(blocks),
          clock(origin),
          reports(sites, blocks),
          pauses(blocks),
          frames(blocks, reports, pauses),
          fibers(writers, blocks, reports),
          locks(blocks, reports),
          pools(blocks, reports, allocation_bytes),
          intervals(blocks, reports),
          code(blocks, reports, allocation_bytes / 2) {}

    const std::uint64_t generation;
    BlockBuilder& builder;
    ClockMap clock;
    MarkupReports reports;
    Pauses pauses;
    FrameSets frames;
    Fibers fibers;
    Locks locks;
    Pools pools;
    OpenIntervals intervals;
    CodeRecorder code;
    std::vector<Time> hitch_requests;
};

class ThreadReader {
public:
    ThreadReader(Writer& writer, Collection& collection) : writer_(writer), all_(collection), seat_(writer.track()) {}
    ThreadReader(const ThreadReader&) = delete;
    ThreadReader& operator=(const ThreadReader&) = delete;

    Writer& writer() const { return writer_; }
    // Whether its track is in the recording.
    bool has_track() const { return own_.has_value(); }

    // The thread's, or that of the fiber that it is running.
    TrackId present_track() const { return seat_.track() != nullptr ? seat_.track()->id() : writer_.track(); }

    // Fixes how far read() goes.
    void look();
    // Reads up to the next event after `until` whose order among threads matters, and returns its ticks.
    std::optional<Ticks> read(Ticks until);
    // Takes in that event.
    void pass_ordered_event();

    // Whether the thread has ended and all that it wrote has been read.
    bool is_spent() { return ended_ && writer_.unread().empty(); }
    // Counts what the thread has dropped but not yet reported: it may stay quiet for long.
    void count_unreported_loss();
    // Accounts for a loss that the thread has not reported, and ends its track if it has ended.
    void finish();

private:
    ZoneTrack& track() { return seat_.track() != nullptr ? *seat_.track() : *own_; }
    Origin origin(Time time) { return {track().id(), track().innermost(), time, stack_}; }
    Ticks ticks_of(Word word) const { return Ticks{raw(base_) + ticks_after(base_, word)}; }
    Time time_of(Word word, const TickLine& line) const {
        return std::clamp<Time>(line.time_of(word), 0, all_.clock.now());
    }

    std::size_t read_zones(std::span<const Word> words, const TickLine& line);
    std::size_t read_event(const Word* head, const TickLine& line);
    void rebase(const TimeBaseEvent& event);
    void annotate(EventType type, const ZoneTextEvent& event, std::string_view text, Time time);
    void prefetch_allocations();
    void add_stack(const Word* head, Time time);
    void add_loss(const LossEvent& loss, Time time);
    void add_gpu_zone(const GpuZoneEvent& event);
    void add_bookmark(const BookmarkEvent& event, std::string_view text, Time time);
    void add_total(const TotalEvent& event, Time time);
    void add_image_row(const ImageRowEvent& event, std::string_view pixels, Time time);

    Writer& writer_;
    Collection& all_;
    bool ended_ = false;
    bool in_recording_ = false;  // the words at hand belong to this recording
    Ticks base_{};
    std::uint64_t counted_early_ = 0;  // events that coming LossEvents will report again
    StackId stack_{};                  // for the next event
    std::size_t prefetched_ = 0;       // allocation events, from the one at hand
    std::optional<ZoneTrack> own_;
    Fibers::Seat seat_;
    std::vector<PackedPixel> image_;  // the rows so far
};

}  // namespace visor

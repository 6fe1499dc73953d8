// The open zones of one thread or fiber, and what becomes of them after wrong markup or a loss.
#pragma once

#include "worker/collector/markup_reports.hpp"

namespace visor {

class ZoneTrack {
public:
    // With `joined_late`, zones may end that began before the recording.
    ZoneTrack(BlockBuilder& builder, MarkupReports& reports, const Track& track, Time start, bool joined_late);

    TrackId id() const { return id_; }
    bool has_open_zones() const { return encoder_.depth() > 0; }
    // None outside any zone.
    SiteId innermost() const { return has_open_zones() ? encoder_.site_at(encoder_.depth() - 1) : SiteId::none; }
    // The same, even if it is nested too deep to be kept.
    SiteId latest() const { return too_deep_.empty() ? innermost() : too_deep_.back(); }
    // In waiting zones and for locks, so far.
    Time waited() const { return encoder_.waited() + waited_for_locks_; }
    void count_wait(Time length) {
        if (length > 0 && !encoder_.is_waiting(innermost())) waited_for_locks_ += length;
    }

    // See ZoneEncoder::take().
    std::size_t take(std::span<const Word> words, const TickLine& line) {
        return too_deep_.empty() ? encoder_.take(words, line) : 0;
    }
    void begin(SiteId site, Time time);
    void end(SiteId site, Time time);
    // Of the innermost open zone of the site. Null if there is none.
    Annotation* annotation(SiteId site, Time time);

    // The fiber did not run, recording was paused or a stack was being taken during `range`.
    void suspend(TimeRange range) { encoder_.exclude(range); }
    // During `range`, `closed` of the open zones ended unseen, and then `opened` others began.
    void lose(TimeRange range, std::uint32_t closed, std::uint32_t opened);
    // Cuts the zones that are open. No call may follow.
    void close(Time time);

private:
    std::optional<std::uint32_t> depth_of(SiteId site) const;
    bool seems_to_leak(Time time) const;

    BlockBuilder& builder_;
    MarkupReports& reports_;
    ZoneEncoder& encoder_;
    TrackId id_;
    Time waited_for_locks_ = 0;
    bool expects_strays_;  // zones may end that it does not know to be open

    std::vector<SiteId> too_deep_;  // the open zones past the limit, which are dropped
    Time too_deep_since_ = 0;
};

// Up to max_text_bytes.
void add_line(Annotation& annotation, std::string_view text);

// Where and when an event happened.
struct Origin {
    TrackId track{};
    SiteId zone{};
    Time time = 0;
    StackId stack{};
};

}  // namespace visor

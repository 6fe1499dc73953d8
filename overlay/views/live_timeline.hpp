// The timeline to read while playing: one complete frame, held still and replaced at a calm rate.
#pragma once

#include "overlay/views/live_status.hpp"
#include "overlay/views/track_layout.hpp"

namespace visor {

enum class FramePick : std::uint8_t { worst, latest };

constexpr FramePick other(FramePick pick) {
    return pick == FramePick::worst ? FramePick::latest : FramePick::worst;
}

class LiveTimeline {
public:
    explicit LiveTimeline(QueryThread& thread);

    void show(const Canvas& canvas, const Rect& screen, LiveStatus& status, FramePick pick, const HotkeyNames& keys,
              OsTime now);

    std::optional<Frame> held_frame() const;

private:
    struct Question {
        FramePick pick{};
        float points = 0;  // the width of the time axis at scale 1
        Time length = 0;   // of the last view, which is kept if it suits
        Time seen_until = 0;
    };
    struct Held {
        std::optional<FrameCost> frame;
        FramePick pick{};
        TimeRange view;
        TrackData tracks;
        Time seen_until = max_time;  // the end of the newest frame that it was chosen from
    };

    static Held load(const Question& question, const QueryContext& context);
    std::vector<PlacedRow> fit_rows(const Canvas& canvas, const Rect& area, std::size_t& left_out) const;
    void draw_caption(const Canvas& canvas, Rect rect) const;

    Query<Question, Held> held_;
    TrackLayout layout_;
};

}  // namespace visor

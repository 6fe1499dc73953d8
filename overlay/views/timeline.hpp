// Inspect mode's timeline, which the mouse and the keys move through all of the history.
#pragma once

#include "overlay/views/note_views.hpp"
#include "overlay/views/track_layout.hpp"
#include "overlay/views/track_order.hpp"
#include "overlay/views/zone_keys.hpp"

namespace visor {

class Timeline {
public:
    explicit Timeline(QueryThread& thread);

    // In the current ImGui window. `selected` is the zone that `inspection` selects, if it is known yet.
    void show(const Rect& rect, Inspection& inspection, const ZoneDetails* selected);

    // Down if positive. It takes effect in the next show().
    void scroll_by(float pixels) { scroll_ += pixels; }

private:
    struct Question {
        SnapshotPtr snapshot;
        TimeRange range;
        Time resolution = 1;
        Effort effort = Effort::quick;

        bool operator==(const Question&) const = default;
    };
    enum class Gesture : std::uint8_t { none, click, pan, select, reorder };

    static TrackData load(const Question& question, const QueryContext& context);

    // Returns the gesture that has just ended.
    Gesture follow_buttons(const Rect& ruler, Inspection& inspection);
    void follow_wheel(const Rect& ruler, Inspection& inspection);
    const TrackData* ask_for_tracks(const SnapshotPtr& snapshot, const TimeAxis& axis);
    void arrange(const Canvas& canvas, const TrackData& data, const Rect& area, Inspection& inspection);
    void reveal(const Canvas& canvas, const Rect& area, RowKey key, std::optional<std::uint32_t> depth = {});
    std::vector<PlacedRow> place_rows(const Canvas& canvas, const Rect& area);
    void drag_row(const Canvas& canvas, std::span<const PlacedRow> rows, const Rect& area, bool drops, Layout& layout);
    void show_buttons(Rect& ruler, Inspection& inspection, const ZoneDetails* selected);
    void show_menus(const Rect& ruler, Layout& layout);
    void click(const TrackHit& hit, Inspection& inspection);

    Query<Question, TrackData> tracks_;
    Query<Question, TrackData> thorough_;  // asked only while the quick answers are partial
    bool is_current_ = false;              // what is drawn answers the last question in full
    bool awaits_thorough_ = false;
    Question thorough_question_;           // with no snapshot
    const TrackData* arranged_ = nullptr;  // null if the order has yet to see the last answer
    ZoneLookup hovered_;
    ZoneKeys keys_;
    NoteStrip notes_;
    TrackOrder order_;
    std::optional<ZonePlace> revealed_zone_;
    std::optional<RowKey> held_row_;  // by its name, or by its menu
    TrackLayout layout_;
    std::optional<TimeRange> noted_view_;  // none if the layout has yet to see the last answer
    float scroll_ = 0;
    Gesture gesture_ = Gesture::none;
    bool selects_ = false;  // what this click becomes if it turns into a drag
    bool is_double_ = false;
    Time grabbed_ = 0;
};

}  // namespace visor

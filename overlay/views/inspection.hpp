// What the parts of inspect mode share: the frozen history, the view of it, and what is selected.
#pragma once

#include "overlay/views/note_edits.hpp"
#include "overlay/views/track_data.hpp"
#include "overlay/workspace.hpp"

namespace visor {

// What the tables cover.
struct Scope {
    std::optional<TimeRange> range;  // none for all of the history
    std::uint64_t frame = 0;         // its number, if the range is a frame's
    std::string section;             // its category and label, if the range is a section's

    static Scope of(const Frame& frame) { return {TimeRange{frame.start, frame.end}, frame.number}; }
    static Scope of(const Section& section);
    bool operator==(const Scope&) const = default;
};

// "Frame 12, 16.0 ms"
std::string describe_scope(const Snapshot& snapshot, const Scope& scope);

struct ZonePlace {
    RowKey row;
    std::uint32_t depth = 0;
    Time time = 0;
    ActivityPtr activity;     // if it is one of these and not a zone
    bool is_instant = false;  // of no length, which tells it from a neighbour that it touches

    bool operator==(const ZonePlace&) const = default;
};

// A frame to go to, which a query has to find.
struct FrameJump {
    enum class To : std::uint8_t {
        at,
        around,
        next,
        previous,
        next_late,
        previous_late,
        slowest,
        latest,
        recent_hitch
    };

    To to{};
    Time from = 0;

    bool operator==(const FrameJump&) const = default;
};

// For the query thread.
std::optional<FrameCost> find_frame(const Snapshot& snapshot, FrameJump jump);

struct Inspection {
    Workspace& workspace;
    SnapshotPtr snapshot;
    TimeRange view;
    Scope scope;
    std::optional<ZonePlace> zone;
    SiteId highlighted = SiteId::none;
    std::optional<FrameJump> jump;   // asked for, and not yet passed on
    std::optional<RowKey> revealed;  // that the timeline has yet to scroll to
    bool wants_source = false;       // of the selected zone
    NoteEdits notes;
    std::vector<CodeAddress> symbols;        // that have been opened, the one that is shown last
    bool can_sample = false;                 // a game runs that takes the request
    std::optional<std::uint32_t> sample_hz;  // asked for, and not yet passed on

    Time middle() const { return view.start + view.length() / 2; }
    TimeRange scoped() const { return scope.range.value_or(snapshot->range); }
    void toggle_highlight(SiteId site) { highlighted = highlighted == site ? SiteId::none : site; }
    void look_at(TimeRange range);
    // To all of the history, and from there on to the whole run.
    void zoom_out();
    void centre_on(Time time);
    // The start of the selected frame if that is in view, and else the middle of the view.
    Time place() const;
    void go_to(FrameJump::To to) { jump = {to, place()}; }
    void show_frame(const FrameCost& cost);
};

// No text field or menu has the keyboard.
bool keys_are_free();
// ImGui::BeginPopup() for one that Escape closes.
bool begin_popup(const char* id);

}  // namespace visor

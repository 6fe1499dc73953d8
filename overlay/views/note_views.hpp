// Annotations: their strip on the timeline, their editor and their list.
#pragma once

#include <array>

#include "overlay/views/time_axis.hpp"
#include "overlay/views/zone_details.hpp"

namespace visor {

class NoteStrip {
public:
    // Call in each frame, first. `selected` is the zone that `inspection` selects, if it is known yet.
    void follow_keys(Inspection& inspection, const ZoneDetails* selected);
    // Starts one for the zone, the range or the frame that was selected last, or else for the middle of the view.
    void annotate(Inspection& inspection, const ZoneDetails* selected) const;

    // Takes its lanes off the top of `area`, if there are any annotations.
    Rect take_room(Rect& area, const std::vector<Note>& notes);
    // Over the last ImGui item, which must cover `rect`, with lines down to `bottom`.
    void show(const Rect& rect, const TimeAxis& axis, float bottom, Inspection& inspection) const;
    void show_editor(const Rect& ruler, const TimeAxis& axis, Inspection& inspection);

private:
    std::vector<std::uint8_t> lanes_;  // one for each annotation
    std::optional<ZonePlace> last_zone_;
    Scope last_scope_;
    bool scope_is_newer_ = false;
    bool is_editing_ = false;
    std::array<char, Note::max_text_bytes + 1> typed_{};
};

// For saving: the frozen snapshot lacks the changes that were made since.
SnapshotPtr snapshot_with_notes(const Inspection& inspection);

void go_to_note(const Note& note, Inspection& inspection);
// Fills the current ImGui window.
void show_note_list(Inspection& inspection);

}  // namespace visor

#include "overlay/views/note_views.hpp"

#include "client/text.hpp"
#include "overlay/views/plain_table.hpp"
#include "overlay/views/track_drawing.hpp"
#include "worker/blocks/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t most_note_lanes = 3;
constexpr ImU32 note_color = rgb(0xE8D9A8);
constexpr ImU32 note_fill = rgb(0x4A4430);

TimeRange times_of(const Note& note) {
    return {note.start, note.end};
}

std::string note_text(const Note& note, std::size_t limit = Note::max_text_bytes) {
    return note.text.empty() ? "(no text)" : shown(note.text, limit);
}

void select_note(const Note& note, Inspection& inspection) {
    inspection.notes.selected = note;
    if (note.end > note.start) inspection.scope = {times_of(note)};
}

void put_note_tip(const Note& note) {
    if (!ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(std::min(px(520), ImGui::GetIO().DisplaySize.x - px(40)));
    put_text(note_text(note));
    const std::string length = note.end > note.start ? format_time(note.end - note.start) + " from " : "At ";
    put_text(length + format_moment(note.start), colors::dim_text);
    put_text("Click to select, double-click to edit", colors::dim_text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool put_note_button(const char* label, bool enabled, const char* tip) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    ImGui::SetItemTooltip("%s", tip);
    ImGui::SameLine();
    return pressed;
}

}  // namespace

void NoteStrip::follow_keys(Inspection& inspection, const ZoneDetails* selected) {
    NoteEdits& edits = inspection.notes;
    if (std::exchange(last_scope_, inspection.scope) != inspection.scope) {
        scope_is_newer_ = true;
        if (edits.selected && times_of(*edits.selected) != inspection.scope.range) edits.selected.reset();
    }
    if (std::exchange(last_zone_, inspection.zone) != inspection.zone) {
        scope_is_newer_ = false;
        edits.selected.reset();
    }
    if (!keys_are_free()) return;
    if (ImGui::IsKeyChordPressed(ImGuiKey_M)) annotate(inspection, selected);
    if (edits.selected && ImGui::IsKeyChordPressed(ImGuiKey_F2)) edits.edit(*edits.selected);
    if (edits.selected && ImGui::IsKeyChordPressed(ImGuiKey_Delete))
        edits.remove(inspection.workspace, *edits.selected);
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Z)) edits.undo(inspection.workspace);
    if (ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Y) ||
        ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z)) {
        edits.redo(inspection.workspace);
    }
    const std::vector<Note>& notes = inspection.workspace.notes;
    if (notes.empty() || !ImGui::IsKeyChordPressed(ImGuiMod_Shift | ImGuiKey_M)) return;
    const auto current = std::find(notes.begin(), notes.end(), edits.selected);
    const auto next =
        current != notes.end() ? current + 1 : std::ranges::lower_bound(notes, inspection.view.start, {}, &Note::start);
    go_to_note(next != notes.end() ? *next : notes.front(), inspection);
}

void NoteStrip::annotate(Inspection& inspection, const ZoneDetails* selected) const {
    TimeRange range{inspection.middle(), inspection.middle()};
    std::string subject = "the moment " + format_moment(range.start);
    const Scope& scope = inspection.scope;
    const bool sees_scope = scope.range && scope.range->overlaps(inspection.view);
    if (selected && selected->range.overlaps(inspection.view) && !(sees_scope && scope_is_newer_)) {
        range = selected->range;
        subject = selected->name + ", " + format_time(range.length());
    } else if (sees_scope) {
        range = *scope.range;
        subject = describe_scope(*inspection.snapshot, scope);
    }
    // A selection may reach past the ends of the run.
    const auto in_run = [&](Time time) { return std::clamp<Time>(time, 0, inspection.snapshot->range.end); };
    inspection.notes.draft = {std::nullopt, {in_run(range.start), in_run(range.end)}, "Annotate: " + subject};
}

// By time alone, so that zooming moves no annotation to another lane.
Rect NoteStrip::take_room(Rect& area, const std::vector<Note>& notes) {
    std::array<Time, most_note_lanes> free_from{};
    std::size_t used = 0;
    lanes_.clear();
    for (const Note& note : notes) {
        auto lane = std::ranges::find_if(free_from, [&](Time time) { return time <= note.start; });
        if (lane == free_from.end()) --lane;
        *lane = std::max({*lane, note.end, note.start + 1});
        lanes_.push_back(static_cast<std::uint8_t>(lane - free_from.begin()));
        used = std::max<std::size_t>(used, lanes_.back() + 1);
    }
    return area.cut_top(static_cast<float>(used) * lane_height());
}

void NoteStrip::show(const Rect& rect, const TimeAxis& axis, float bottom, Inspection& inspection) const {
    const std::vector<Note>& notes = inspection.workspace.notes;
    if (lanes_.empty() || lanes_.size() != notes.size()) return;
    const Canvas canvas = Canvas(*ImGui::GetWindowDrawList()).small();
    Rect strip = rect;
    canvas.text(strip.cut_left(gutter_width(rect.width())).inset(px(4), 0).cut_top(lane_height()), note_color,
                "Annotations");
    const Rect tracks{strip.left, strip.bottom, strip.right, bottom};
    const Clip clip(canvas, {strip.left, strip.top, strip.right, bottom});
    const bool is_hovered = ImGui::IsItemHovered();
    const Note* pointed = nullptr;
    // From the right, since a label may run on as far as the next in its lane.
    std::array<float, most_note_lanes> room_until{};
    room_until.fill(strip.right);
    for (std::size_t index = notes.size(); index-- > 0;) {
        const Note& note = notes[index];
        if (!axis.range().overlaps(times_of(note))) continue;
        const float top = strip.top + static_cast<float>(lanes_[index]) * lane_height();
        const Rect bar = axis.place(times_of(note), {strip.left, top, strip.right, top + lane_height() - 1});
        const float left = std::max(bar.left, strip.left);
        const float room = std::exchange(room_until[lanes_[index]], left);
        const std::string text = room - left >= px(24) ? note_text(note, 300) : "";
        const Rect label =
            bar.between(left, std::max(left + px(3), std::min(left + canvas.width_of(text) + px(9), room)));
        const Rect whole = bar.between(left, std::max(label.right, std::min(bar.right, room)));
        const bool is_pointed = is_hovered && !pointed && whole.inset(-px(2), 0).contains(ImGui::GetIO().MousePos);
        if (is_pointed) pointed = &note;
        const bool is_selected = inspection.notes.selected == note;
        canvas.fill(bar.between(left, std::max(left, std::min(bar.right, room))), note_fill);
        canvas.fill({bar.left, bar.bottom - px(2), bar.right, bar.bottom}, note_color);
        canvas.fill(bar.between(bar.left, bar.left + px(2)), note_color);
        canvas.text(label.between(left + px(5), label.right), is_selected ? colors::text : note_color, text);
        if (is_selected) canvas.outline(whole, colors::text, 1);
        if (is_selected || is_pointed) draw_range_edges(canvas, axis, tracks, times_of(note), note_color);
    }
    if (!pointed) return;
    put_note_tip(*pointed);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) select_note(*pointed, inspection);
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) inspection.notes.edit(*pointed);
}

void NoteStrip::show_editor(const Rect& ruler, const TimeAxis& axis, Inspection& inspection) {
    NoteEdits& edits = inspection.notes;
    if (edits.draft && !std::exchange(is_editing_, true)) {
        typed_.fill(0);
        cut_to(Note::max_text_bytes, edits.draft->note.text).copy(typed_.data(), Note::max_text_bytes);
        ImGui::OpenPopup("annotation");
    }
    if (!is_editing_) return;
    const float width = std::min(px(440), ruler.width() - px(20));
    const float x = edits.draft ? axis.x(edits.draft->note.start) : 0;
    ImGui::SetNextWindowPos({std::max(ruler.left, std::min(x, ruler.right - width - px(16))), ruler.bottom});
    if (!ImGui::BeginPopup("annotation")) {
        // By a click elsewhere.
        edits.finish_draft(inspection.workspace, edits.draft && (edits.draft->original || typed_[0] != 0));
        is_editing_ = false;
        return;
    }
    std::optional<bool> keeps;
    ImGui::PushTextWrapPos(width);
    if (!edits.draft || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
        keeps = false;
    } else if (!edits.draft->original && inspection.workspace.notes.size() >= Note::max_count) {
        put_text("A capture holds " + format_count(Note::max_count, "annotation") + " at most. Delete one first.");
    } else {
        put_text(edits.draft->subject);
        if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(width);
        if (ImGui::InputText("##text", typed_.data(), typed_.size())) edits.draft->note.text = typed_.data();
        if (ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false))
            keeps = true;
        if (ImGui::Button("Keep (Enter)")) keeps = true;
        ImGui::SameLine();
        if (ImGui::Button("Cancel (Escape)")) keeps = false;
        if (edits.draft->note.text.size() + 4 > Note::max_text_bytes) {
            ImGui::SameLine();
            put_text("At most " + format_count(Note::max_text_bytes, "byte"), colors::warning);
        }
    }
    ImGui::PopTextWrapPos();
    if (keeps) {
        edits.finish_draft(inspection.workspace, *keeps);
        is_editing_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

SnapshotPtr snapshot_with_notes(const Inspection& inspection) {
    const std::vector<Note>& notes = inspection.workspace.notes;
    if (notes.empty() && !inspection.snapshot->lists.contains(BlockType::notes)) return inspection.snapshot;
    // The original is held too, since it is what counts the blocks against the history's budget.
    const auto both = std::make_shared<std::pair<SnapshotPtr, Snapshot>>(inspection.snapshot, *inspection.snapshot);
    both->second.lists[BlockType::notes] = encode_list(notes);
    return {both, &both->second};
}

void go_to_note(const Note& note, Inspection& inspection) {
    select_note(note, inspection);
    if (note.end == note.start) return inspection.centre_on(note.start);
    inspection.look_at(framed(times_of(note)));
}

void show_note_list(Inspection& inspection) {
    NoteEdits& edits = inspection.notes;
    Workspace& workspace = inspection.workspace;
    const bool has_selected =
        std::find(workspace.notes.begin(), workspace.notes.end(), edits.selected) != workspace.notes.end();
    if (put_note_button("Edit", has_selected, "Its text (F2)")) edits.edit(*edits.selected);
    if (put_note_button("Delete", has_selected, "The selected one (Delete)")) edits.remove(workspace, *edits.selected);
    if (put_note_button("Undo", edits.can_undo(), "The last change (Ctrl+Z)")) edits.undo(workspace);
    if (put_note_button("Redo", edits.can_redo(), "What was undone or cancelled (Ctrl+Y)")) edits.redo(workspace);
    ImGui::NewLine();
    if (workspace.notes.empty()) {
        return put_wrapped_text(
            "No annotations. Select a range, a zone or a frame, and press M. They are saved with the capture.",
            colors::dim_text);
    }
    const PlainColumn columns[] = {{"When", 76}, {"Length", 62}, {"Annotation"}};
    if (!begin_plain_table("notes", columns)) return;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(workspace.notes.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Note& note = workspace.notes[index];
            if (begin_plain_row(index, edits.selected == note)) go_to_note(note, inspection);
            if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) edits.edit(note);
            put_text_right(format_moment(note.start, millisecond), colors::dim_text);
            if (ImGui::TableNextColumn() && note.end > note.start) put_text_right(format_time(note.end - note.start));
            if (ImGui::TableNextColumn()) put_fitted_text(note_text(note));
        }
    }
    ImGui::EndTable();
}

}  // namespace visor

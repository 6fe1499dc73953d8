#include "overlay/views/note_edits.hpp"

#include <utility>

namespace visor {

bool NoteEdits::apply(Workspace& workspace, const Change& change) {
    std::vector<Note>& notes = workspace.notes;
    const auto old = std::find(notes.begin(), notes.end(), change.before);
    if (old != notes.end()) {
        notes.erase(old);
    } else if (!change.after || notes.size() >= Note::max_count) {
        return false;
    }
    if (change.after)
        notes.insert(std::ranges::upper_bound(notes, change.after->start, {}, &Note::start), *change.after);
    selected = change.after;
    workspace.notes_changed = true;
    return true;
}

void NoteEdits::make(Workspace& workspace, Change change) {
    if (!apply(workspace, change)) return;
    done_.push_back(std::move(change));
    undone_.clear();
}

void NoteEdits::reverse_last(Workspace& workspace, std::vector<Change>& from, std::vector<Change>& to) {
    if (from.empty()) return;
    Change reversed{from.back().after, from.back().before};
    from.pop_back();
    if (apply(workspace, reversed)) to.push_back(std::move(reversed));
}

void NoteEdits::finish_draft(Workspace& workspace, bool keeps) {
    const std::optional<Draft> ended = std::exchange(draft, std::nullopt);
    if (!ended || ended->original == ended->note) return;
    if (keeps) return make(workspace, {ended->original, ended->note});
    if (!ended->note.text.empty()) undone_.push_back({ended->note, ended->original});
}

}  // namespace visor

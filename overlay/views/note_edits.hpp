// Changes to the workspace's annotations, each of which can be undone.
#pragma once

#include "overlay/workspace.hpp"

namespace visor {

// Annotations go by value, since the host may replace the list at any time.
class NoteEdits {
public:
    struct Draft {
        std::optional<Note> original;  // none for a new one
        Note note;
        std::string subject;  // for the editor's title
    };

    void edit(const Note& note) { draft = {note, note, "Edit the annotation"}; }
    // A draft that is not kept can still be had by redo().
    void finish_draft(Workspace& workspace, bool keeps);
    void remove(Workspace& workspace, const Note& note) { make(workspace, {note, std::nullopt}); }

    bool can_undo() const { return !done_.empty(); }
    bool can_redo() const { return !undone_.empty(); }
    void undo(Workspace& workspace) { reverse_last(workspace, done_, undone_); }
    void redo(Workspace& workspace) { reverse_last(workspace, undone_, done_); }

    std::optional<Draft> draft;  // while it is being typed
    std::optional<Note> selected;

private:
    struct Change {
        std::optional<Note> before;
        std::optional<Note> after;
    };

    bool apply(Workspace& workspace, const Change& change);
    void make(Workspace& workspace, Change change);
    void reverse_last(Workspace& workspace, std::vector<Change>& from, std::vector<Change>& to);

    std::vector<Change> done_;
    std::vector<Change> undone_;
};

}  // namespace visor

// What the window has open: a file or a game, the inspector on it, and its annotations.
#pragma once

#include "overlay/views/inspector.hpp"
#include "worker/file/capture_file.hpp"
#include "worker/stream/remote_game.hpp"

namespace visor {

// A game that has been joined, or is being joined.
struct JoinedGame {
    Address address;
    std::string token;
    std::string listed_as;                        // the program's name, if it was among this machine's games
    std::shared_ptr<std::atomic<bool>> has_news;  // set by the game's thread
    std::shared_ptr<RemoteGame> game;
};

class Document {
public:
    // One of `opened` and `joined` is given.
    Document(std::shared_ptr<CaptureFile> opened, JoinedGame joined, const Layout& layout, PictureTexture& texture,
             const std::function<void()>& wake);

    // The file's name, or the program's.
    std::string name() const;
    // Its state in a word or two, such as "live" or "truncated". None for a whole file.
    std::string_view phase() const;
    bool game_runs() const { return remote.game && status.phase <= RemoteStatus::Phase::live; }
    // Another program has written into the file, and none of its numbers are shown.
    bool is_spoilt() const { return !inspector_; }

    // Call at the start of each frame.
    void look_at_source();
    // Passes on what is meant for the game, and returns the range that the user wants saved, if any.
    std::optional<SaveRequest> show(const Rect& screen, NoticeBanner& notice, const std::function<void()>& put_heading);
    // If the last frame moved on to a newer snapshot: waits a moment for its tracks, and returns true.
    bool wait_for_renewal();
    // Why a query failed, if one has for a new reason.
    std::string take_failure();

    // Keeps an annotation that is being typed.
    void finish_edits();
    // Null until the inspector has opened, and with it the annotations.
    SnapshotPtr snapshot_to_save() const;
    bool has_unsaved_notes() const { return saved_notes_ && workspace.notes != *saved_notes_; }
    // Writes the annotations into the file, if there is one and they have changed. Throws std::runtime_error.
    void store_notes();
    // All of it is in `copy` now, with these annotations.
    void note_saved(std::vector<Note> notes, std::shared_ptr<CaptureFile> copy);

    std::shared_ptr<CaptureFile> file;  // where annotations go: the one that was opened, or saved last
    const JoinedGame remote;
    RemoteStatus status;
    Workspace workspace;
    std::shared_ptr<CaptureFile> baseline;
    std::set<std::string> dismissed;  // remarks about it that the user has read

private:
    std::shared_ptr<CaptureFile> shown_file_;
    std::shared_ptr<SnapshotSource> source_;
    std::optional<std::vector<Note>> saved_notes_;
    // Their jobs use the source, which they share, and nothing of the inspector's.
    QueryThread timeline_queries_;
    QueryThread panel_queries_;
    std::unique_ptr<Inspector> inspector_;
};

}  // namespace visor

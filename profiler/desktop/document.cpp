#include "profiler/desktop/document.hpp"

#include "client/clock.hpp"
#include "worker/wording/format.hpp"

namespace visor {

Document::Document(std::shared_ptr<CaptureFile> opened, JoinedGame joined, const Layout& layout,
                   PictureTexture& texture, const std::function<void()>& wake)
    : file(std::move(opened)),
      remote(std::move(joined)),
      workspace{.on_desktop = true, .disassemble = disassemble, .layout = layout},
      shown_file_(file),
      source_(file ? std::static_pointer_cast<SnapshotSource>(file) : remote.game),
      timeline_queries_(source_, wake),
      panel_queries_(source_, wake),
      inspector_(std::make_unique<Inspector>(timeline_queries_, panel_queries_, texture, workspace, std::nullopt)) {
    look_at_source();
}

std::string Document::name() const {
    if (file) return shown(file->path().filename().string(), 60);
    return shown(inspector_->snapshot() ? inspector_->snapshot()->info.program : remote.address.text(), 40);
}

std::string_view Document::phase() const {
    if (is_spoilt()) return "changed";
    if (file) return file->latest()->truncated ? "truncated" : "";
    if (game_runs()) return inspector_->is_following() || !inspector_->snapshot() ? "live" : "held";
    return status.phase == RemoteStatus::Phase::ended ? "ended" : "lost";
}

void Document::look_at_source() {
    if (remote.game) {
        if (remote.has_news->exchange(false)) inspector_->notice_change();
        status = remote.game->status();
    } else if (inspector_ && shown_file_->has_changed()) {
        finish_edits();
        inspector_.reset();
        timeline_queries_.rest();
        panel_queries_.rest();
    }
}

std::optional<SaveRequest> Document::show(const Rect& screen, NoticeBanner& notice,
                                          const std::function<void()>& put_heading) {
    OverlayRequests requests;
    const HotkeyNames keys{.on_desktop = true};
    inspector_->show(
        screen, {keys, requests, notice, read_os_time(), nullptr, put_heading, game_runs(), !remote.address.is_tracy});
    if (!saved_notes_ && inspector_->snapshot()) saved_notes_ = workspace.notes;
    if (game_runs()) {
        for (const ParameterChange& change : requests.parameters) {
            remote.game->set_parameter(change.name, change.value);
        }
        if (requests.sample_hz) remote.game->set_sampling(*requests.sample_hz);
        if (requests.pause) remote.game->set_paused(*requests.pause);
    }
    return requests.save_range;
}

bool Document::wait_for_renewal() {
    if (!timeline_queries_.is_renewing()) return false;
    timeline_queries_.set_renewing(false);
    timeline_queries_.is_idle_within(50 * millisecond);
    return true;
}

std::string Document::take_failure() {
    const std::string failure = timeline_queries_.take_failure();
    return failure.empty() ? panel_queries_.take_failure() : failure;
}

void Document::finish_edits() {
    if (inspector_) inspector_->finish_edits();
}

SnapshotPtr Document::snapshot_to_save() const {
    if (is_spoilt() || !inspector_->snapshot()) return nullptr;
    // A view that is held may show what the newest snapshot has lost.
    const SnapshotPtr newest = source_->latest();
    const SnapshotPtr& on_screen = inspector_->snapshot();
    return inspector_->is_following() || newest->range.start <= on_screen->range.start ? newest : on_screen;
}

void Document::store_notes() {
    if (!std::exchange(workspace.notes_changed, false) || !file || !has_unsaved_notes()) return;
    file->store_notes(workspace.notes);
    saved_notes_ = workspace.notes;
}

void Document::note_saved(std::vector<Note> notes, std::shared_ptr<CaptureFile> copy) {
    saved_notes_ = std::move(notes);
    if (file) file = std::move(copy);
    // They may have been edited during the save.
    workspace.notes_changed = true;
}

}  // namespace visor

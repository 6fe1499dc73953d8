// How the workbench opens, saves and closes.

#include <cstdlib>

#include <fmt/chrono.h>

#include "client/log.hpp"
#include "client/path.hpp"
#include "profiler/desktop/workbench.hpp"
#include "worker/blocks/records.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"
#include "worker/foreign/import.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

fs::path typed_path(const std::string& text) {
    const fs::path home = user_home_folder();
    return text.starts_with("~/") && !home.empty() ? home / path_from(text.substr(2)) : path_from(text);
}

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

std::string short_name(const fs::path& path) {
    return shown(path.filename().string());
}

// With a slash at its end, which tells a dialog that it is not a file's name.
std::string last_folder(const Preferences& preferences) {
    std::error_code ignored;
    const std::vector<std::string>& recent = preferences.recent_files;
    return ((recent.empty() ? fs::current_path(ignored) : path_from(recent.front()).parent_path()) / "").string();
}

// The program's name comes from the game, so it must not choose the folder.
std::string plain_stem(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return !std::isalnum(letter) && letter != '-'; }, '_');
    return name.substr(0, 60);
}

SnapshotPtr with_notes(const Snapshot& whole, const std::optional<SaveRequest>& part, std::vector<Note> notes) {
    Snapshot saved = part ? excerpt(whole, part->range) : whole;
    if (part) std::erase_if(notes, [&](const Note& note) { return !part->range.overlaps(range_of(note)); });
    saved.lists.erase(BlockType::notes);
    if (!notes.empty()) saved.add(encode_list(notes));
    return std::make_shared<const Snapshot>(std::move(saved));
}

}  // namespace

void Workbench::start_task(Task::Kind kind, std::string title, std::string failure,
                           std::function<Action(Progress&)> work) {
    problem_ = {};
    Task& task = tasks_.emplace_back();
    task.kind = kind;
    task.title = std::move(title);
    task.failure = std::move(failure);
    std::packaged_task<Action(Progress&)> job(std::move(work));
    task.result = job.get_future();
    task.thread = std::jthread([job = std::move(job), &task, wake = window_.waker()]() mutable {
        job(task.progress);
        wake();
    });
}

void Workbench::cancel_tasks(Task::Kind kind) {
    for (Task& task : tasks_) {
        if (task.kind == kind) task.progress.cancelled = true;
    }
}

void Workbench::follow_tasks() {
    const auto is_done = [](const Task& task) {
        return task.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    for (auto task = std::ranges::find_if(tasks_, is_done); task != tasks_.end();
         task = std::ranges::find_if(tasks_, is_done)) {
        const bool saves = task->kind == Task::Kind::save;
        Action finish;
        try {
            finish = task->result.get();
            // A save that was cancelled too late has happened.
            if (task->progress.cancelled && !saves) finish = nullptr;
        } catch (const Cancelled&) {
            if (saves) notice_.set("Nothing is saved", false);
        } catch (const std::exception& error) {
            report(task->failure + error.what());
            // The user expected to have it saved before leaving.
            if (saves) after_saves_ = nullptr;
        }
        tasks_.erase(task);
        if (finish) finish();
    }
    if (after_saves_) leave_document(std::exchange(after_saves_, nullptr));
}

void Workbench::open(const std::string& source) {
    const std::optional<Address> address = parse_game_address(source);
    address && !is_there(source) ? join(*address, options_.token) : open_file(typed_path(source));
}

void Workbench::open_file(const fs::path& path) {
    joining_ = {};
    cancel_tasks(Task::Kind::open);
    start_task(Task::Kind::open, "Opening " + short_name(path), "Cannot open ", [this, path](Progress& progress) {
        const auto file = std::make_shared<CaptureFile>(fs::absolute(path), &progress, import_trace);
        return [this, file] { adopt(file, {}); };
    });
}

void Workbench::join(const Address& address, const std::string& token) {
    problem_ = {};
    cancel_tasks(Task::Kind::open);
    const auto has_news = std::make_shared<std::atomic<bool>>();
    RemoteGame::Options options{token, static_cast<std::size_t>(options_.history_mb) << 20};
    options.on_change = [has_news, wake = window_.waker()] {
        *has_news = true;
        wake();
    };
    const std::vector<ListeningGame> games = listening_games();
    const auto listed = std::ranges::find(games, address.text(), &ListeningGame::address);
    joining_ = {address, token, listed == games.end() ? "" : listed->program, has_news,
                std::make_shared<RemoteGame>(address, std::move(options))};
}

void Workbench::reopen() {
    if (!document_) return;
    if (document_->file) return open_file(document_->file->path());
    if (document_->game_runs()) return;
    const JoinedGame& lost = document_->remote;
    if (lost.listed_as.empty()) return join(lost.address, lost.token);
    // A game that takes any free port has another after a restart.
    std::optional<Address> address;
    for (const ListeningGame& game : listening_games()) {
        if (game.program == lost.listed_as && (!address || game.address == lost.address.text())) {
            address = parse_address(game.address);
        }
    }
    if (address) return join(*address, lost.token);
    report(shown(lost.listed_as) + " is not listening. Start it again with VISOR_LISTEN set.");
}

void Workbench::follow_joining() {
    using Phase = RemoteStatus::Phase;
    if (!joining_.game) return;
    const RemoteStatus status = joining_.game->status();
    if (status.phase == Phase::connecting || status.phase == Phase::catching_up) return;
    const JoinedGame joined = std::exchange(joining_, {});
    const Address address = joined.address;
    if (status.phase == Phase::failed) {
        report("Cannot join " + address.text() + ": " + status.problem,
               {{"Try again", [this, address, token = joined.token] { join(address, token); }}});
    } else if (status.phase == Phase::wrong_token) {
        if (!joined.token.empty()) log_line(printable(address.text()) + ": the token is wrong");
        question_ = {joined.token.empty() ? "This game needs a token" : "The token is wrong",
                     "Type the VISOR_TOKEN of the game at " + shown(address.text()) + ". It is not stored.",
                     {{"Join", [this, address] { join(address, std::exchange(typed_, {})); }}},
                     Question::Field::secret};
    } else {
        adopt(nullptr, joined);
    }
}

void Workbench::adopt(const std::shared_ptr<CaptureFile>& file, const JoinedGame& remote) {
    leave_document([this, file, remote] {
        document_ = std::make_unique<Document>(file, remote, preferences_.layout, texture_, window_.waker());
        if (file) preferences_.add_recent(file->path().lexically_normal());
    });
}

void Workbench::close() {
    leave_document([] {});
}

void Workbench::quit() {
    leave_document([this] { has_quit_ = true; });
}

void Workbench::leave_document(const Action& then) {
    if (std::ranges::count(tasks_, Task::Kind::save, &Task::kind) > 0) {
        after_saves_ = then;
        return;
    }
    const Action leave = [this, then] {
        // These may refer to the document.
        cancel_tasks(Task::Kind::baseline);
        dialog_.reset();
        question_.reset();
        problem_ = {};
        shows_help_ = false;
        document_.reset();
        then();
    };
    if (!document_) return leave();
    document_->finish_edits();
    store_notes();
    if (!document_->has_unsaved_notes()) return leave();
    question_ = {"Annotations are not saved",
                 "Your changes to the annotations of " + document_->name() + " are in no file."};
    if (!document_->is_spoilt()) question_->choices.push_back({"Save as…", [this, then] { save_as({}, then); }});
    question_->choices.push_back({"Discard them", leave});
}

void Workbench::store_notes() {
    try {
        document_->store_notes();
    } catch (const std::runtime_error& error) {
        report(std::string("The annotations are not saved in ") + error.what(), {{"Save as…", [this] { save_as(); }}});
    }
}

void Workbench::browse() {
    ask_for_file(
        {"Open a capture", false, last_folder(preferences_), [this](const fs::path& path) { open_file(path); }});
}

void Workbench::choose_baseline() {
    const auto load = [this](const fs::path& path) {
        cancel_tasks(Task::Kind::baseline);
        start_task(Task::Kind::baseline, "Opening " + short_name(path), "Cannot open ",
                   [this, path](Progress& progress) {
                       return [this, file = std::make_shared<CaptureFile>(path, &progress, import_trace)] {
                           document_->baseline = file;
                           document_->workspace.baseline = file->latest();
                           document_->workspace.baseline_name = short_name(file->path());
                       };
                   });
    };
    ask_for_file({"Choose a baseline", false, last_folder(preferences_), load});
}

void Workbench::save_as(const std::optional<SaveRequest>& part, const Action& then) {
    const SnapshotPtr snapshot = document_ ? document_->snapshot_to_save() : nullptr;
    if (!snapshot) return;
    const std::string stem = document_->file ? document_->file->path().stem().string()
                                             : fmt::format("{}-{:%Y%m%d-%H%M%S}", plain_stem(snapshot->info.program),
                                                           fmt::localtime(std::time(nullptr)));
    const char* ending = part                                                 ? "-selection.visor"
                         : document_->file && !document_->file->is_imported() ? "-copy.visor"
                                                                              : ".visor";
    ask_for_file({part ? "Save the selection as" : "Save all of it as", true, last_folder(preferences_) + stem + ending,
                  [this, part, then](const fs::path& path) { save(path, part, then); }});
}

void Workbench::save(const fs::path& path, const std::optional<SaveRequest>& part, const Action& then) {
    const std::string failure = "Nothing is saved: ";
    if (document_->is_spoilt()) return report(failure + "the file that is open has changed");
    std::error_code ignored;
    if (document_->file && fs::equivalent(path, document_->file->path(), ignored)) {
        if (part) return report(failure + "a selection cannot replace the file that it is from");
        if (document_->file->is_imported())
            return report(failure + "a capture cannot replace the trace that it is from");
    }
    const SnapshotPtr snapshot = part ? part->snapshot : document_->snapshot_to_save();
    const bool reopens = !part && document_->file;
    const auto work = [=, this, notes = document_->workspace.notes](Progress& progress) {
        save_capture(with_notes(*snapshot, part, notes), path, {options_.zstd_level, &progress});
        return [=, this, copy = reopens ? std::make_shared<CaptureFile>(path) : nullptr] {
            if (!part) document_->note_saved(notes, copy);
            preferences_.add_recent(path);
            notice_.set("Saved " + path.string(), false);
            if (then) after_saves_ = then;
        };
    };
    start_task(Task::Kind::save, "Saving " + short_name(path), failure, work);
}

void Workbench::ask_for_file(FileRequest request) {
    if (dialog_) return;
    request.answer = window_.ask_for_file(request.title, request.to_save, path_from(request.suggestion).parent_path());
    dialog_ = std::move(request);
}

void Workbench::follow_dialog() {
    if (!dialog_ || !dialog_->answer->is_in) return;
    const FileRequest request = *std::exchange(dialog_, std::nullopt);
    if (request.answer->failed) return ask_for_typed_path(request);
    if (!request.answer->path.empty()) use_path(request, path_from(request.answer->path), true);
}

// A dialog has asked about replacing the path that it gives, and about no other.
void Workbench::use_path(const FileRequest& request, fs::path path, bool is_from_dialog) {
    const bool gets_extension = request.to_save && !path.has_extension() && path.has_filename();
    if (gets_extension) path += ".visor";
    if (!request.to_save || (is_from_dialog && !gets_extension) || !is_there(path)) return request.use(path);
    question_ = {"Replace this file?", shown(path.string(), 600), {{"Replace", [=] { request.use(path); }}}};
}

void Workbench::ask_for_typed_path(const FileRequest& request) {
    const auto use = [this, request] {
        if (!typed_.empty()) use_path(request, fs::absolute(typed_path(typed_)).lexically_normal(), false);
    };
    question_ = {request.title,
                 "Type its path. A file dialog needs xdg-desktop-portal or zenity.",
                 {{request.to_save ? "Save" : "Open", use}},
                 Question::Field::plain,
                 request.suggestion};
}

}  // namespace visor

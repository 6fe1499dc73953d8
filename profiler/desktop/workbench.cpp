#include "profiler/desktop/workbench.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "client/clock.hpp"
#include "client/log.hpp"
#include "overlay/views/help.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string first_hints(bool game_runs) {
    return std::string(
               "H goes to the slowest frame, P and N from hitch to hitch. The wheel zooms, a right drag selects. ") +
           (game_runs ? "Space holds or follows the game. " : "") + "F1 lists every key.";
}

float share_done(std::uint64_t done, std::uint64_t total) {
    return total == 0 ? -1 : std::min(static_cast<float>(done) / static_cast<float>(total), 1.0F);
}

bool is_control_with(std::initializer_list<ImGuiKey> keys) {
    return ImGui::GetIO().KeyCtrl &&
           std::ranges::any_of(keys, [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); });
}

}  // namespace

Workbench::Workbench(DesktopOptions options, Window& window, Preferences& preferences)
    : options_(std::move(options)), window_(window), preferences_(preferences) {
    if (!options_.source.empty()) open(options_.source);
}

Workbench::~Workbench() {
    for (Task& task : tasks_) {
        task.progress.cancelled = true;
    }
    // Only a failure ends the program without asking.
    if (!document_ || !document_->has_unsaved_notes()) return;
    for (const Note& note : document_->workspace.notes) {
        log_line("an annotation that may not be saved, at " + format_moment(note.start) + ": " + printable(note.text));
    }
}

std::optional<Time> Workbench::patience() const {
    if (dialog_ || joining_.game || !tasks_.empty()) return 100 * millisecond;
    // A notice has to go, and the start page looks for games.
    if (window_.is_visible() && (notice_.is_shown() || !document_)) return one_second;
    return std::nullopt;
}

void Workbench::report(const std::string& text, std::vector<Choice> remedies) {
    problem_ = {shown(text, 600), std::move(remedies)};
    log_line(problem_.text);
}

void Workbench::follow_shortcuts() {
    float& zoom = preferences_.zoom;
    if (is_control_with({ImGuiKey_Equal, ImGuiKey_KeypadAdd})) zoom = std::min(zoom + 0.2F, Preferences::most_zoom);
    if (is_control_with({ImGuiKey_Minus, ImGuiKey_KeypadSubtract}))
        zoom = std::max(zoom - 0.2F, Preferences::least_zoom);
    if (is_control_with({ImGuiKey_0, ImGuiKey_Keypad0})) zoom = 1;
    if (is_control_with({ImGuiKey_Q})) quit();
    if (question_) return;
    if (is_control_with({ImGuiKey_O})) browse();
    if (is_control_with({ImGuiKey_R})) reopen();
    if (is_control_with({ImGuiKey_W})) close();
    if (is_control_with({ImGuiKey_S}) && ImGui::GetIO().KeyShift) save_as();
}

void Workbench::put_document_strips(Rect& area) {
    const auto put = [&](const std::string& text, ImU32 color, std::vector<Choice> choices) {
        if (document_->dismissed.contains(text)) return;
        choices.push_back({"Dismiss", [&] { document_->dismissed.insert(text); }});
        put_strip(area, text, color, choices);
    };
    const RemoteStatus& status = document_->status;
    const std::vector<Choice> after_game{{"Save as…", [this] { save_as(); }}, {"Reconnect", [this] { reopen(); }}};
    const std::string_view phase = document_->phase();
    if (phase == "ended") {
        put("The game has ended its recording. Its history is here until you close it.", colors::accent, after_game);
    } else if (phase == "lost") {
        put("The game is lost: " + shown(status.problem, 300) + ". What it sent is here until you close it.",
            colors::problem, after_game);
    } else if (phase == "truncated") {
        put("This file ends before its recording did: the game died, or is still writing it.", colors::problem,
            {{"Reopen", [this] { reopen(); }}});
    }
    if (document_->file && !document_->file->import_remarks().empty()) {
        put(fmt::format("Not all of the trace could be used as it is: {}.",
                        fmt::join(document_->file->import_remarks(), "; ")),
            colors::problem, {});
    }
    if (status.missed_events > 0) {
        put("This viewer fell behind the game and missed " + format_count(status.missed_events, "event") +
                ". They are drawn as gaps.",
            colors::problem, {});
    }
    if (preferences_.shows_hints && !document_->is_spoilt()) {
        put_strip(area, first_hints(document_->game_runs()), colors::accent,
                  {{"Got it", [this] { preferences_.shows_hints = false; }}});
    }
}

void Workbench::put_strips(Rect& area) {
    if (!problem_.text.empty()) {
        std::vector<Choice> choices = problem_.remedies;
        choices.push_back({"Dismiss", [this] { problem_ = {}; }});
        put_strip(area, problem_.text, colors::problem, choices);
    }
    for (Task& task : tasks_) {
        const char* sequel = task.progress.cancelled ? ": cancelling" : after_saves_ ? ", before closing" : "";
        put_strip(area, task.title + sequel, colors::accent, {{"Cancel", [&] { task.progress.cancelled = true; }}},
                  share_done(task.progress.done, task.progress.total));
    }
    if (joining_.game) {
        const RemoteStatus status = joining_.game->status();
        const bool connects = status.phase == RemoteStatus::Phase::connecting;
        put_strip(area, (connects ? "Connecting to " : "Catching up with ") + shown(joining_.address.text()),
                  colors::accent, {{"Cancel", [this] { joining_ = {}; }}},
                  share_done(status.received_bytes, status.history_bytes));
    }
    if (dialog_) {
        put_strip(area, dialog_->title + ": choose a file in the dialog.", colors::accent,
                  {{"Type a path instead", [this] { ask_for_typed_path(*std::exchange(dialog_, std::nullopt)); }}});
    }
    if (document_ && !question_) put_document_strips(area);
}

void Workbench::put_heading() {
    ImGui::AlignTextToFramePadding();
    put_text(document_->name(), colors::accent);
    if (const std::string_view phase = document_->phase(); !phase.empty()) {
        ImGui::SameLine();
        put_text(phase, phase == "live"                       ? colors::plot
                        : phase == "held" || phase == "ended" ? colors::warning
                                                              : colors::problem);
    }
    if (toolbar_button("Close", "Go to the start page (Ctrl+W)")) wants_to_close_ = true;
    if (toolbar_button("Open…", "Open a capture (Ctrl+O)")) browse();
    if (toolbar_button("Save as…", "Save all of it, with its annotations (Ctrl+Shift+S)")) save_as();
}

void Workbench::show_start_page(const Rect& area) {
    const StartPage::Request request = start_page_.show(area, preferences_.recent_files);
    if (!request.source.empty()) open(request.source);
    if (request.browses) browse();
    shows_help_ = request.wants_help;
}

void Workbench::show_help_page(const Rect& area) {
    begin_page("help", area, 1200);
    if (ImGui::Button("Back") || ImGui::IsKeyPressed(ImGuiKey_Escape, false) ||
        ImGui::IsKeyPressed(ImGuiKey_F1, false)) {
        shows_help_ = false;
    }
    show_help({.on_desktop = true});
    ImGui::End();
}

void Workbench::show_question(const Rect& area) {
    const std::optional<Action> answer = put_question(*question_, area);
    if (!answer) return;
    typed_ = std::exchange(question_, std::nullopt)->typed;
    (*answer)();
}

void Workbench::show_document(const Rect& area) {
    if (document_->is_spoilt()) {
        Rect rest = area;
        return put_strip(
            rest,
            "Another program has written into " + document_->name() + ", so its numbers can no longer be trusted.",
            colors::problem, {{"Reopen", [this] { reopen(); }}, {"Close", [this] { close(); }}});
    }
    Workspace& workspace = document_->workspace;
    if (document_->baseline && document_->baseline->has_changed()) {
        report("Another program has written into the baseline, " + workspace.baseline_name + ". Choose it again.");
        document_->baseline = nullptr;
        workspace.baseline = nullptr;
    }
    if (const auto part = document_->show(area, notice_, [this] { put_heading(); })) save_as(part);
    preferences_.layout = workspace.layout;
    if (std::exchange(workspace.wants_baseline, false)) choose_baseline();
    if (!ImGui::IsAnyMouseDown()) store_notes();
    if (const std::string failure = document_->take_failure(); !failure.empty()) problem_ = {shown(failure, 600)};
    if (std::exchange(wants_to_close_, false)) close();
}

void Workbench::show() {
    const Rect screen = Rect::at({0, 0}, ImGui::GetIO().DisplaySize);
    // The presenter has cleared to the same colour.
    ImGui::GetStyle().Colors[ImGuiCol_WindowBg] = {};
    ImGuiErrorRecoveryState before;
    ImGui::ErrorRecoveryStoreState(&before);
    try {
        if (document_) document_->look_at_source();
        follow_tasks();
        follow_joining();
        follow_dialog();
        follow_shortcuts();
        Rect area = screen;
        put_strips(area);
        if (question_) {
            show_question(area);
        } else if (document_) {
            show_document(area);
        } else {
            shows_help_ ? show_help_page(area) : show_start_page(area);
        }
    } catch (const std::exception& error) {
        ImGui::ErrorRecoveryTryToRecoverState(&before);
        if (problem_.text != shown(error.what(), 600)) report(error.what());
    }
    notice_.draw(Canvas(*ImGui::GetForegroundDrawList()), screen, read_os_time());

    // The inspector has its own uses for the arrows and Space.
    ImGui::GetIO().ConfigFlags = question_ || !document_ ? ImGuiConfigFlags_NavEnableKeyboard : 0;
    if (!document_) return window_.set_title("Visor");
    const std::string phase(document_->phase());
    window_.set_title((document_->has_unsaved_notes() ? "*" : "") + document_->name() +
                      (phase.empty() ? "" : " (" + phase + ")") + " - Visor");
}

}  // namespace visor

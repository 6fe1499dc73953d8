#include "profiler/desktop/pages.hpp"

#include <cmath>
#include <cstdlib>

#include <fmt/chrono.h>

#include "client/clock.hpp"
#include "client/path.hpp"
#include "client/text.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
constexpr std::size_t most_listed_captures = 8;

// True if Enter was pressed in it.
bool put_field(std::string& text, const char* hint, ImGuiInputTextFlags flags = 0) {
    constexpr std::size_t longest = 4096;
    std::string buffer = text;
    buffer.resize(longest);
    const bool entered =
        ImGui::InputTextWithHint("##field", hint, buffer.data(), longest, flags | ImGuiInputTextFlags_EnterReturnsTrue);
    text = buffer.c_str();
    return entered;
}

void put_large(std::string_view text, float size, ImU32 color) {
    ImGui::PushFont(nullptr, size);
    put_wrapped_text(text, color);
    ImGui::PopFont();
}

void put_section_title(std::string_view title) {
    ImGui::Dummy({0, px(14)});
    put_large(title, 18, colors::text);
    ImGui::Separator();
}

bool put_listed(const std::string& id, std::string_view name, std::string_view place, std::string_view facts) {
    Rect line = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, px(21)});
    ImGui::PushID(static_cast<int>(std::hash<std::string>()(id)));
    const bool chosen = ImGui::Selectable("", false, 0, {0, line.height()});
    ImGui::PopID();
    const Canvas canvas(*ImGui::GetWindowDrawList());
    canvas.text_right(line, colors::dim_text, facts, px(16));
    canvas.text_left(line, colors::accent, name, px(16));
    canvas.text(line, colors::dim_text, place);
    return chosen;
}

fs::path capture_folder() {
    const fs::path chosen = path_from(text_of(std::getenv("VISOR_CAPTURE_DIR")));
    return chosen.empty() ? usual_capture_folder() : chosen;
}

}  // namespace

void begin_page(const char* id, const Rect& area, float widest) {
    ImGui::SetNextWindowPos(area.min());
    ImGui::SetNextWindowSize(area.max() - area.min());
    const float margin = std::max(px(16), std::floor((area.width() - px(widest)) / 2));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {margin, std::floor(area.height() / 14)});
    ImGui::Begin(id, nullptr, fixed_window);
    ImGui::PopStyleVar();
}

void put_strip(Rect& area, std::string_view text, ImU32 color, const std::vector<Choice>& choices,
               std::optional<float> progress) {
    const ImGuiStyle& style = ImGui::GetStyle();
    float controls = progress ? px(200) + style.ItemSpacing.x : 0;
    for (const Choice& choice : choices) {
        controls += ImGui::CalcTextSize(choice.label).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
    }
    const float text_width = std::max(px(80), area.width() - controls - px(28));
    const float text_height = Canvas(*ImGui::GetBackgroundDrawList()).size_of_paragraph(text, text_width).y;
    const Rect strip = area.cut_top(std::ceil(text_height) + px(16));
    ImGui::SetNextWindowPos(strip.min());
    ImGui::SetNextWindowSize(strip.max() - strip.min());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(
        fmt::format("strip at {}", strip.top).c_str(), nullptr,
        fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar();
    const Canvas canvas(*ImGui::GetWindowDrawList());
    canvas.list.PushClipRectFullScreen();
    canvas.fill({strip.left, strip.top, strip.right, strip.bottom - 1}, colors::header);
    canvas.fill(strip.between(strip.left, strip.left + px(3)), color);
    canvas.list.PopClipRect();
    canvas.paragraph(Rect::at(strip.min() + ImVec2(px(12), px(8)), {text_width, text_height}), colors::text, text);

    ImGui::SetCursorScreenPos({strip.right - controls - px(2), strip.top + px(5)});
    if (progress) {
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colors::cpu_bar);
        // A negative share makes ImGui's bar sweep.
        ImGui::ProgressBar(*progress < 0 ? static_cast<float>(-ImGui::GetTime()) : *progress, {px(200), 0});
        ImGui::PopStyleColor();
        ImGui::SameLine();
    }
    const Choice* chosen = nullptr;
    for (const Choice& choice : choices) {
        if (ImGui::Button(choice.label)) chosen = &choice;
        ImGui::SameLine();
    }
    ImGui::Dummy({});
    ImGui::End();
    if (chosen) chosen->act();
}

std::optional<std::function<void()>> put_question(Question& question, const Rect& area) {
    std::optional<std::function<void()>> answer;
    const bool is_new = std::exchange(question.is_new, false);
    if (is_new) ImGui::SetNextWindowFocus();
    begin_page("question", area, 640);
    ImGui::Dummy({0, std::floor(area.height() / 6)});
    put_large(question.title, 22, colors::text);
    put_wrapped_text(question.text, colors::dim_text);
    ImGui::Dummy({0, px(6)});
    if (question.field != Question::Field::none) {
        if (is_new) ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(-FLT_MIN);
        // A field of another question must not leave its text in this one.
        ImGui::PushID(question.title.c_str());
        const bool is_secret = question.field == Question::Field::secret;
        if (put_field(question.typed, "", is_secret ? ImGuiInputTextFlags_Password : 0))
            answer = question.choices.front().act;
        ImGui::PopID();
        ImGui::Dummy({0, px(6)});
    } else if (is_new) {
        ImGui::SetKeyboardFocusHere();
        ImGui::SetNavCursorVisible(true);
    }
    for (const Choice& choice : question.choices) {
        if (ImGui::Button(choice.label)) answer = choice.act;
        ImGui::SameLine();
    }
    if (ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) answer = [] {};
    ImGui::End();
    return answer;
}

void StartPage::look_around(const std::vector<std::string>& recent_files) {
    const auto add = [](std::vector<ListedFile>& files, const fs::path& path) {
        std::error_code error;
        const std::uintmax_t bytes = fs::file_size(path, error);
        if (!error) files.push_back({path, fs::last_write_time(path, error), bytes});
    };
    games_ = listening_games();
    recent_.clear();
    for (const std::string& path : recent_files) {
        add(recent_, path_from(path));
    }

    // The folder may hold thousands, so it is read only when it has changed, or its newest file may be growing.
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(capture_folder(), error);
    if (std::exchange(folder_written_, written) == written &&
        (captures_.empty() || fs::file_size(captures_.front().path, error) == captures_.front().bytes)) {
        return;
    }
    captures_.clear();
    for (fs::directory_iterator entry(capture_folder(), error); entry != fs::directory_iterator();
         entry.increment(error)) {
        if (entry->path().extension() == ".visor") add(captures_, entry->path());
    }
    std::ranges::sort(captures_, std::greater(), &ListedFile::written);
    captures_.resize(std::min(captures_.size(), most_listed_captures));
}

void StartPage::put_files(const char* title, const std::vector<ListedFile>& files, Request& request) {
    if (files.empty()) return;
    put_section_title(title);
    for (const ListedFile& file : files) {
        const auto written = std::chrono::floor<std::chrono::seconds>(system_time_of(file.written));
        const std::string facts = fmt::format("{}    {:%Y-%m-%d %H:%M}", format_bytes(file.bytes),
                                              fmt::localtime(std::time_t{written.time_since_epoch().count()}));
        if (put_listed(title + file.path.string(), shown(file.path.filename().string()),
                       shown(file.path.parent_path().string()), facts)) {
            request.source = fs::absolute(file.path).string();
        }
    }
}

StartPage::Request StartPage::show(const Rect& area, const std::vector<std::string>& recent_files) {
    const bool appears = std::exchange(shown_in_frame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount();
    if (const Time now = raw(read_os_time()); appears || now - looked_at_ > 900 * millisecond) {
        looked_at_ = now;
        look_around(recent_files);
    }
    Request request;
    if (appears) ImGui::SetNextWindowFocus();
    begin_page("start", area, 820);
    put_large("Visor", 34, colors::accent);
    put_wrapped_text("Join a running game, or open a capture. You can also drop its file on this window.",
                     colors::dim_text);
    ImGui::Dummy({0, px(8)});
    if (appears) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(std::max(px(100), ImGui::GetContentRegionAvail().x - px(200)));
    const bool entered = put_field(typed_, "HOST:PORT, or the path of a capture or trace");
    ImGui::SameLine();
    if (ImGui::Button("Go") || entered) request.source = typed_;
    ImGui::SameLine();
    request.browses = ImGui::Button("Open a file…");
    ImGui::SameLine();
    request.wants_help = ImGui::Button("Help") || ImGui::IsKeyPressed(ImGuiKey_F1, false);

    put_section_title("Running games");
    for (const ListeningGame& game : games_) {
        const std::string facts =
            fmt::format("{}process {}", game.needs_token ? "needs a token    " : "", game.process_id);
        if (put_listed(game.address, shown(game.program), shown(game.address), facts)) request.source = game.address;
    }
    if (games_.empty()) {
        put_wrapped_text(
            "None is listening. Start a game with VISOR_LISTEN=0, which picks a free port, or press Shift+F7 in it "
            "and click \"Open in desktop profiler\".",
            colors::dim_text);
    }
    put_files("Recent files", recent_, request);
    put_files("Saved by games", captures_, request);
    if (recent_.empty() && captures_.empty()) {
        put_section_title("Captures");
        put_wrapped_text("None yet. Press F6 in a game to save its history, and it is listed here.", colors::dim_text);
    }
    ImGui::End();
    return request;
}

}  // namespace visor

#include "overlay/views/source_view.hpp"

#include <cmath>

#include "client/path.hpp"
#include "overlay/analysis/symbol_tab.hpp"
#include "overlay/views/plain_table.hpp"
#include "worker/queries/frame_work.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// In the order of Token.
constexpr ImU32 token_colors[] = {colors::text,  rgb(0x8CC4FF), rgb(0xE3B45A),
                                  rgb(0xA4D9C8), rgb(0x8A94A3), rgb(0xB9A0E8)};

void put_line_tip(const Snapshot& snapshot, const SourceLine& line) {
    constexpr std::size_t listed = 12;
    if (!ImGui::BeginTooltip()) return;
    for (const SiteStatistics& entry : std::span(line.sites).first(std::min(listed, line.sites.size()))) {
        const Summary& summary = entry.summary;
        put_swatch(site_color(snapshot.site(entry.site)));
        put_text(site_name(snapshot.site(entry.site)));
        ImGui::SameLine();
        put_text(summary.count == 0 ? "no whole zone in the scope"
                                    : format_time(summary.total) + " in " + format_count(summary.count, "zone") +
                                          ", self " + format_time(summary.self) + ", max " + format_time(summary.max),
                 colors::dim_text);
    }
    if (line.sites.size() > listed) put_text("and " + format_count(line.sites.size() - listed) + " more");
    put_text(line.sites.size() > 1 ? "Click to dim all zones but the first site's" : "Click to dim all other zones",
             colors::dim_text);
    ImGui::EndTooltip();
}

}  // namespace

float draw_code(const Canvas& canvas, Rect rect, const std::vector<SourceText::Run>& runs) {
    rect.right = rect.left + px(16) * SourceText::max_line_bytes;
    bool is_first = true;
    for (SourceText::Run run : runs) {
        // The font's space is too narrow to show an indent.
        if (std::exchange(is_first, false)) {
            const std::size_t indent = std::min(run.text.find_first_not_of(' '), run.text.size());
            rect.left += static_cast<float>(indent) * px(7);
            run.text.remove_prefix(indent);
        }
        canvas.text_left(rect, token_colors[raw(run.token)], run.text);
    }
    return rect.left;
}

SourceView::SourceView(QueryThread& thread)
    : file_(thread, load_file, Overtaken::cancelled), lines_(thread, load_lines), symbol_(thread, load_symbol) {}

CodeAddress SourceView::load_symbol(const SymbolQuestion& question, const QueryContext& /*context*/) {
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(*question.first);
    const Function* const function = code->only_symbol_named(question.first->site(question.second).function);
    return function != nullptr ? function->symbol : CodeAddress::none;
}

SourceFile SourceView::load_file(const FileQuestion& question, const QueryContext& context) {
    return read_source(question.recorded, question.folders, context.stop);
}

// As in the tables of zones.
SourceView::LinesAnswer SourceView::load_lines(const LinesQuestion& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    const Scope& scope = question.scope;
    const TimeRange range = scope.range.value_or(snapshot.range);
    std::vector<SiteStatistics> sites = scope.frame != 0
                                            ? submitted_gpu_statistics(snapshot, {scope.frame, range.start, range.end})
                                            : gpu_zone_statistics(snapshot, range, context.stop);
    std::ranges::copy(zone_statistics(snapshot, range, context.stop).sites, std::back_inserter(sites));
    return {question.recorded, scope, source_lines(snapshot, question.recorded, sites)};
}

void SourceView::follow(Inspection& inspection, const ZoneDetails* selected) {
    const SiteId before = site_;
    const SiteId highlighted = inspection.highlighted;
    if (std::exchange(last_highlighted_, highlighted) != highlighted && highlighted != SiteId::none)
        site_ = highlighted;
    if (!inspection.zone) last_zone_.reset();
    const bool is_asked = std::exchange(inspection.wants_source, false);
    if (selected && (std::exchange(last_zone_, inspection.zone) != inspection.zone || is_asked)) site_ = selected->site;
    const bool opens = is_asked || (keys_are_free() && ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_U));
    if (opens) inspection.workspace.layout.tab = source_tab;
    if (opens || site_ != before) scrolls_to_site_ = true;
}

void SourceView::show_folders(Layout& layout) {
    std::vector<std::string>& folders = layout.source_folders;
    ImGui::SetNextItemWidth(std::min(px(380), ImGui::GetIO().DisplaySize.x / 2));
    bool adds = ImGui::InputTextWithHint("##folder", "A folder that holds the game's source", folder_.data(),
                                         folder_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::SameLine();
    adds |= ImGui::Button("Add folder");
    if (adds && folder_[0] != 0) {
        std::erase(folders, folder_.data());
        folders.emplace(folders.begin(), folder_.data());
        folder_.fill(0);
    }
    for (std::size_t index = 0; index < folders.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        const bool removes = ImGui::Button("Remove");
        ImGui::PopID();
        ImGui::SameLine();
        put_text(shown(folders[index], 200));
        if (removes) folders.erase(folders.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

void SourceView::show_symbol_button(Inspection& inspection) {
    if (inspection.snapshot->code.empty()) return;
    const SymbolQuestion question{inspection.snapshot, site_};
    symbol_.receive();
    symbol_.ask(question);
    const CodeAddress* const symbol = symbol_.answer_to(question);
    if (symbol == nullptr || *symbol == CodeAddress::none) return;
    if (ImGui::Button("Samples and assembly")) SymbolTab::open(inspection, *symbol);
    ImGui::SameLine();
}

void SourceView::show_heading(const SourceFile& file, Inspection& inspection) {
    show_symbol_button(inspection);
    if (ImGui::Button("Folders")) ImGui::OpenPopup("folders");
    ImGui::SetItemTooltip("Where to look for source files");
    if (begin_popup("folders")) {
        show_folders(inspection.workspace.layout);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    Rect line = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
    ImGui::Dummy({1, line.height()});
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const Snapshot& snapshot = *inspection.snapshot;
    canvas.text_right(line, colors::dim_text, describe_scope(snapshot, inspection.scope), px(16));
    canvas.text_left(line, colors::text, short_location(snapshot.site(site_)), px(12));
    canvas.text(line, colors::dim_text, "in " + shown(utf8_of(file.path.parent_path()), 400));
    if (snapshot.site(site_).line > file.text.lines()) {
        put_wrapped_text("This file has only " + format_count(file.text.lines(), "line") +
                             ", so it is not the one that was compiled.",
                         colors::warning);
    } else if (is_newer_than_recording(file, snapshot.info)) {
        put_wrapped_text("This file is newer than the recording, so its lines may have moved.", colors::warning);
    }
}

void SourceView::show_text(const SourceText& text, Inspection& inspection) {
    const Snapshot& snapshot = *inspection.snapshot;
    const Site& site = snapshot.site(site_);
    lines_.receive();
    lines_.ask({inspection.snapshot, site.file, inspection.scope});
    const LinesAnswer* answer = lines_.answer();
    const Lines none;
    const Lines& marked = answer && answer->recorded == site.file ? answer->lines : none;
    // Times for an earlier scope are faint, so that they are not taken for this one's.
    const std::uint32_t alpha = answer && answer->scope == inspection.scope ? 255 : 110;

    const float height = std::floor(ImGui::GetTextLineHeight()) + px(2);
    const float room = ImGui::GetContentRegionAvail().y;
    // Line numbers count from 1.
    const float site_top = (static_cast<float>(site.line) - 1) * height;
    if (std::exchange(scrolls_to_site_, false)) {
        ImGui::SetNextWindowScroll({0, std::max(0.0F, site_top - std::floor(room / 3 / height) * height)});
        widest_line_ = 1;
    }
    ImGui::SetNextWindowContentSize({widest_line_, static_cast<float>(text.lines()) * height});
    if (ImGui::BeginChild("text", {}, 0, ImGuiWindowFlags_HorizontalScrollbar)) {
        const Canvas canvas(*ImGui::GetWindowDrawList());
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const float width = ImGui::GetScrollX() + ImGui::GetWindowWidth();
        const float numbers = canvas.width_of(std::string(std::to_string(text.lines()).size(), '0')) + px(14);
        const auto first = static_cast<std::size_t>(ImGui::GetScrollY() / height);
        const std::size_t end =
            std::min(text.lines(), first + static_cast<std::size_t>(std::max(room, 0.0F) / height) + 2);
        for (std::size_t index = first; index < end; ++index) {
            const auto number = static_cast<std::uint32_t>(index + 1);
            Rect rect = Rect::at(corner + ImVec2(0, static_cast<float>(index) * height), {width, height});
            const bool is_pointed = ImGui::IsWindowHovered() && rect.contains(ImGui::GetIO().MousePos);
            const auto line = marked.find(number);
            if (number == site.line) canvas.fill(rect, with_alpha(colors::accent, 56));
            Rect margin = rect.cut_left(px(150));
            if (line != marked.end()) {
                const Summary& summary = line->second.summary;
                const SiteId chief = line->second.sites.front().site;
                canvas.fill(margin.cut_left(px(4)).inset(0, 1), site_color(snapshot.site(chief)));
                Rect total = margin.cut_left(px(66));
                if (summary.count > 0) {
                    canvas.text_right(total, with_alpha(colors::text, alpha), format_time(summary.total));
                    canvas.small().text(margin.inset(px(4), 0), with_alpha(colors::dim_text, alpha),
                                        "× " + format_count(summary.count));
                }
                if (is_pointed) put_line_tip(snapshot, line->second);
                if (is_pointed && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
                    inspection.toggle_highlight(chief);
                    last_highlighted_ = inspection.highlighted;
                    site_ = chief;
                }
            }
            Rect digits = rect.cut_left(numbers).inset(px(2), 0);
            digits.right -= px(8);
            canvas.text_right(digits, number == site.line ? colors::accent : colors::dim_text, std::to_string(number));
            widest_line_ = std::max(widest_line_, draw_code(canvas, rect, text.line(index)) - corner.x + px(4));
        }
    }
    ImGui::EndChild();
}

void SourceView::show(Inspection& inspection) {
    if (std::exchange(shown_in_frame_, ImGui::GetFrameCount()) + 1 < ImGui::GetFrameCount()) {
        ++openings_;
        scrolls_to_site_ = true;
    }
    const Site& site = inspection.snapshot->site(site_);
    if (site_ == SiteId::none) {
        return put_wrapped_text("Select a zone, or a row of a table of zones, to see its source.", colors::dim_text);
    }
    if (site.file.empty()) return put_wrapped_text(site_name(site) + " was recorded with no file.", colors::dim_text);
    Layout& layout = inspection.workspace.layout;
    const FileQuestion question{site.file, layout.source_folders, openings_};
    file_.receive();
    file_.ask(question);
    const SourceFile* file = file_.answer_to(question);
    if (!file) {
        scrolls_to_site_ = true;
        return put_text("Reading the file…", colors::dim_text);
    }
    if (file->refusal.empty()) {
        show_heading(*file, inspection);
        return show_text(file->text, inspection);
    }
    if (ImGui::BeginChild("refusal")) {
        put_wrapped_text(shown(file->path.empty() ? site.file : utf8_of(file->path), 400) + " " + file->refusal + ".");
        put_wrapped_text("Visor looks for the longest end of the recorded path under these folders.", colors::dim_text);
        show_folders(layout);
    }
    ImGui::EndChild();
}

}  // namespace visor

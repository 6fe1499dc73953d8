#include "overlay/views/message_list.hpp"

#include <fmt/format.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t page_size = 10'000;

std::string_view severity_name(VisorSeverity severity) {
    constexpr std::string_view names[] = {"trace", "debug", "info", "warning", "error", "fatal"};
    return names[std::min<std::size_t>(severity, std::size(names) - 1)];
}

void put_row(Inspection& inspection, StackText& stack, int index, const Message& message) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (put_row_button(index, false)) inspection.centre_on(message.time);
    if (message.stack != StackId::none && ImGui::IsItemHovered() && ImGui::BeginTooltip()) {
        stack.put(inspection.snapshot, message.stack);
        ImGui::EndTooltip();
    }
    put_text_right(format_moment(message.time, millisecond), colors::dim_text);
    ImGui::TableNextColumn();
    put_text(track_name(inspection.snapshot->track(message.track)), colors::dim_text);
    ImGui::TableNextColumn();
    put_text(severity_name(message.severity), severity_color(message.severity));
    ImGui::TableNextColumn();
    const std::string text = shown(message.text, 2000);
    const float room = ImGui::GetContentRegionAvail().x;
    put_text(text);
    if (ImGui::GetItemRectSize().x > room && ImGui::IsItemHovered() && ImGui::BeginTooltip()) {
        ImGui::PushTextWrapPos(std::min(px(720), ImGui::GetIO().DisplaySize.x - px(40)));
        put_text(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

// A combo box that Escape closes.
bool begin_choice(const char* id, const std::string& shown_choice) {
    same_line_if_room(px(120));
    ImGui::SetNextItemWidth(px(120));
    const Rect box =
        Rect::at(ImGui::GetCursorScreenPos(), {px(120) - ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const bool is_open = ImGui::BeginCombo(id, "", ImGuiComboFlags_HeightLarge);
    canvas.text(box.between(box.left + px(8), box.right), colors::text, shown_choice);
    if (is_open && ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    return is_open;
}

bool put_choice(int id, const std::string& text, bool is_chosen) {
    const bool clicked = put_row_button(id, is_chosen);
    put_text(text);
    return clicked;
}

std::string describe_least(VisorSeverity least) {
    if (least == VISOR_SEVERITY_TRACE) return "Any severity";
    return std::string(severity_name(least)) + (least < VISOR_SEVERITY_FATAL ? " and up" : "");
}

void put_list(Inspection& inspection, StackText& stack, const std::vector<Message>& messages) {
    if (!ImGui::BeginTable("messages", 4,
                           ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        return;
    }
    for (const float width : {px(76), px(90), px(56)}) {
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, width);
    }
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(messages.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            put_row(inspection, stack, index, messages[index]);
        }
    }
    ImGui::EndTable();
}

}  // namespace

MessageList::MessageList(QueryThread& thread) : query_(thread, load, Overtaken::cancelled), stack_(thread) {}

MessagePage MessageList::load(const Question& question, const QueryContext& context) {
    return search_messages(*question.snapshot, question.range, question.filter, question.before, page_size,
                           context.stop);
}

void MessageList::show_threads(const Snapshot& snapshot) {
    if (!begin_choice("##thread", filter_.track ? track_name(snapshot.track(*filter_.track)) : "Any thread")) return;
    if (put_choice(0, "Any thread", !filter_.track)) filter_.track.reset();
    for (const auto& [id, track] : snapshot.tracks) {
        if (put_choice(static_cast<int>(raw(id)), track_name(track), filter_.track == id)) filter_.track = id;
    }
    ImGui::EndCombo();
}

void MessageList::show_search(const Snapshot& snapshot, bool takes_keyboard) {
    if (takes_keyboard) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(std::min(px(220), ImGui::GetContentRegionAvail().x / 4));
    ImGui::InputTextWithHint("##search", "Search", text_.data(), text_.size());
    filter_.text = text_.data();
    if (begin_choice("##severity", describe_least(filter_.least))) {
        for (int number = VISOR_SEVERITY_TRACE; number <= VISOR_SEVERITY_FATAL; ++number) {
            const auto least = static_cast<VisorSeverity>(number);
            if (put_choice(number, describe_least(least), filter_.least == least)) filter_.least = least;
        }
        ImGui::EndCombo();
    }
    show_threads(snapshot);
}

void MessageList::show_paging(const MessagePage& page, bool is_current) {
    const std::uint64_t last = page.older + page.messages.size();
    ImGui::BeginDisabled(!is_current || page.older == 0);
    if (ImGui::SmallButton("Older")) pages_.push_back(page.first);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(pages_.empty());
    if (ImGui::SmallButton("Newer") && !pages_.empty()) pages_.pop_back();
    ImGui::EndDisabled();
    ImGui::SameLine();
    put_text(fmt::format("{} to {} of {}", format_count(page.older + 1), format_count(last),
                         format_count(last + page.newer)),
             colors::dim_text);
}

std::string_view MessageList::why_empty(const Inspection& inspection) const {
    if (inspection.snapshot->blocks({BlockType::messages}).empty()) return "No messages. Send one with VISOR_MESSAGE.";
    if (filter_ == MessageFilter()) return "No messages in this range.";
    return inspection.scope.range ? "No message in this range matches. Use all history to search the rest."
                                  : "No message matches.";
}

void MessageList::show(Inspection& inspection) {
    const std::pair search(inspection.scoped(), filter_);
    if (std::exchange(paged_, search) != search) pages_.clear();
    const Question question{inspection.snapshot, search.first, filter_,
                            pages_.empty() ? MessageCursor() : pages_.back()};
    put_answer(query_, question, [&](const MessagePage& page) {
        if (page.messages.empty()) return put_wrapped_text(why_empty(inspection), colors::dim_text);
        if (page.older + page.newer > 0) show_paging(page, query_.answer_to(question) != nullptr);
        put_list(inspection, stack_, page.messages);
    });
}

}  // namespace visor

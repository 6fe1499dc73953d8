#include "overlay/views/message_list.hpp"

#include "overlay/views/time_axis.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t most_messages = 10'000;

std::string_view severity_name(VisorSeverity severity) {
    constexpr std::string_view names[] = {"trace", "debug", "info", "warning", "error", "fatal"};
    return names[std::min<std::size_t>(severity, std::size(names) - 1)];
}

void put_row(Inspection& inspection, int index, const Message& message) {
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (put_row_button(index, false)) inspection.look_at(shifted(inspection.view, message.time - inspection.middle()));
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

}  // namespace

MessageList::MessageList(QueryThread& thread) : query_(thread, load) {}

std::vector<Message> MessageList::load(const Question& question, const QueryContext& /*context*/) {
    return messages_in(*question.snapshot, question.range, most_messages);
}

void MessageList::show(Inspection& inspection) {
    query_.receive();
    query_.ask({inspection.snapshot, inspection.scope.range.value_or(inspection.snapshot->range)});
    const std::vector<Message>* messages = query_.answer();
    if (!messages) return;
    if (messages->empty()) {
        const bool has_any = !inspection.snapshot->blocks({BlockType::messages}).empty();
        return put_wrapped_text(has_any ? "No messages in this range." : "No messages. Send one with VISOR_MESSAGE.",
                                colors::dim_text);
    }
    if (messages->size() == most_messages) {
        put_wrapped_text("Only the newest " + format_count(most_messages) + " are listed. Select a range for others.",
                         colors::dim_text);
    }
    if (!ImGui::BeginTable("messages", 4,
                           ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        return;
    }
    for (const float width : {px(76), px(90), px(56)}) {
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, width);
    }
    ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(messages->size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            put_row(inspection, index, (*messages)[index]);
        }
    }
    ImGui::EndTable();
}

}  // namespace visor

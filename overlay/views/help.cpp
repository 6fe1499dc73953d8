#include "overlay/views/help.hpp"

#include <vector>

#include "overlay/views/canvas.hpp"

namespace visor {
namespace {

struct Entry {
    std::string_view input;
    std::string_view effect;
};

std::vector<Entry> entries(const HotkeyNames& keys) {
    std::vector<Entry> list = {
        {keys.cycle, "Hidden, HUD or timeline"},
        {keys.inspect, "Freeze and inspect, or go back to the game"},
        {keys.save, "Save the history to a file"},
        {"Escape", "Clear the selection; with none, go back to the game"},
        {"F1", "This help"},
        {"L", "While playing, show the worst or the latest frame"},
        {"Left, Right", "Previous or next frame"},
        {"Shift+Left, Right", "Previous or next frame over budget"},
        {"H", "The slowest frame"},
        {"End", "The latest frame"},
        {"Home", "All of the history"},
        {"F", "Zoom to the selection"},
        {"W, S", "Zoom in or out"},
        {"A, D", "Pan"},
        {"Up, Down", "Scroll the tracks"},
        {"PageUp, PageDown", "Scroll the tracks by a page"},
        {"Ctrl+F", "Filter the statistics"},
        {"Wheel", "Zoom; over the frame graph, scroll it"},
        {"Shift+Wheel", "Scroll the tracks"},
        {"Drag", "Pan and scroll"},
        {"Right drag", "Select a range; so does Shift+Drag, or a drag on the ruler"},
        {"Click", "Select a frame or a zone; fold a track by its name"},
        {"Double click", "Zoom to a zone or a frame"},
        {"Click a table row", "Highlight its zones, or go to the message"},
    };
    std::erase_if(list, [](const Entry& entry) { return entry.input.empty(); });
    return list;
}

}  // namespace

void show_help(const HotkeyNames& keys) {
    const std::vector<Entry> list = entries(keys);
    const int groups = std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / px(460)), 1, 3);
    if (!ImGui::BeginTable("help", 2 * groups, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX)) return;
    for (int group = 0; group < groups; ++group) {
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthFixed, px(130));
        ImGui::TableSetupColumn(nullptr, ImGuiTableColumnFlags_WidthStretch);
    }
    const std::size_t rows = (list.size() + groups - 1) / groups;
    for (std::size_t row = 0; row < rows; ++row) {
        ImGui::TableNextRow();
        for (std::size_t index = row; index < list.size(); index += rows) {
            ImGui::TableNextColumn();
            put_text(list[index].input, colors::accent);
            ImGui::TableNextColumn();
            put_wrapped_text(list[index].effect);
        }
    }
    ImGui::EndTable();
}

}  // namespace visor

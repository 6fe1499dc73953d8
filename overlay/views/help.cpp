#include "overlay/views/help.hpp"

#include <vector>

#include "overlay/views/canvas.hpp"

namespace visor {
namespace {

struct Entry {
    std::string_view input;
    std::string_view effect;
};

constexpr Entry desktop_entries[] = {
    {"Ctrl+O", "Open a capture; so does dropping its file on the window"},
    {"Ctrl+Shift+S", "Save as"},
    {"Ctrl+R", "Read the file again, or reconnect to the game"},
    {"Ctrl+W", "Close, and go to the start page"},
    {"Ctrl+Q", "Quit"},
    {"Ctrl+plus, minus, 0", "Larger, smaller or normal text"},
    {"Space", "Hold a running game's view still, or follow it again"},
    {"Escape", "Clear the selection"},
};

std::vector<Entry> entries(const HotkeyNames& keys) {
    const Entry game_entries[] = {
        {keys.keyboard.cycle, "Hidden, HUD or timeline"},
        {keys.keyboard.inspect, "Freeze and inspect, or go back to the game"},
        {keys.keyboard.save, "Save the history to a file"},
        {keys.keyboard.bookmark, "Set a bookmark"},
        {"Escape", "Clear the selection; with none, go back to the game"},
        {"L", "While playing, show the worst or the latest frame"},
    };
    std::vector<Entry> list = {
        {"P, N", "Previous or next hitch"},
        {"Ctrl+S", "Save the selected hitch, frame or range"},
        {"F1", "This help"},
        {"Left, Right", "Previous or next frame"},
        {"Shift+Left, Right", "Previous or next frame over budget"},
        {"H", "The slowest frame"},
        {"End", "The latest frame"},
        {"Home", "All of the history; again, the whole run"},
        {"F", "Zoom to the selection"},
        {"W, S", "Zoom in or out"},
        {"A, D", "Pan"},
        {"Up, Down", "Scroll the tracks"},
        {"PageUp, PageDown", "Scroll the tracks by a page"},
        {"Enter", "Select a zone; again, zoom to it"},
        {"Ctrl+Up, Down", "The zone's parent or first child"},
        {"Ctrl+Left, Right", "Previous or next zone at its depth"},
        {"Alt+Left, Right", "Previous or next zone of its site"},
        {"Alt+Up, Down", "A zone of the track above or below"},
        {"Ctrl+U", "The source of the selected zone or site"},
        {"M", "Annotate the selected range, zone or frame"},
        {"Shift+M", "The next annotation"},
        {"F2, Delete", "Edit or delete the selected annotation"},
        {"Ctrl+Z, Ctrl+Y", "Undo or redo a change to the annotations"},
        {"Ctrl+F", "Filter the statistics, or search the messages"},
        {"G", "Find the selected zone or row; again, its next worst"},
        {"Shift+G", "Back through the worst zones or frames"},
        {"Ctrl+G", "Find a zone by its name"},
        {"J, K", "The call tree's next or previous row"},
        {"X, Shift+X", "Fold that row, or unfold its widest path"},
        {"Backspace", "Zoom out of the flame graph"},
        {"Ctrl+Tab", "The panel's next tab; with Shift, the one before"},
        {"Ctrl+E", "Enlarge the panel, or shrink it again"},
        {"Ctrl+L", "The samples"},
        {"Ctrl+P", "The game's parameters"},
        {"Wheel", "Zoom; over the frame graph, scroll it"},
        {"Shift+Wheel", "Scroll the tracks"},
        {"Drag", "Pan and scroll"},
        {"Right drag", "Select a range; so does Shift+Drag, or a drag on the ruler"},
        {"Click", "Select a frame or a zone; fold a track by its name"},
        {"Drag a name", "Move the track"},
        {"Right click", "Hide or move the track"},
        {"Double click", "Zoom to a zone or a frame"},
        {"Click a table row", "Highlight its zones, or go to the message"},
    };
    if (keys.on_desktop) {
        list.insert(list.begin(), std::begin(desktop_entries), std::end(desktop_entries));
        return list;
    }
    list.insert(list.begin(), std::begin(game_entries), std::end(game_entries));
    const Entry gamepad[] = {
        {keys.gamepad.cycle, "Gamepad: hidden, HUD or timeline"},
        {keys.gamepad.inspect, "Gamepad: inspect, or go back"},
        {keys.gamepad.save, "Gamepad: save the history"},
        {keys.gamepad.bookmark, "Gamepad: set a bookmark"},
        {"LB, RB", "Gamepad: previous or next hitch"},
        {"D-pad left, right", "Gamepad: previous or next frame"},
        {"D-pad up, down", "Gamepad: zoom in or out"},
        {"A", "Gamepad: zoom to the selection"},
        {"X", "Gamepad: save the selection"},
        {"Y", "Gamepad: this help"},
        {"B", "Gamepad: go back to the game"},
    };
    list.insert(keys.gamepad_in_use ? list.begin() : list.end(), std::begin(gamepad), std::end(gamepad));
    std::erase_if(list, [](const Entry& entry) { return entry.input.empty(); });
    return list;
}

}  // namespace

void show_help(const HotkeyNames& keys) {
    const std::vector<Entry> list = entries(keys);
    const int groups = std::clamp(static_cast<int>(ImGui::GetContentRegionAvail().x / px(460)), 1, 4);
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

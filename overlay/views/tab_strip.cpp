#include "overlay/views/tab_strip.hpp"

#include <cmath>
#include <numeric>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string title_of(const Tab& tab) {
    return std::string(tab.label) + (tab.count == 0 ? "" : " (" + format_count(tab.count) + ")");
}

// Takes its room off the left of `row`. True if it was clicked.
bool put_tab_title(Rect& row, float padding, int id, std::string_view title, bool is_open) {
    const Canvas canvas(*ImGui::GetWindowDrawList());
    Rect rect = row.cut_left(canvas.width_of(title) + 2 * padding);
    ImGui::SetCursorScreenPos(rect.min());
    ImGui::PushID(id);
    const bool clicked = ImGui::InvisibleButton("tab", rect.max() - rect.min());
    ImGui::PopID();
    const bool is_hovered = ImGui::IsItemHovered();
    if (is_open || is_hovered) {
        canvas.fill(rect, ImGui::GetColorU32(is_hovered ? ImGuiCol_TabHovered : ImGuiCol_TabSelected));
    }
    canvas.text(rect.inset(padding, 0), colors::text, title);
    if (is_open) canvas.fill(rect.cut_top(px(2)), colors::accent);
    return clicked;
}

std::size_t put_tab_menu(std::span<const Tab> tabs, const std::vector<bool>& in_row, std::size_t open) {
    if (!ImGui::BeginPopup("more tabs")) return open;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    for (std::size_t index = 0; index < tabs.size(); ++index) {
        if (!in_row[index] && ImGui::Selectable(title_of(tabs[index]).c_str())) open = index;
    }
    ImGui::EndPopup();
    return open;
}

}  // namespace

std::size_t put_tab_strip(Rect rect, std::span<const Tab> tabs, std::size_t open) {
    const Canvas canvas(*ImGui::GetWindowDrawList());
    constexpr std::string_view more = "More…";
    const float group_gap = px(7);
    std::vector<float> widths;
    for (const Tab& tab : tabs) {
        widths.push_back(canvas.width_of(title_of(tab)) + (tab.starts_group ? group_gap : 0));
    }
    const float spare = rect.width() - std::accumulate(widths.begin(), widths.end(), 0.0F);
    const float even_padding = std::floor(spare / static_cast<float>(2 * tabs.size()));
    const float padding = std::clamp(even_padding, px(5), px(10));
    const bool all_fit = even_padding >= padding;

    std::vector<bool> in_row(tabs.size(), all_fit);
    float room = rect.width() - canvas.width_of(more) - 2 * padding;
    const auto take = [&](std::size_t index) {
        if (!in_row[index]) room -= widths[index] + 2 * padding;
        in_row[index] = true;
    };
    take(open);
    take(tabs.size() - 1);
    for (std::size_t index = 0; index < tabs.size() && (in_row[index] || widths[index] + 2 * padding <= room);) {
        take(index++);
    }

    std::size_t chosen = open;
    for (std::size_t index = 0; index < tabs.size(); ++index) {
        if (!all_fit && index + 1 == tabs.size() && put_tab_title(rect, padding, -1, more, false)) {
            ImGui::OpenPopup("more tabs");
        }
        if (!in_row[index]) continue;
        if (tabs[index].starts_group) {
            const float x = rect.cut_left(group_gap).left + px(3);
            canvas.fill(rect.between(x, x + 1).inset(0, px(4)), with_alpha(colors::dim_text, 90));
        }
        if (put_tab_title(rect, padding, static_cast<int>(index), title_of(tabs[index]), index == open)) chosen = index;
    }
    return put_tab_menu(tabs, in_row, chosen);
}

}  // namespace visor

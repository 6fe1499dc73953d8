#include "overlay/analysis/call_tabs.hpp"
#include "overlay/views/plain_table.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

enum CallColumn : std::uint8_t {
    call_zone,
    call_total,
    call_share,
    call_self,
    call_count,
    call_per_frame,
    call_calls_per_frame,
    call_partial
};

std::uint64_t path_below(std::uint64_t path, SiteId site) {
    const std::uint64_t mixed = (path + raw(site) + 1) * 0x9E3779B97F4A7C15;
    return mixed ^ mixed >> 29;
}

bool sorts_before(const Snapshot& snapshot, const CallPaths& paths, int column, const CallNode& a, const CallNode& b) {
    switch (column) {
        case call_zone:
            return call_name(snapshot, paths, a) < call_name(snapshot, paths, b);
        case call_self:
            return a.self < b.self;
        case call_count:
        case call_calls_per_frame:
            return a.count < b.count;
        case call_partial:
            return a.partial < b.partial;
        default:
            return a.width() < b.width();
    }
}

// True if the mouse is over it.
bool put_fold_arrow(bool has_children, bool is_unfolded) {
    const ImVec2 size{px(14), ImGui::GetTextLineHeight()};
    const Rect rect = Rect::at(ImGui::GetCursorScreenPos(), size);
    const ImVec2 middle = (rect.min() + rect.max()) / 2;
    const ImVec2 along = is_unfolded ? ImVec2(0, px(3)) : ImVec2(px(3), 0);
    const ImVec2 across = ImVec2(-along.y, along.x) * 1.4F;
    if (has_children)
        ImGui::GetWindowDrawList()->AddTriangleFilled(middle + along, middle - along + across, middle - along - across,
                                                      ImGui::GetColorU32(colors::dim_text));
    ImGui::Dummy(size);
    ImGui::SameLine(0, px(2));
    return rect.contains(ImGui::GetIO().MousePos);
}

void put_call_numbers(const CallPaths& paths, const CallNode& node, ImU32 swatch) {
    const ImU32 color = node.count == 0 ? colors::dim_text : colors::text;
    const auto total = static_cast<double>(node.total);
    const auto whole = static_cast<double>(std::max<Time>(1, paths.top_down.nodes[0].width()));
    const double frames = std::max(1.0, paths.frames);
    if (ImGui::TableNextColumn()) put_text_right(paths.format(node.total), color);
    if (ImGui::TableNextColumn()) {
        Rect bar =
            Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()});
        Canvas(*ImGui::GetWindowDrawList())
            .fill(bar.cut_left(bar.width() * static_cast<float>(std::min(1.0, total / whole))), with_alpha(swatch, 90));
        put_text_right(format_share(total, whole), color);
    }
    if (ImGui::TableNextColumn()) put_text_right(paths.format(node.self), color);
    if (ImGui::TableNextColumn()) put_text_right(format_count(node.count), color);
    if (ImGui::TableNextColumn()) put_text_right(format_time(std::llround(total / frames)), color);
    if (ImGui::TableNextColumn()) put_text_right(format_number(static_cast<double>(node.count) / frames), color);
    if (ImGui::TableNextColumn() && node.partial > 0) put_text_right("+" + format_time(node.partial), colors::dim_text);
}

}  // namespace

void CallTable::list_rows(const Snapshot& snapshot, const CallPaths& paths, const CallTree& tree) {
    rows_.clear();
    std::vector<Line> waiting;  // the next is last
    const auto add_children = [&](const CallNode& parent, std::uint32_t depth, std::uint64_t path) {
        const auto first = std::ssize(waiting);
        for (std::uint32_t node = parent.first_child + parent.children; node-- > parent.first_child;) {
            waiting.push_back({node, depth, path_below(path, tree.nodes[node].site)});
        }
        std::stable_sort(waiting.begin() + first, waiting.end(), [&](const Line& a, const Line& b) {
            return sorts_before(snapshot, paths, sorted_by_, tree.nodes[(descending_ ? a : b).node],
                                tree.nodes[(descending_ ? b : a).node]);
        });
    };
    add_children(tree.nodes[0], 0, 0);
    while (!waiting.empty()) {
        const Line row = rows_.emplace_back(waiting.back());
        waiting.pop_back();
        if (unfolded_.contains(row.path)) add_children(tree.nodes[row.node], row.depth + 1, row.path);
    }
}

void CallTable::toggle(const CallTree& tree, const Line& row, bool along_widest) {
    is_stale_ = true;
    if (!along_widest && unfolded_.erase(row.path) > 0) return;
    std::uint64_t path = row.path;
    for (const CallNode* node = &tree.nodes[row.node]; node->children > 0; path = path_below(path, node->site)) {
        unfolded_.insert(path);
        if (!along_widest) break;
        node = &tree.nodes[node->first_child];
    }
}

// Returns whether the selection has moved. The arrows are the timeline's.
bool CallTable::follow_keys(const CallTree& tree) {
    const auto is_selected = [&](const Line& row) { return row.path == selected_; };
    if (is_plain_key_pressed(ImGuiKey_X, false) && !rows_.empty()) {
        const auto row = std::ranges::find_if(rows_, is_selected);
        toggle(tree, row != rows_.end() ? *row : rows_.front(), ImGui::GetIO().KeyShift);
    }
    const auto next =
        step_through(rows_, is_selected, int{is_plain_key_pressed(ImGuiKey_J)} - int{is_plain_key_pressed(ImGuiKey_K)});
    if (next) selected_ = rows_[*next].path;
    return next.has_value();
}

SiteId CallTable::show(const Snapshot& snapshot, const CallPaths& paths, bool is_bottom_up) {
    const CallTree& tree = is_bottom_up ? paths.bottom_up : paths.top_down;
    constexpr float never = 1e9F;
    constexpr const char* titles[2][2] = {{"Zone", "Zone, then its callers"},
                                          {"Function", "Function, then its callers"}};
    const bool has_counts = paths.is_of_zones() || paths.measure == CallPaths::Measure::bytes;
    const TableColumn columns[] = {{titles[paths.is_of_zones() ? 0 : 1][is_bottom_up ? 1 : 0]},
                                   {"Total", 62},
                                   {"Share", 90, 560},
                                   {"Self", 62},
                                   {"Count", 76, has_counts ? 0 : never},
                                   {"Per frame", 80, paths.frames >= 1 ? 660 : never},
                                   {"Calls a frame", 100, paths.frames >= 1 ? 900 : never},
                                   {"Partial", 66, tree.nodes[0].partial > 0 ? 0 : never}};
    if (!begin_table(columns, is_bottom_up ? call_self : call_total)) return SiteId::none;
    if (ImGuiTableSortSpecs* sort = ImGui::TableGetSortSpecs(); sort && sort->SpecsCount > 0) {
        is_stale_ |= std::exchange(sort->SpecsDirty, false);
        sorted_by_ = sort->Specs->ColumnIndex;
        descending_ = sort->Specs->SortDirection == ImGuiSortDirection_Descending;
    }
    if (std::exchange(is_stale_, false) || rows_.empty()) list_rows(snapshot, paths, tree);
    const bool has_moved = follow_keys(tree);
    const auto selected = std::ranges::find(rows_, selected_, &Line::path);

    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()));
    if (has_moved) clipper.IncludeItemByIndex(static_cast<int>(selected - rows_.begin()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Line& row = rows_[index];
            const CallNode& node = tree.nodes[row.node];
            const bool clicked = begin_plain_row(index, row.path == selected_);
            if (has_moved && row.path == selected_) ImGui::SetScrollHereY();
            if (ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_Stationary)) {
                put_call_tooltip(snapshot, paths, node,
                                 std::string("J, K: move. X: fold. Shift+X: unfold the widest path. ") + paths.hint());
            }
            const float indent =
                std::min(static_cast<float>(row.depth) * px(14), ImGui::GetContentRegionAvail().x * 0.7F);
            ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::floor(indent));
            const bool is_unfolded = unfolded_.contains(row.path);
            const bool is_on_arrow = put_fold_arrow(node.children > 0, is_unfolded);
            // An unfolded row can be selected without folding it.
            if (clicked && (is_on_arrow || !is_unfolded || row.path == selected_))
                toggle(tree, row, ImGui::GetIO().KeyShift);
            if (clicked) selected_ = row.path;
            put_swatch(call_color(snapshot, paths, node));
            put_fitted_text(call_name(snapshot, paths, node),
                            node.site == SiteId::none ? colors::problem : colors::text);
            put_call_numbers(paths, node, call_color(snapshot, paths, node));
        }
    }
    ImGui::EndTable();
    return selected != rows_.end() ? tree.nodes[selected->node].site : SiteId::none;
}

}  // namespace visor

#include "overlay/analysis/call_tabs.hpp"
#include "overlay/views/sample_rows.hpp"
#include "overlay/views/track_layout.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

struct Flame {
    const CallNode* node = nullptr;  // null for several that are each under two pixels wide
    float left = 0;
    float right = 0;
    std::size_t depth = 0;
};

// The root, and the nodes of `zoom` as far as the tree has them.
std::vector<Flame> flames_along(const CallTree& tree, const std::vector<SiteId>& zoom, const Rect& area) {
    std::vector<Flame> flames{{tree.nodes.data(), area.left, area.right, 0}};
    for (const SiteId site : zoom) {
        const std::span<const CallNode> children = tree.children_of(*flames.back().node);
        const auto child = std::ranges::find(children, site, &CallNode::site);
        if (child == children.end()) break;
        flames.push_back({&*child, area.left, area.right, flames.size()});
    }
    return flames;
}

// Those below the last of `flames`, by depth. It looks at no more of a node's children than get a flame.
void add_flames_below(const CallTree& tree, std::vector<Flame>& flames) {
    std::vector<const CallNode*> wide;
    for (std::size_t index = flames.size() - 1; index < flames.size(); ++index) {
        const Flame parent = flames[index];
        if (!parent.node || parent.node->width() == 0) continue;
        // GPU zones may overlap, so that a node's children outweigh it.
        const auto whole = static_cast<double>(std::max(parent.node->width(), parent.node->below));
        const auto x = [&](double time) {
            return parent.left + (parent.right - parent.left) * static_cast<float>(time / whole);
        };
        wide.clear();
        for (const CallNode& child : tree.children_of(*parent.node)) {
            if (x(static_cast<double>(child.width())) - parent.left < 2) break;
            wide.push_back(&child);
        }
        // Sites are numbered as they first run, so this order holds while the widths change.
        std::ranges::sort(wide, {}, &CallNode::site);
        double before = 0;
        for (const CallNode* child : wide) {
            const float left = x(before);
            before += static_cast<double>(child->width());
            flames.push_back({child, left, x(before), parent.depth + 1});
        }
        if (wide.size() == parent.node->children) continue;
        flames.push_back({nullptr, x(before), x(static_cast<double>(parent.node->below)), parent.depth + 1});
    }
}

void draw_flame(const Canvas& canvas, Rect rect, const Snapshot& snapshot, const CallPaths& paths, const CallNode& node,
                bool is_faint, std::string_view root_name) {
    const bool is_root = !root_name.empty();
    const ImU32 own = is_root ? colors::frame : call_color(snapshot, paths, node);
    const ImU32 color = is_faint ? with_alpha(own, 90) : own;
    canvas.fill(rect, ImGui::GetColorU32(color));
    if (node.count == 0 && !is_root) canvas.hatch(rect, colors::rule);
    if (rect.width() < px(26)) return;
    rect = rect.inset(px(4), 0);
    const ImU32 ink = ImGui::GetColorU32(text_color_on(color));
    std::string name = is_root ? std::string(root_name) : call_name(snapshot, paths, node);
    if (!is_root && !paths.is_of_zones()) name = fitted_function(canvas, name, rect.width());
    canvas.text_left(rect, ink, name, px(6));
    std::string time = paths.format(is_root ? node.width() : node.total);
    if (node.partial > 0 && !is_root)
        time = (node.count > 0 ? time + " + " : "") + format_time(node.partial) + " partial";
    if (canvas.width_of(time) <= rect.width()) canvas.text(rect, ink, time);
}

}  // namespace

SiteId FlameGraph::show(const Snapshot& snapshot, const CallPaths& paths, std::string_view root_name) {
    SiteId wanted{};
    if (ImGui::BeginChild("flames")) {
        const CallTree& tree = paths.top_down;
        const Rect area = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, 0});
        std::vector<Flame> flames = flames_along(tree, zoom_, area);
        const std::size_t zoom_depth = flames.size() - 1;
        add_flames_below(tree, flames);
        const float height = lane_height() + px(2);
        ImGui::InvisibleButton("graph",
                               {std::max(1.0F, area.width()), static_cast<float>(flames.back().depth + 1) * height});

        const Canvas canvas = Canvas(*ImGui::GetWindowDrawList()).small();
        const Flame* hovered = nullptr;
        for (const Flame& flame : flames) {
            const float top = area.top + static_cast<float>(flame.depth) * height;
            const float left = std::floor(flame.left);
            const Rect rect{left, top, std::max(left + 1, std::floor(flame.right) - 1), top + height - 1};
            if (!ImGui::IsRectVisible(rect.min(), rect.max())) continue;
            if (flame.node) {
                const bool is_faint = flame.depth < zoom_depth || flame.node->count == 0;
                draw_flame(canvas, rect, snapshot, paths, *flame.node, is_faint, flame.depth == 0 ? root_name : "");
            } else {
                canvas.fill(rect, colors::frame);
            }
            if (!ImGui::IsItemHovered() || !rect.contains(ImGui::GetIO().MousePos)) continue;
            hovered = &flame;
            canvas.outline(rect, colors::text, 1);
        }

        if (hovered && !hovered->node) {
            ImGui::SetTooltip("Too narrow to draw. Zoom in, or see the call tree.");
        } else if (hovered && hovered->depth > 0) {
            put_call_tooltip(snapshot, paths, *hovered->node,
                             std::string("Click: zoom to it. Right click or Backspace: zoom out. ") + paths.hint());
            wanted = hovered->node->site;
        }
        if (hovered && hovered->node && ImGui::IsItemClicked()) {
            zoom_.resize(hovered->depth);
            const CallNode* node = hovered->node;
            for (std::size_t depth = hovered->depth; depth-- > 0; node = &tree.nodes[node->parent]) {
                zoom_[depth] = node->site;
            }
        }
        const bool goes_back = (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) ||
                               is_plain_key_pressed(ImGuiKey_Backspace);
        if (goes_back && zoom_depth > 0) zoom_.resize(zoom_depth - 1);
    }
    ImGui::EndChild();
    return wanted;
}

}  // namespace visor

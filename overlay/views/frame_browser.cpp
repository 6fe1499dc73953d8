#include "overlay/views/frame_browser.hpp"

#include "overlay/views/track_layout.hpp"
#include "worker/wording/format.hpp"

namespace visor {

FrameBrowser::FrameBrowser(QueryThread& thread) : graph_(thread, load_graph) {}

FrameGraph FrameBrowser::load_graph(const GraphQuestion& question, const QueryContext& /*context*/) {
    const Snapshot& snapshot = *question.snapshot;
    return load_frame_graph(snapshot,
                            frames_around(snapshot, leading_frame_set(snapshot), question.middle, question.frames));
}

// The graph moves only once the view has left it, so that a frame stays under the mouse that clicked it.
void FrameBrowser::follow_view(const Inspection& inspection) {
    if (std::exchange(followed_view_, inspection.view) == inspection.view) return;
    const FrameGraph* graph = graph_.answer();
    if (graph && !graph->frames.empty()) {
        const auto is_in_view = [&](const FrameCost& at) {
            return inspection.view.overlaps({at.frame.start, at.frame.end});
        };
        if (std::ranges::any_of(graph->frames, is_in_view)) return;
    }
    graph_middle_ = inspection.middle();
}

void FrameBrowser::show(Rect rect, Inspection& inspection, const Landmarks& landmarks, FramePicture& picture,
                        bool shows_newest) {
    const Canvas canvas(*ImGui::GetWindowDrawList());
    Rect legend = rect.cut_left(gutter_width(rect.width())).inset(px(4), 0);
    Rect line = legend.cut_top(px(18));
    canvas.small().text(line, colors::dim_text, "Frame times");
    line = legend.cut_top(px(18));
    canvas.small().text_left(line, colors::cpu, "CPU", px(8));
    canvas.small().text(line, colors::gpu, "GPU");

    const float bar_width = px(6);
    graph_.receive();
    follow_view(inspection);
    if (shows_newest) graph_middle_ = inspection.snapshot->range.end;
    graph_.ask({inspection.snapshot, graph_middle_, FrameBars::capacity(rect, bar_width)});
    if (!graph_.answer()) return canvas.fill(rect, colors::well);
    const FrameBars bars(*graph_.answer(), rect, bar_width);
    const Scope& scope = inspection.scope;
    const bool shows_frame = scope.frame != 0 && scope.range && scope.range->overlaps(inspection.view);
    bars.draw(canvas, shows_frame ? scope.range : inspection.view);

    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton("graph", rect.max() - rect.min());
    if (!ImGui::IsItemHovered() || bars.frames().empty()) return;
    const ImGuiIO& io = ImGui::GetIO();
    if (const float notches = io.MouseWheel + io.MouseWheelH; notches != 0) {
        const auto count = static_cast<float>(bars.frames().size());
        const float index = std::clamp(count / 2 - notches * count / 8, 0.0F, count - 1);
        graph_middle_ = bars.frames()[static_cast<std::size_t>(index)].frame.start;
    }
    const FrameCost* cost = bars.frame_at(io.MousePos.x);
    if (!cost) return;
    if (ImGui::IsItemActive()) inspection.show_frame(*cost);
    if (!ImGui::BeginTooltip()) return;
    put_frame(*inspection.snapshot, landmarks, cost->frame);
    put_text("CPU " + format_time(cost->cpu), colors::cpu);
    if (cost->gpu) put_text("GPU " + format_time(*cost->gpu), colors::gpu);
    picture.put(inspection.snapshot, {cost->frame.start, cost->frame.end});
    ImGui::EndTooltip();
}

}  // namespace visor

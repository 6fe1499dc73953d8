#include "overlay/views/frame_browser.hpp"

#include <cmath>

#include "overlay/views/track_layout.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

void make_clickable(const char* id, const Rect& rect) {
    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton(id, rect.max() - rect.min());
}

// A hitch is easier to hit than the one pixel that it may be wide.
const Frame* slowest_in(const std::vector<FrameColumn>& columns, TimeRange range) {
    const Frame* slowest = nullptr;
    for (const FrameColumn& column : columns) {
        if (!column.range.overlaps(range)) continue;
        if (!slowest || column.slowest.length() > slowest->length()) slowest = &column.slowest;
    }
    return slowest;
}

void put_frame(const Frame& frame) {
    put_text("Frame " + format_count(frame.number) + ", " + format_time(frame.length()));
    put_text("at " + format_moment(frame.start, millisecond), colors::dim_text);
}

}  // namespace

FrameBrowser::FrameBrowser(QueryThread& thread)
    : overview_(thread, load_overview, Overtaken::cancelled), graph_(thread, load_graph) {}

FrameBrowser::Overview FrameBrowser::load_overview(const OverviewQuestion& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    Overview overview{
        frame_columns(snapshot, leading_frame_set(snapshot), snapshot.range, question.resolution, context.stop),
        merge_gaps(gaps_in(snapshot, snapshot.range), question.resolution)};
    std::vector<Frame> slowest(overview.columns.size());
    std::ranges::transform(overview.columns, slowest.begin(), &FrameColumn::slowest);
    overview.ceiling = ceiling_for(slowest, snapshot.info.frame_budget);
    return overview;
}

FrameGraph FrameBrowser::load_graph(const GraphQuestion& question, const QueryContext& /*context*/) {
    const Snapshot& snapshot = *question.snapshot;
    return load_frame_graph(snapshot,
                            frames_around(snapshot, leading_frame_set(snapshot), question.middle, question.frames));
}

void FrameBrowser::show_overview(Rect rect, Inspection& inspection) {
    const Canvas canvas(*ImGui::GetWindowDrawList());
    canvas.small().text(rect.cut_left(gutter_width(rect.width())).inset(px(4), 0), colors::dim_text, "History");
    const TimeAxis axis(inspection.snapshot->range, rect);
    overview_.receive();
    overview_.ask({inspection.snapshot, axis.resolution()});
    canvas.fill(rect, colors::well);
    const Overview* overview = overview_.answer();
    if (!overview) return;

    {
        const Clip clip(canvas, rect);
        RectBatch batch(canvas);
        const Time budget = inspection.snapshot->info.frame_budget;
        for (const FrameColumn& column : overview->columns) {
            const Time length = column.slowest.length();
            const float share = static_cast<float>(length) / (1.5F * static_cast<float>(overview->ceiling));
            Rect bar = axis.place(column.range, rect);
            bar.top = bar.bottom - std::ceil(std::min(share, 1.0F) * rect.height());
            batch.fill(bar, is_over_budget(length, budget) ? colors::over_budget : colors::frame);
        }
        for (const Gap& gap : overview->gaps) {
            batch.fill(axis.place({gap.start, gap.end}, rect).inset(-1, 0).cut_top(px(4)), colors::problem);
        }
        batch.fill(axis.place(inspection.view, rect), with_alpha(colors::accent, 50));
    }
    canvas.outline(axis.place(inspection.view, rect).inset(-1, -1), colors::accent, 1);

    make_clickable("overview", rect);
    const float x = ImGui::GetIO().MousePos.x;
    if (ImGui::IsItemActivated()) dragged_ = false;
    if (ImGui::IsItemActive() && ImGui::IsMousePosValid() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4))) {
        dragged_ = true;
        return inspection.look_at(shifted(inspection.view, axis.time(x) - inspection.middle()));
    }
    if (!ImGui::IsItemHovered()) return;
    const bool clicked = ImGui::IsItemDeactivated() && !dragged_;
    const Frame* frame = slowest_in(overview->columns, {axis.time(x - px(3)), axis.time(x + px(3))});
    if (clicked && frame) inspection.jump = {FrameJump::To::at, frame->start};
    if (clicked && !frame) inspection.look_at(shifted(inspection.view, axis.time(x) - inspection.middle()));
    if (frame && ImGui::BeginTooltip()) {
        put_frame(*frame);
        ImGui::EndTooltip();
    }
}

// The graph moves only once the view has left it, so that a frame stays under the mouse that clicked it.
void FrameBrowser::follow_view(const Inspection& inspection) {
    if (std::exchange(followed_view_, inspection.view) == inspection.view) return;
    const FrameGraph* graph = graph_.answer();
    if (graph && !graph->frames.empty()) {
        const TimeRange covered{graph->frames.front().frame.start, graph->frames.back().frame.end};
        if (covered.overlaps(inspection.view)) return;
    }
    graph_middle_ = inspection.middle();
}

void FrameBrowser::show_graph(Rect rect, Inspection& inspection) {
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
    graph_.ask({inspection.snapshot, graph_middle_, FrameBars::capacity(rect, bar_width)});
    if (!graph_.answer()) return canvas.fill(rect, colors::well);
    const FrameBars bars(*graph_.answer(), rect, bar_width);
    const Scope& scope = inspection.scope;
    const bool shows_frame = scope.frame != 0 && scope.range && scope.range->overlaps(inspection.view);
    bars.draw(canvas, shows_frame ? scope.range : inspection.view);

    make_clickable("graph", rect);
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
    put_frame(cost->frame);
    put_text("CPU " + format_time(cost->cpu), colors::cpu);
    if (cost->gpu) put_text("GPU " + format_time(*cost->gpu), colors::gpu);
    ImGui::EndTooltip();
}

}  // namespace visor

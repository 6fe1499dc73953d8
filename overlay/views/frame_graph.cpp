#include "overlay/views/frame_graph.hpp"

#include <cmath>

#include "worker/queries/frame_search.hpp"
#include "worker/wording/format.hpp"

namespace visor {

Time ceiling_for(std::span<const Frame> frames, Time budget) {
    // In doublings, and by the median, so that the scale is steady and a hitch does not flatten the rest.
    const Time median = frame_statistics(frames).p50;
    Time ceiling = 2 * std::clamp<Time>(budget, 1, max_time / 2);
    while (ceiling < median + median / 2) {
        ceiling *= 2;
    }
    return ceiling;
}

FrameGraph load_frame_graph(const Snapshot& snapshot, std::span<const Frame> frames, std::span<const FrameCost> known) {
    const Time budget = snapshot.info.frame_budget;
    FrameGraph graph{frame_costs(snapshot, frames.subspan(known.size())), budget, ceiling_for(frames, budget)};
    graph.frames.insert(graph.frames.begin(), known.begin(), known.end());
    for (FrameCost& cost : graph.frames) {
        graph.evicted.push_back(!snapshot.knows({cost.frame.start, cost.frame.end}));
        if (graph.evicted.back()) cost.gpu.reset();
    }
    return graph;
}

FrameBars::FrameBars(const FrameGraph& graph, const Rect& rect, float bar_width)
    : graph_(graph),
      rect_(rect),
      bar_width_(bar_width),
      frames_(std::span(graph.frames).last(std::min(graph.frames.size(), capacity(rect, bar_width)))) {}

std::size_t FrameBars::capacity(const Rect& rect, float bar_width) {
    return static_cast<std::size_t>(std::max(0.0F, rect.width() / bar_width));
}

Rect FrameBars::column(std::size_t index) const {
    const float left = rect_.right - static_cast<float>(frames_.size() - index) * bar_width_;
    return rect_.between(left, left + bar_width_);
}

const FrameCost* FrameBars::frame_at(float x) const {
    const float index = std::floor((x - column(0).left) / bar_width_);
    if (index < 0 || index >= static_cast<float>(frames_.size())) return nullptr;
    return &frames_[static_cast<std::size_t>(index)];
}

float FrameBars::y(Time length) const {
    const float share = std::min(1.0F, static_cast<float>(length) / static_cast<float>(graph_.ceiling));
    return rect_.bottom - static_cast<float>(static_cast<int>(share * (rect_.height() - 1)) + 1);
}

void FrameBars::draw_bars(const Canvas& canvas) const {
    const float gap = bar_width_ >= 4 ? 1 : 0;
    const float budget_y = y(graph_.budget);
    const float line = px(2);
    RectBatch batch(canvas);
    for (std::size_t index = 0; index < frames_.size(); ++index) {
        const FrameCost& cost = frames_[index];
        const Rect bar = column(index);
        const float right = bar.right - gap;
        const float top = y(cost.frame.length());
        const float cpu_y = y(cost.cpu);
        if (top < cpu_y) batch.fill({bar.left, top, right, cpu_y}, colors::frame);
        batch.fill({bar.left, cpu_y, right, bar.bottom}, colors::cpu_bar);
        if (is_over_budget(cost.frame.length(), graph_.budget)) {
            batch.fill({bar.left, std::min(top, budget_y - 1), right, budget_y}, colors::over_budget_waiting);
            if (cpu_y < budget_y) batch.fill({bar.left, cpu_y, right, budget_y}, colors::over_budget);
            batch.fill({bar.left, std::min(top, budget_y - 1), right, std::min(top + line, budget_y)},
                       colors::over_budget);
        }
        if (graph_.evicted[graph_.frames.size() - frames_.size() + index]) {
            batch.fill({bar.left, top, right, bar.bottom}, with_alpha(colors::panel, 150));
        }
        // Frames between these two have been thinned away.
        if (index > 0 && cost.frame.number > frames_[index - 1].frame.number + 1) {
            batch.fill(bar.between(bar.left - 1, bar.left), colors::rule);
        }
        if (cost.gpu) {
            const float gpu_y = std::min(y(*cost.gpu), bar.bottom - line);
            batch.fill({bar.left, gpu_y, bar.right, gpu_y + line}, colors::gpu);
        }
    }
    batch.fill({rect_.left, budget_y, rect_.right, budget_y + 1}, with_alpha(colors::text, 130));
}

void FrameBars::draw_labels(const Canvas& canvas) const {
    const auto tag = [&](float left, float top, ImU32 color, const std::string& text) {
        const Rect rect = Rect::at({left, top}, {canvas.width_of(text) + px(6), px(14)});
        canvas.fill(rect, with_alpha(colors::panel, 240));
        canvas.text(rect.between(rect.left + px(3), rect.right), color, text);
    };
    tag(rect_.left, std::max(rect_.top, y(graph_.budget) - px(14)), colors::dim_text, format_time(graph_.budget));

    const auto slowest = std::ranges::max_element(frames_, {}, [](const FrameCost& at) { return at.frame.length(); });
    if (slowest == frames_.end() || !is_over_budget(slowest->frame.length(), graph_.budget)) return;
    const std::string text = format_time(slowest->frame.length());
    const Rect bar = column(static_cast<std::size_t>(slowest - frames_.begin()));
    const float width = canvas.width_of(text) + px(7);
    tag(bar.right + width < rect_.right ? bar.right + 1 : bar.left - width, rect_.top, colors::text, text);
}

void FrameBars::draw(const Canvas& canvas, std::optional<TimeRange> marked) const {
    canvas.fill(rect_, colors::well);
    if (frames_.empty()) {
        canvas.small().text_centred(rect_, colors::dim_text, "No frames: call VISOR_FRAME() in each");
        return;
    }
    draw_bars(canvas);
    draw_labels(canvas.small());
    if (!marked) return;
    const auto first = std::ranges::partition_point(frames_, [&](auto& at) { return at.frame.end <= marked->start; });
    const auto end = std::ranges::partition_point(frames_, [&](auto& at) { return at.frame.start < marked->end; });
    if (first >= end) return;
    const Rect mark = rect_.between(column(static_cast<std::size_t>(first - frames_.begin())).left - 1,
                                    column(static_cast<std::size_t>(end - frames_.begin())).left + 1);
    canvas.fill(mark, with_alpha(colors::text, 36));
    canvas.outline(mark, with_alpha(colors::text, 200), 1);
}

}  // namespace visor

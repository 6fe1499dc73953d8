#include "overlay/views/time_axis.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr Time shortest_view = 200;

Time round_down(Time time, Time step) {
    return time - (time % step + step) % step;
}

// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
Time round_step(Time least) {
    for (Time power = 1;; power *= 10) {
        for (const Time step : {power, 2 * power, 5 * power}) {
            if (step >= least) return step;
        }
    }
}

std::string tick_label(Time offset, Time step, bool relative) {
    if (offset == 0) return "0";
    Time unit = 1;
    std::size_t power = 0;
    for (; power < 3 && (unit * 100 <= step || unit * 1000 <= std::abs(offset)); unit *= 1000) {
        ++power;
    }
    constexpr const char* names[] = {"ns", "µs", "ms", "s"};
    return fmt::format("{}{:.9g} {}", relative && offset > 0 ? "+" : "",
                       static_cast<double>(offset) / static_cast<double>(unit), names[power]);
}

}  // namespace

Time resolution_for(Time length, float points) {
    const auto cells = static_cast<Time>(std::max(points / 3, 1.0F));
    return static_cast<Time>(std::bit_ceil(static_cast<std::uint64_t>(std::max<Time>(length / cells, 1))));
}

Time TimeAxis::resolution() const {
    return resolution_for(range_.length(), width_ / display_scale());
}

TimeRange TimeAxis::padded_range() const {
    const Time tile = std::min(resolution(), max_time / 1024) * 64;
    return {round_down(range_.start, tile) - tile, round_down(range_.end, tile) + 2 * tile};
}

TimeRange zoomed(TimeRange view, double factor, Time pivot) {
    const auto length = static_cast<double>(view.length());
    factor = std::clamp(factor, shortest_view / length, static_cast<double>(max_time) / length);
    return {pivot - std::llround(static_cast<double>(pivot - view.start) * factor),
            pivot + std::llround(static_cast<double>(view.end - pivot) * factor)};
}

TimeRange shifted(TimeRange view, Time by) {
    return {view.start + by, view.end + by};
}

TimeRange framed(TimeRange subject) {
    const Time margin = std::max(subject.length() / 25, (shortest_view - subject.length()) / 2);
    return {subject.start - margin, subject.end + margin};
}

TimeRange frame_view(const FrameCost& cost, Time previous) {
    const Time frame = std::max(cost.frame.length(), shortest_view);
    const Time needed = std::clamp(cost.gpu_end - cost.frame.start, frame, frame + 3 * std::min(frame, one_second));
    const Time length = needed <= previous && previous / 2 <= needed ? previous : needed + needed / 5;
    return {cost.frame.start, cost.frame.start + length};
}

TimeRange confined(TimeRange view, TimeRange history) {
    const Time longest = std::max(history.length() + history.length() / 4, 100 * millisecond);
    const Time length = std::clamp(view.length(), shortest_view, longest);
    const Time middle = std::clamp(view.start + view.length() / 2, history.start, history.end);
    return {middle - length / 2, middle - length / 2 + length};
}

Time draw_ruler(const Canvas& canvas, const TimeAxis& axis, const Rect& ruler, float grid_bottom, Time anchor) {
    const TimeRange view = axis.range();
    const Time step = round_step(axis.length_of(px(72)));
    Time origin = anchor;
    if (step >= 100 * millisecond) {
        origin = 0;
    } else if (std::abs(view.start - anchor) > 200 * step) {
        Time grain = 1000;
        while (grain < 100 * step) {
            grain *= 10;
        }
        origin = round_down(std::max<Time>(view.start, 0), grain);
    }
    for (Time offset = round_down(view.start - origin, step); origin + offset <= view.end; offset += step) {
        const float x = axis.x(origin + offset);
        if (x < ruler.left) continue;
        if (x < ruler.right) canvas.fill(ruler.between(x, x + 1), colors::rule);
        canvas.fill({x, ruler.bottom, x + 1, grid_bottom}, with_alpha(colors::rule, 14));
        const std::string label = tick_label(offset, step, origin != 0);
        if (x + px(4) + canvas.width_of(label) > ruler.right) continue;
        canvas.text(ruler.between(x + px(4), ruler.right), colors::dim_text, label);
    }
    return origin;
}

}  // namespace visor

#include "overlay/analysis/widgets.hpp"

#include <numeric>

#include <fmt/format.h>

#include "overlay/views/gpu_track.hpp"
#include "worker/queries/frame_search.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

class LogAxis {
public:
    LogAxis(const TimeHistogram& histogram, const Rect& rect) : edges_(histogram.edges), rect_(rect) {}

    bool holds(Time time) const { return edges_.front() <= time && time < edges_.back(); }
    float x(Time time) const {
        const double reach = log_of(edges_.back()) - log_of(edges_.front());
        const double share = reach > 0 ? (log_of(time) - log_of(edges_.front())) / reach : 0;
        return std::floor(rect_.left + rect_.width() * static_cast<float>(std::clamp(share, 0.0, 1.0)));
    }
    std::size_t bin_at(float at) const {
        const auto is_left = [&](Time edge) { return x(edge) <= at; };
        return std::partition_point(edges_.begin() + 1, edges_.end() - 1, is_left) - (edges_.begin() + 1);
    }

private:
    static double log_of(Time time) { return std::log(std::max(0.5, static_cast<double>(time))); }

    std::span<const Time> edges_;
    Rect rect_;
};

// Labels along a line, which leaves out those that would touch an earlier one.
class LabelLine {
public:
    LabelLine(const Canvas& canvas, const Rect& line) : canvas_(canvas), line_(line) {}

    bool put(float x, ImU32 color, std::string_view text) {
        const float width = canvas_.width_of(text);
        const float left = std::floor(std::max(line_.left, std::min(x - width / 2, line_.right - width)));
        const auto touches = [&](const Rect& other) {
            return left < other.right + px(8) && other.left < left + width + px(8);
        };
        if (std::ranges::any_of(taken_, touches)) return false;
        canvas_.text(taken_.emplace_back(line_.between(left, left + width)), color, text);
        return true;
    }

private:
    Canvas canvas_;
    Rect line_;
    std::vector<Rect> taken_;
};

// The roundest times get their labels first.
void draw_log_ruler(const Canvas& canvas, const LogAxis& axis, const Rect& plot, const Rect& line, TimeRange range) {
    LabelLine labels(canvas.small(), line);
    const auto tick = [&](Time time) {
        if (!axis.holds(time) || !labels.put(axis.x(time), colors::dim_text, format_time(time))) return;
        canvas.fill(plot.between(axis.x(time), axis.x(time) + 1), colors::rule);
    };
    Time decade = 1;
    for (const Time digit : {1, 2, 5}) {
        for (decade = 1; decade <= range.end / 10; decade *= 10) {
            tick(digit * decade);
        }
        tick(digit * decade);
    }
    if (range.end / 10 > range.start) return;
    Time step = decade;
    while (step > 1 && step > decade / 100 && range.length() / step < 3) {
        step /= 10;
    }
    for (const Time stride : {5 * step, step}) {
        for (Time time = range.start / stride * stride; time <= range.end; time += stride) {
            tick(time);
        }
    }
}

void put_bins_tooltip(const TimeHistogram& histogram, const HistogramChart::Style& style, std::size_t first,
                      std::size_t last) {
    const auto sum = [](std::span<const std::uint64_t> counts) {
        return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    };
    const std::span<const std::uint64_t> all(histogram.all);
    const std::uint64_t count = sum(all.subspan(first, last + 1 - first));
    const std::uint64_t chosen = sum(std::span(histogram.chosen).subspan(first, last + 1 - first));
    if (!ImGui::BeginTooltip()) return;
    put_text(format_time(histogram.bin(first).start) + " to " + format_time(histogram.bin(last).end));
    put_text(format_count(count, style.noun) + ", " +
             format_share(static_cast<double>(count), static_cast<double>(sum(all))));
    if (chosen != count && chosen > 0) put_text(format_count(chosen) + " of them chosen");
    put_text(format_count(sum(all.first(first))) + " shorter, " + format_count(sum(all.subspan(last + 1))) + " longer",
             colors::dim_text);
    put_text(fmt::format("{}\nDrag: narrow to a band. Right click: undo that.", style.click_hint), colors::dim_text);
    ImGui::EndTooltip();
}

void draw_bins(const Canvas& canvas, const LogAxis& axis, const Rect& plot, const TimeHistogram& histogram,
               const HistogramChart::Style& style, bool log_counts) {
    const auto scaled = [&](std::uint64_t count) {
        return log_counts ? std::log1p(static_cast<float>(count)) : static_cast<float>(count);
    };
    const float highest = scaled(std::ranges::max(histogram.all));
    for (std::size_t bin = 0; bin < histogram.all.size(); ++bin) {
        const float left = axis.x(histogram.edges[bin]);
        const float width = axis.x(histogram.edges[bin + 1]) - left;
        const Rect column = plot.between(left, left + std::max(1.0F, width - (width >= 4 ? 1.0F : 0.0F)));
        const auto draw = [&](std::uint64_t count, ImU32 color) {
            // A lone outlier is what the user is looking for.
            const float height = std::max(px(3), std::floor(plot.height() * scaled(count) / highest));
            if (count > 0) canvas.fill(Rect(column).cut_bottom(height), ImGui::GetColorU32(color));
        };
        const bool is_late = style.budget && is_over_budget(histogram.edges[bin], *style.budget);
        if (histogram.chosen[bin] != histogram.all[bin]) draw(histogram.all[bin], colors::frame);
        draw(histogram.chosen[bin], is_late ? colors::over_budget : style.color);
    }
}

}  // namespace

ZoneScope zone_scope(const Snapshot& snapshot, const Scope& scope, bool is_gpu) {
    return {scope.range.value_or(snapshot.range), is_gpu, is_gpu && scope.frame != 0};
}

std::string stream_name(const Snapshot& snapshot, bool is_gpu, std::uint32_t stream) {
    return is_gpu ? gpu_context_name(snapshot, GpuContextId{stream}) : track_name(snapshot.track(TrackId{stream}));
}

std::string format_share(double part, double whole) {
    const double percent = whole > 0 ? 100 * part / whole : 0;
    return percent > 0 && percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

std::string format_percentile(const TimeSpread& spread, Time percentile) {
    return (spread.estimated ? "~" : "") + format_time(percentile);
}

bool is_plain_key_pressed(ImGuiKey key, bool repeats) {
    const ImGuiIO& io = ImGui::GetIO();
    return keys_are_free() && !io.KeyCtrl && !io.KeyAlt && ImGui::IsKeyPressed(key, repeats);
}

int put_choice(int chosen, std::initializer_list<const char*> labels) {
    int clicked = chosen;
    int index = 0;
    for (const char* label : labels) {
        if (index > 0) ImGui::SameLine(0, px(1));
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetStyleColorVec4(index == chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        if (ImGui::Button(label)) clicked = index;
        ImGui::PopStyleColor();
        ++index;
    }
    return clicked;
}

void put_list_choice(std::string_view chosen, const std::function<void()>& put_entries) {
    const Rect box = Rect::at(ImGui::GetCursorScreenPos(), {px(180), ImGui::GetFrameHeight()});
    ImGui::SetNextItemWidth(box.width());
    if (ImGui::BeginCombo("##choice", "", ImGuiComboFlags_HeightLarge)) {
        if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
        put_entries();
        ImGui::EndCombo();
    }
    Canvas(*ImGui::GetWindowDrawList()).text(box.between(box.left + px(8), box.right - px(24)), colors::text, chosen);
}

void put_band_button(std::optional<TimeRange>& band) {
    if (!band) return;
    const std::string label = format_time(band->start) + " to " + format_time(band->end) + " ×###band";
    same_line_if_room(px(160), px(12));
    if (ImGui::Button(label.c_str())) band.reset();
}

void put_in(const char* id, const Rect& rect, const std::function<void()>& show) {
    ImGui::SetCursorScreenPos(rect.min());
    const ImVec2 size{std::max(1.0F, rect.width()), std::max(1.0F, rect.height())};
    if (ImGui::BeginChild(id, size, 0, ImGuiWindowFlags_NoScrollbar)) show();
    ImGui::EndChild();
}

std::optional<std::size_t> HistogramChart::show(Rect rect, const TimeHistogram& histogram, const Style& style,
                                                std::optional<TimeRange>& band) {
    if (histogram.all.empty() || rect.width() < px(100) || rect.height() < px(44)) return std::nullopt;
    const Canvas canvas(*ImGui::GetWindowDrawList());
    const Rect ruler = rect.cut_bottom(px(17));
    Rect heading = rect.cut_top(px(17));
    const LogAxis axis(histogram, rect.inset(px(4), 0));

    const Rect toggle = heading.cut_right(px(84));
    ImGui::SetCursorScreenPos(toggle.min());
    if (ImGui::InvisibleButton("scale", toggle.max() - toggle.min())) log_counts_ = !log_counts_;
    canvas.small().text_centred(toggle, ImGui::IsItemHovered() ? colors::text : colors::accent,
                                log_counts_ ? "Log counts" : "Linear counts");

    canvas.fill(rect, colors::well);
    draw_log_ruler(canvas, axis, rect, ruler, {histogram.edges.front(), histogram.edges.back()});
    draw_bins(canvas, axis, rect, histogram, style, log_counts_);
    LabelLine labels(canvas.small(), heading);
    for (const Mark& mark : style.marks) {
        const float x = axis.x(mark.time);
        if (axis.holds(mark.time) && labels.put(x, mark.color, mark.label))
            canvas.fill(rect.between(x, x + 1), mark.color);
    }
    const auto shade = [&](TimeRange range) {
        canvas.fill(rect.between(axis.x(range.start), axis.x(range.end + 1)), with_alpha(colors::accent, 40));
    };
    if (band) shade(*band);

    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton("histogram", rect.max() - rect.min());
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) band.reset();
    const bool is_released = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    const bool is_held = ImGui::IsItemActive() || is_released;
    if (!is_held && !ImGui::IsItemHovered()) return std::nullopt;
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_drag = is_held && std::abs(io.MousePos.x - io.MouseClickedPos[0].x) > px(4);
    const std::size_t pointed = axis.bin_at(io.MousePos.x);
    const std::size_t anchor = is_drag ? axis.bin_at(io.MouseClickedPos[0].x) : pointed;
    const auto [first, last] = std::minmax(anchor, pointed);
    const TimeRange range{histogram.bin(first).start, histogram.bin(last).end};
    shade(range);
    put_bins_tooltip(histogram, style, first, last);
    if (is_released && is_drag) band = range;
    return is_released && !is_drag && histogram.all[pointed] > 0 ? std::optional(pointed) : std::nullopt;
}

}  // namespace visor

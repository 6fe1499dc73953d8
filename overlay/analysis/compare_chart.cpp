#include "overlay/analysis/compare_chart.hpp"

#include <cmath>

#include "overlay/analysis/compare_sides.hpp"
#include "overlay/analysis/widgets.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

using compare::Distributions;

// Of a chart whose bins are all as wide.
struct BinAxis {
    Rect plot;
    TimeRange range;

    float x_at(double along) const { return std::floor(plot.left + plot.width() * static_cast<float>(along)); }
    float x_of_time(double time) const {
        return x_at((time - static_cast<double>(range.start)) / static_cast<double>(range.length()));
    }
    Rect column(std::size_t bin) const {
        const double left = static_cast<double>(bin) / Distributions::bins;
        return plot.between(x_at(left), x_at(left + 1.0 / Distributions::bins));
    }
    Time edge(std::size_t bin) const {
        const double along = static_cast<double>(bin) / Distributions::bins;
        return range.start + std::llround(along * static_cast<double>(range.length()));
    }
};

// See-through, under a solid top, so that neither side hides the other.
void draw_shares(const Canvas& canvas, const BinAxis& axis, std::span<const double> shares, double highest,
                 ImU32 color) {
    for (std::size_t bin = 0; bin < shares.size(); ++bin) {
        if (shares[bin] == 0) continue;
        const float height = std::floor(0.95F * axis.plot.height() * static_cast<float>(shares[bin] / highest));
        Rect bar = axis.column(bin).cut_bottom(std::max(px(2), height));
        canvas.fill(bar.cut_top(px(2)), ImGui::GetColorU32(color));
        canvas.fill(bar, ImGui::GetColorU32(with_alpha(color, 110)));
    }
}

// The lesser figure's label is to the left of its line and the other's to the right, so that they never collide.
void draw_figures(const Canvas& canvas, const BinAxis& axis, const Rect& line, const compare::Row& row) {
    const auto label = [](const char* side, bool is_there, double value) {
        return is_there ? side + format_time(compare::rounded_time(value)) : "";
    };
    struct Figure {
        std::string text;
        ImU32 color;
        float x;
    };
    Figure lesser{label("A ", row.in_a, row.change.a), side_a_color, axis.x_of_time(row.change.a)};
    Figure greater{label("B ", row.in_b, row.change.b), side_b_color, axis.x_of_time(row.change.b)};
    if (greater.x < lesser.x) std::swap(lesser, greater);
    for (const Figure* figure : {&lesser, &greater}) {
        if (figure->text.empty() || figure->x < line.left || figure->x >= line.right) continue;
        canvas.fill(axis.plot.between(figure->x, figure->x + 1), figure->color);
    }
    const float first = canvas.width_of(lesser.text) + px(8);
    const float second = canvas.width_of(greater.text) + px(2);
    const float left = std::max(line.left, std::min(lesser.x - first + px(4), line.right - first - second));
    canvas.text(line.between(left, line.right), lesser.color, lesser.text);
    const float right = std::max(left + first, std::min(greater.x + px(4), line.right - second));
    canvas.text(line.between(right, line.right), greater.color, greater.text);
}

void put_shares_tooltip(const Canvas& canvas, const BinAxis& axis, const Distributions& distributions) {
    const ImVec2 mouse = ImGui::GetIO().MousePos;
    if (!ImGui::IsWindowHovered() || !axis.plot.contains(mouse)) return;
    const float along = (mouse.x - axis.plot.left) / axis.plot.width();
    const auto bin = std::min(static_cast<std::size_t>(along * Distributions::bins), Distributions::bins - 1);
    canvas.fill(axis.column(bin), colors::rule);
    if (!ImGui::BeginTooltip()) return;
    const bool is_open = distributions.is_clipped && bin + 1 == Distributions::bins;
    put_text(format_time(axis.edge(bin)) + (is_open ? " or more" : " to " + format_time(axis.edge(bin + 1))));
    if (!distributions.a.empty()) put_text(format_share(distributions.a[bin], 1) + " of A's frames", side_a_color);
    if (!distributions.b.empty()) put_text(format_share(distributions.b[bin], 1) + " of B's frames", side_b_color);
    ImGui::EndTooltip();
}

}  // namespace

void draw_distributions(Rect rect, const Distributions& distributions, const compare::Row& row) {
    if (distributions.range.length() <= 0 || rect.width() < px(160) || rect.height() < px(54)) return;
    const Canvas canvas = Canvas(*ImGui::GetWindowDrawList()).small();
    const Rect heading = rect.cut_top(px(17));
    Rect ruler = rect.cut_bottom(px(17));
    const BinAxis axis{rect, distributions.range};

    double highest = 0;
    for (const std::vector<double>* shares : {&distributions.a, &distributions.b}) {
        if (!shares->empty()) highest = std::max(highest, std::ranges::max(*shares));
    }
    canvas.fill(rect, colors::well);
    draw_shares(canvas, axis, distributions.a, highest, side_a_color);
    draw_shares(canvas, axis, distributions.b, highest, side_b_color);
    draw_figures(canvas, axis, heading, row);

    if (ruler.width() >= px(300)) {
        canvas.text_centred(ruler, colors::dim_text, format_time(axis.edge(Distributions::bins / 2)));
    }
    canvas.text_left(ruler, colors::dim_text, format_time(axis.range.start));
    canvas.text_right(ruler, colors::dim_text,
                      format_time(axis.range.end) + (distributions.is_clipped ? " or more" : ""));
    put_shares_tooltip(canvas, axis, distributions);
}

}  // namespace visor

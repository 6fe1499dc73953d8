#include "overlay/views/hud.hpp"

#include <cmath>

#include <fmt/format.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

float line_height() {
    return px(17);
}

struct ZoneList {
    std::string_view title;
    ImU32 color = 0;
    std::span<const CostlyZone> zones;
    std::string_view when_empty;

    float height() const { return line_height() * static_cast<float>(zones.size() + 1) + px(4); }
};

void draw_zone_list(const Canvas& canvas, Rect rect, const ZoneList& list, const RecentPerformance& recent) {
    Rect title = rect.cut_top(line_height());
    canvas.text_left(title, list.color, list.title, px(8));
    if (list.zones.empty()) return canvas.text_right(title, colors::dim_text, list.when_empty);
    canvas.text_right(title, colors::dim_text, recent.frames > 0 ? "self time per frame" : "self time per second");

    // Zones on several threads can add up to more than the frame.
    const auto full = static_cast<float>(std::max({recent.frame, list.zones.front().self, Time{1}}));
    for (const CostlyZone& zone : list.zones) {
        Rect line = rect.cut_top(line_height());
        const float width = line.width() * static_cast<float>(zone.self) / full;
        canvas.fill(line.between(line.left, line.left + width).inset(0, 1), with_alpha(zone.color, 56));
        canvas.fill(line.cut_left(px(3)).inset(0, 1), zone.color);
        line.cut_left(px(5));
        const ImU32 color = zone.is_over_budget ? colors::over_budget_text : colors::text;
        canvas.text_right(line, color, format_time(zone.self), px(8));
        canvas.text(line, color, zone.name);
    }
}

// A long line wraps, since its end says where the time went.
float hitch_height(const Canvas& canvas, const std::optional<ShownHitch>& hitch, float width) {
    return line_height() + (hitch ? canvas.size_of_paragraph(hitch->line, width).y + px(4) : 0);
}

void draw_hitch(const Canvas& canvas, Rect rect, const std::optional<ShownHitch>& hitch) {
    const bool is_fresh = hitch && hitch->is_fresh();
    if (is_fresh) canvas.fill(rect.inset(-px(4), 0), with_alpha(colors::over_budget, 48));
    Rect title = rect.cut_top(line_height());
    canvas.text_left(title, hitch ? colors::over_budget_text : colors::dim_text, hitch ? "Hitch" : "Hitches", px(8));
    canvas.text_right(title, colors::dim_text, hitch ? describe_age_and_count(*hitch) : "none so far");
    if (hitch) canvas.paragraph(rect, colors::text, hitch->line);
}

void draw_overruns(const Canvas& canvas, Rect rect, std::span<const BudgetState> listed, std::size_t count) {
    Rect title = rect.cut_top(line_height());
    const std::string more = count > listed.size() ? " (" + format_count(count) + ")" : "";
    canvas.text_left(title, colors::over_budget_text, "Over budget" + more, px(8));
    canvas.text_right(title, colors::dim_text, "worst frame of the last second");
    for (const BudgetState& state : listed) {
        Rect line = rect.cut_top(line_height());
        canvas.text_right(line, colors::over_budget_text, describe_overrun(state), px(8));
        canvas.text(line, colors::text, state.name);
    }
}

std::string percent(double share) {
    const long tenths = std::lrint(1000 * std::max(share, 0.0));
    return fmt::format("{}.{}%", tenths / 10, tenths % 10);
}

void draw_own_cost(const Canvas& canvas, Rect& rect, const LiveStatus& status) {
    const LiveNumbers& numbers = status.numbers();
    Rect line = rect.cut_top(line_height());
    canvas.text_left(line, colors::dim_text, "Visor", px(6));
    canvas.text_right(line, colors::dim_text,
                      fmt::format("draw {} · threads {} · zones ~{}", format_time(status.render_cost()),
                                  percent(status.overhead().background), percent(status.overhead().zones)));

    line = rect.cut_top(line_height());
    const Overhead& overhead = numbers.overhead.overhead;
    canvas.text_left(line, colors::dim_text, describe_retained(numbers.retained), px(6));
    canvas.text_right(line, colors::dim_text,
                      fmt::format("{} of {} MB", format_number(static_cast<double>(overhead.history_bytes) / (1 << 20)),
                                  overhead.budget_bytes >> 20));
    if (numbers.lost_events > 0) {
        canvas.text(rect.cut_top(line_height()), colors::problem, describe_lost(numbers.lost_events));
    }
}

}  // namespace

void show_hud(const Canvas& canvas, const Rect& screen, LiveStatus& status, const HotkeyNames& keys, OsTime now) {
    const float padding = px(10);
    const float bar_width = px(2);
    Rect rect = Rect::at(screen.min() + ImVec2(px(8) + padding, px(8) + px(6)), {headline_width(), 0});
    status.update(now, FrameBars::capacity(rect, bar_width), hud_interval);
    if (!status.ready()) return;

    const LiveNumbers& numbers = status.numbers();
    const bool is_cramped = screen.height() < px(700);
    const auto first = [](const std::vector<CostlyZone>& zones, std::size_t count) {
        return std::span(zones).first(std::min(count, zones.size()));
    };
    const ZoneList cpu{"CPU zones", colors::cpu, first(numbers.cpu_zones, is_cramped ? 3 : 5),
                       "add VISOR_ZONE(\"name\")"};
    const ZoneList gpu{"GPU zones", colors::gpu, first(numbers.gpu_zones, is_cramped ? 2 : 3),
                       "add VISOR_GPU_ZONE(...)"};
    const float graph_height = px(is_cramped ? 48 : 60);
    const float footer_height = px(4) + line_height() * (numbers.lost_events > 0 ? 5.0F : 4.0F);
    const Canvas small = canvas.small();
    const float hitch = hitch_height(small, numbers.hitch, rect.width());
    const auto overruns = std::span(numbers.overruns).first(std::min<std::size_t>(3, numbers.overruns.size()));
    const float overruns_height =
        overruns.empty() ? 0 : line_height() * static_cast<float>(overruns.size() + 1) + px(4);
    rect.bottom = rect.top + headline_height() + graph_height + 2 * px(5) + hitch + px(4) + cpu.height() +
                  gpu.height() + footer_height + overruns_height;
    canvas.panel(rect.inset(-padding, -px(6)), colors::panel);

    draw_headline(canvas, rect.cut_top(headline_height()), numbers);
    FrameBars(status.graph(), rect.cut_top(graph_height + 2 * px(5)).inset(0, px(5)), bar_width).draw(canvas);
    draw_hitch(small, rect.cut_top(hitch), numbers.hitch);
    rect.cut_top(px(4));
    draw_zone_list(small, rect.cut_top(cpu.height()), cpu, numbers.recent);
    draw_zone_list(small, rect.cut_top(gpu.height()), gpu, numbers.recent);
    // Below the lists, since it comes and goes.
    if (!overruns.empty()) draw_overruns(small, rect.cut_top(overruns_height), overruns, numbers.overruns.size());
    Rect rule = rect.cut_top(px(4));
    canvas.fill(rule.cut_top(1), colors::rule);
    draw_own_cost(small, rect, status);
    const std::array hints = hotkey_hints(keys, "timeline");
    for (std::size_t index = 0; index < hints.size(); ++index) {
        Rect cell = index < 2 ? Rect(rect).cut_top(line_height()) : Rect(rect).cut_bottom(line_height());
        cell = index % 2 == 0 ? cell.cut_left(cell.width() / 2) : cell.cut_right(std::floor(cell.width() / 2));
        draw_hints(small, cell, std::span(&hints[index], 1));
    }
}

}  // namespace visor

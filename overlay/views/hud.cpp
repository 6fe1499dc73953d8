#include "overlay/views/hud.hpp"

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
        canvas.text_right(line, colors::text, format_time(zone.self), px(8));
        canvas.text(line, colors::text, zone.name);
    }
}

std::string percent(double share) {
    return fmt::format("{:.1f}%", 100 * share);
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
    status.update(now, FrameBars::capacity(rect, bar_width));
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
    const float footer_height = px(4) + line_height() * (numbers.lost_events > 0 ? 4.0F : 3.0F);
    rect.bottom = rect.top + headline_height() + graph_height + 2 * px(5) + cpu.height() + gpu.height() + footer_height;
    canvas.panel(rect.inset(-padding, -px(6)), colors::panel);

    draw_headline(canvas, rect.cut_top(headline_height()), numbers);
    FrameBars(status.graph(), rect.cut_top(graph_height + 2 * px(5)).inset(0, px(5)), bar_width).draw(canvas);
    const Canvas small = canvas.small();
    draw_zone_list(small, rect.cut_top(cpu.height()), cpu, numbers.recent);
    draw_zone_list(small, rect.cut_top(gpu.height()), gpu, numbers.recent);
    Rect rule = rect.cut_top(px(4));
    canvas.fill(rule.cut_top(1), colors::rule);
    draw_own_cost(small, rect, status);
    draw_key_hints(small, rect, keys, "timeline");
}

}  // namespace visor

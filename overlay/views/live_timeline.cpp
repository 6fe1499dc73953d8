#include "overlay/views/live_timeline.hpp"

#include <cmath>

#include "overlay/views/track_drawing.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::uint64_t remembered_refreshes = 10;
constexpr std::size_t most_lanes = 12;
constexpr std::size_t most_minor_lanes = 2;
constexpr std::size_t fewest_leading_lanes = 2;
constexpr Time view_without_frames = 100 * millisecond;

// The complete frames of the last second. Refreshes are a little over a second apart, so it also has
// those since `seen_until`: otherwise a hitch could fall between two of them.
std::vector<FrameCost> candidates(const Snapshot& snapshot, Time seen_until) {
    const Time length = std::clamp(snapshot.range.end - seen_until, one_second, 3 * one_second);
    std::vector<FrameCost> frames = complete_frames(snapshot, leading_frame_set(snapshot), length);
    if (frames.empty()) return frames;
    const Time oldest = std::min(seen_until, frames.back().frame.end - one_second);
    std::erase_if(frames, [&](const FrameCost& cost) { return cost.frame.end <= oldest; });
    return frames;
}

void draw_alerts(const Canvas& canvas, Rect rect, const LiveNumbers& numbers) {
    const std::optional<ShownHitch>& hitch = numbers.hitch;
    if (hitch && hitch->is_fresh()) {
        const float width = std::min(rect.width(), canvas.width_of("Hitch" + hitch->line) + px(8));
        canvas.fill(rect.between(rect.left, rect.left + width).inset(-px(4), 0), with_alpha(colors::over_budget, 48));
    }
    canvas.text_left(rect, hitch ? colors::over_budget_text : colors::dim_text, hitch ? "Hitch" : "No hitches so far",
                     px(8));
    if (hitch) {
        canvas.text_left(rect, colors::text, hitch->line, px(12));
        canvas.text_left(rect, colors::dim_text, describe_age_and_count(*hitch), px(24));
    }
    if (numbers.overruns.empty()) return;
    std::string overruns = "Over budget";
    for (const BudgetState& state :
         std::span(numbers.overruns).first(std::min<std::size_t>(3, numbers.overruns.size()))) {
        overruns += " · " + state.name + " " + describe_overrun(state);
    }
    canvas.text_right(rect, colors::over_budget_text, overruns);
}

}  // namespace

LiveTimeline::LiveTimeline(QueryThread& thread) : held_(thread, load), layout_(remembered_refreshes, false) {}

LiveTimeline::Held LiveTimeline::load(const Question& question, const QueryContext& context) {
    const SnapshotPtr snapshot = context.source.latest();
    const std::vector<FrameCost> frames = candidates(*snapshot, question.seen_until);
    Held held{std::nullopt, question.pick, {snapshot->range.end - view_without_frames, snapshot->range.end}};
    if (!frames.empty()) {
        const auto length = [](const FrameCost& cost) { return cost.frame.length(); };
        const FrameCost cost = question.pick == FramePick::worst ? std::ranges::max(frames, {}, length) : frames.back();
        held.frame = cost;
        held.seen_until = frames.back().frame.end;
        held.view = frame_view(cost, question.length);
    }
    held.tracks = load_tracks(*snapshot, held.view, resolution_for(held.view.length(), question.points), context);
    return held;
}

std::optional<Frame> LiveTimeline::held_frame() const {
    const Held* held = held_.answer();
    return held && held->frame ? std::optional(held->frame->frame) : std::nullopt;
}

// Nobody can scroll while playing, so the minor rows give way first, then the deepest lanes, and then the last rows.
std::vector<PlacedRow> LiveTimeline::fit_rows(const Canvas& canvas, const Rect& area, std::size_t& left_out) const {
    const TrackData& tracks = held_.answer()->tracks;
    LaneLimit limit{most_lanes, most_lanes, most_minor_lanes};
    std::vector<PlacedRow> rows = layout_.place(canvas, tracks, area, limit);
    if (rows.empty() || rows.back().rect.bottom <= area.bottom) return rows;
    left_out = ration_minor_rows(rows, area.height(), limit);
    rows = layout_.place(canvas, tracks, area, limit);
    if (rows.empty()) return rows;
    for (float excess = rows.back().rect.bottom - area.bottom; excess > 0 && limit.leading > fewest_leading_lanes;) {
        // The leading rows keep twice the lanes of the others.
        const bool leading = limit.leading > 2 * limit.others;
        const auto shrinks = [&](const PlacedRow& placed) {
            const Row& row = *placed.row;
            return row.is_leading == leading && row.key.kind != RowKind::plot && placed.lanes >= limit.of(row);
        };
        excess -= static_cast<float>(std::ranges::count_if(rows, shrinks)) * lane_height();
        --(leading ? limit.leading : limit.others);
    }
    rows = layout_.place(canvas, tracks, area, limit);
    left_out += std::erase_if(rows, [&](const PlacedRow& row) { return row.rect.bottom > area.bottom; });
    return rows;
}

void LiveTimeline::draw_caption(const Canvas& canvas, Rect rect) const {
    const Held& held = *held_.answer();
    if (!held.frame) return canvas.text(rect, colors::dim_text, "The last " + format_time(held.view.length()));
    const FrameCost& cost = *held.frame;
    canvas.text_left(rect, colors::dim_text, held.pick == FramePick::worst ? "Worst of the last second" : "Latest",
                     px(8));
    canvas.text_left(rect, colors::text, "Frame " + format_count(cost.frame.number), px(8));
    canvas.text_left(rect, colors::text, format_time(cost.frame.length()), px(12));
    canvas.text_left(rect, colors::cpu, "CPU " + format_time(cost.cpu), px(12));
    if (cost.gpu) canvas.text_left(rect, colors::gpu, "GPU " + format_time(*cost.gpu));
}

void LiveTimeline::show(const Canvas& canvas, const Rect& screen, LiveStatus& status, FramePick pick,
                        const HotkeyNames& keys, OsTime now) {
    const ImVec2 padding{px(10), px(6)};
    Rect rect = screen.inset(px(8) + padding.x, px(8) + padding.y);
    // The lower part of a large screen stays free for the game.
    rect.bottom = std::min(rect.bottom, rect.top + std::max(px(460), std::floor(screen.height() * 0.64F)));
    Rect panel = rect;

    Rect headline = rect.cut_top(headline_height());
    const bool is_narrow = rect.width() < headline_width() + px(200);
    const Rect graph = is_narrow ? rect.cut_top(px(44)).inset(0, px(2))
                                 : headline.between(headline.left + headline_width() + px(16), headline.right);
    headline.right = headline.left + headline_width();
    const float bar_width = px(3);
    status.update(now, FrameBars::capacity(graph, bar_width), live_timeline_interval);

    const float gutter = gutter_width(rect.width());
    if (held_.receive()) layout_.note(held_.answer()->tracks, held_.answer()->view);
    const Held* held = held_.answer();
    const Question question{pick, (rect.width() - gutter) / display_scale(), held ? held->view.length() : 0,
                            held ? held->seen_until : max_time};
    held_.refresh(question, now, pick == FramePick::worst ? one_second : one_second / 2);
    if (!held || !status.ready()) return;

    rect.cut_top(px(3));
    const Rect alerts = rect.cut_top(px(19));
    const Rect caption = rect.cut_top(px(20));
    const Rect ruler = rect.cut_top(px(16)).between(rect.left + gutter, rect.right);
    rect.cut_bottom(px(20));
    std::size_t left_out = 0;
    const std::vector<PlacedRow> rows = fit_rows(canvas, rect, left_out);
    rect.bottom = rows.empty() ? rect.top + px(32) : rows.back().rect.bottom;
    panel.bottom = rect.bottom + px(20);
    canvas.panel(panel.inset(-padding.x, -padding.y), colors::panel);

    const std::optional<Frame> frame = held_frame();
    const auto frame_range = frame ? std::optional(TimeRange{frame->start, frame->end}) : std::nullopt;
    const Canvas small = canvas.small();
    const TimeAxis axis(held->view, ruler);
    draw_headline(canvas, headline, status.numbers());
    FrameBars(status.graph(), graph, bar_width).draw(canvas, frame_range);
    draw_alerts(small, alerts, status.numbers());
    draw_caption(small, caption);
    draw_ruler(small, axis, ruler, rect.bottom, held->view.start);
    if (frame_range) draw_range_edges(canvas, axis, rect, *frame_range, colors::frame_edge);
    if (left_out == 0 || !rows.empty()) draw_tracks(canvas, held->tracks, rows, axis, rect);

    Rect footer = panel.cut_bottom(px(18));
    if (left_out > 0) {
        small.text_left(footer, colors::text, format_count(left_out, "more track"), px(16));
        canvas.fill(footer.cut_left(1).inset(0, px(3)), colors::dim_text);
        footer.cut_left(px(16));
    }
    draw_hints(small, footer, hotkey_hints(keys, "hide"));
    if (const std::uint64_t lost = status.numbers().lost_events; lost > 0) {
        small.text_right(footer, colors::problem, describe_lost(lost), px(12));
    }
    small.text_right(footer, colors::dim_text, describe_retained(status.numbers().retained));
}

}  // namespace visor

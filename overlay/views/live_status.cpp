#include "overlay/views/live_status.hpp"

#include "worker/queries/frame_search.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/hot_functions.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr Time numbers_interval = 500 * millisecond;
constexpr std::size_t listed_zones = 5;

std::vector<CostlyZone> name_zones(const Snapshot& snapshot, const std::vector<ZoneCost>& costs, std::size_t limit,
                                   const std::vector<BudgetState>& overruns) {
    std::vector<CostlyZone> zones;
    for (const ZoneCost& cost : std::span(costs).first(std::min(limit, costs.size()))) {
        const Site& site = snapshot.site(cost.site);
        const bool is_over = std::ranges::find(overruns, site.name, &BudgetState::name) != overruns.end();
        zones.push_back({site_name(site), site_color(site), cost.self, is_over});
    }
    return zones;
}

std::optional<Hitch> hitch_to_show(const Snapshot& snapshot) {
    const Time now = snapshot.range.end;
    const std::vector<Hitch> recent = records_in<Hitch>(snapshot, {now - fresh_hitch_age, now});
    const std::optional<std::size_t> worst = worst_fresh_hitch(recent, now);
    std::optional<Hitch> hitch = worst ? recent[*worst] : latest_hitch(snapshot);
    if (hitch && worst) name_hot_functions(snapshot, *hitch);
    return hitch;
}

LiveNumbers load_numbers(const std::size_t& zones, const QueryContext& context) {
    const SnapshotPtr snapshot = context.source.latest();
    LiveNumbers numbers{recent_performance(*snapshot, leading_frame_set(*snapshot), context.stop)};
    numbers.overruns = recent_overruns(*snapshot, leading_frame_set(*snapshot), context.stop);
    numbers.cpu_zones = name_zones(*snapshot, numbers.recent.cpu_zones, zones, numbers.overruns);
    numbers.gpu_zones = name_zones(*snapshot, numbers.recent.gpu_zones, zones, numbers.overruns);
    for (BudgetState& overrun : numbers.overruns) {
        overrun.name = shown(overrun.name);
    }
    if (const std::optional<Hitch> hitch = hitch_to_show(*snapshot)) {
        numbers.hitch = {hitch_line(*snapshot, *hitch), snapshot->range.end - hitch->end, hitch_count(*snapshot)};
    }
    numbers.paused = is_paused(*snapshot);
    numbers.budget = snapshot->info.frame_budget;
    numbers.retained = snapshot->range.length();
    numbers.lost_events = dropped_events(*snapshot);
    numbers.overhead = {snapshot->range.end, snapshot->overhead, thread_cpu_ns()};
    return numbers;
}

std::string frame_rate(Time frame) {
    return format_number(static_cast<double>(one_second) / static_cast<double>(std::max<Time>(frame, 1)));
}

void draw_bound(const Canvas& canvas, Rect& rect, Bound bound) {
    switch (bound) {
        case Bound::cpu:
            return canvas.text_right(rect, colors::cpu, "CPU-bound");
        case Bound::gpu:
            return canvas.text_right(rect, colors::gpu, "GPU-bound");
        case Bound::waiting:
            return canvas.text_right(rect, colors::dim_text, "Wait-bound");
        case Bound::vsync:
            return canvas.text_right(rect, colors::dim_text, "Vsync-bound");
        case Bound::unknown:
            return canvas.text_right(rect, colors::dim_text, "No GPU times");
    }
}

}  // namespace

std::optional<std::size_t> worst_fresh_hitch(std::span<const Hitch> hitches, Time now) {
    std::optional<std::size_t> worst;
    for (std::size_t index = hitches.size(); index-- > 0 && now - hitches[index].end < fresh_hitch_age;) {
        if (!worst || hitches[index].length > hitches[*worst].length) worst = index;
    }
    return worst;
}

LiveStatus::LiveStatus(QueryThread& thread) : numbers_(thread, load_numbers), graph_(thread, load_graph) {}

FrameGraph LiveStatus::load_graph(const GraphQuestion& question, const QueryContext& context) {
    const SnapshotPtr snapshot = context.source.latest();
    const std::vector<Frame> frames = latest_frames(*snapshot, leading_frame_set(*snapshot), question.frames);
    std::vector<FrameCost>& settled = *question.settled;
    if (!frames.empty()) std::erase_if(settled, [&](const FrameCost& cost) { return cost.frame.end < frames[0].end; });
    const auto is_same = [](const FrameCost& cost, const Frame& frame) {
        return range_of(cost.frame) == range_of(frame);
    };
    settled.erase(std::mismatch(settled.begin(), settled.end(), frames.begin(), frames.end(), is_same).first,
                  settled.end());

    FrameGraph graph = load_frame_graph(*snapshot, frames, settled);
    // A queue that had been idle can still add to a frame that seems complete.
    const auto may_change = [&](const FrameCost& cost) {
        return !cost.complete || snapshot->range.end - cost.frame.end < (cost.gpu ? 100 * millisecond : one_second);
    };
    settled.assign(graph.frames.begin(), std::ranges::find_if(graph.frames, may_change));
    return graph;
}

void LiveStatus::update(OsTime now, std::size_t frames, Time interval) {
    graph_.receive();
    if (numbers_.receive()) take_means();
    graph_.refresh({frames, settled_}, now, interval);
    numbers_.refresh(listed_zones, now, numbers_interval);
}

void LiveStatus::add_render_cost(Time cost) {
    render_total_ += cost;
    ++render_count_;
}

void LiveStatus::take_means() {
    if (render_count_ > 0) render_cost_ = std::exchange(render_total_, 0) / std::exchange(render_count_, 0);
    const OverheadSample& sample = numbers().overhead;
    if (overhead_since_ && sample.time - overhead_since_->time < one_second) return;
    overhead_ = overhead_between(overhead_since_.value_or(OverheadSample{}), sample);
    overhead_since_ = sample;
}

float headline_width() {
    return px(296);
}

float headline_height() {
    return px(28) + px(20);
}

void draw_headline(const Canvas& canvas, Rect rect, const LiveNumbers& numbers) {
    const RecentPerformance& recent = numbers.recent;
    Rect first = rect.cut_top(px(28));
    const Canvas large = canvas.with_font_size(px(24));
    if (recent.frames == 0) {
        large.text(first, colors::dim_text, numbers.paused ? "Paused" : "No frames");
        return;
    }
    // Each number has a place of its own, so that one which changes width does not move the others.
    const ImU32 color = is_over_budget(recent.frame, numbers.budget) ? colors::over_budget_text : colors::text;
    large.text(first.cut_left(px(104)), color, frame_rate(recent.frame) + " fps");
    large.text(first.cut_left(px(100)), color, format_time(recent.frame));
    if (numbers.paused) {
        canvas.text_right(first, colors::warning, "Paused");
    } else if (recent.age > 3 * one_second + 3 * recent.frame) {
        canvas.text_right(first, colors::problem, format_time(recent.age) + " ago");
    } else {
        draw_bound(canvas, first, recent.bound);
    }

    const Canvas small = canvas.small();
    const auto labelled = [&](Rect cell, ImU32 label_color, std::string_view label, const std::string& value) {
        small.text_left(cell, label_color, label, px(5));
        small.text(cell, colors::text, value);
    };
    Rect second = rect.cut_top(px(20));
    labelled(second.cut_left(px(104)), colors::dim_text, "1% low", frame_rate(recent.slowest_percent) + " fps");
    labelled(second.cut_left(px(100)), colors::cpu, "CPU", format_time(recent.cpu));
    if (!recent.gpu) return;
    small.text_right(second, colors::text, format_time(*recent.gpu), px(5));
    small.text_right(second, colors::gpu, "GPU");
}

std::string describe_retained(Time retained) {
    return format_time(retained) + " of history";
}

std::string describe_lost(std::uint64_t events) {
    return events == 0 ? std::string() : format_count(events, "event") + " lost";
}

std::string describe_age_and_count(const ShownHitch& hitch) {
    const Time seconds = hitch.age / one_second;
    const std::string age = seconds < 1      ? "just now"
                            : seconds < 120  ? std::to_string(seconds) + " s ago"
                            : seconds < 7200 ? std::to_string(seconds / 60) + " min ago"
                                             : std::to_string(seconds / 3600) + " h ago";
    return age + " · " + format_count(hitch.count) + " in all";
}

std::string describe_overrun(const BudgetState& state) {
    return format_time(state.worst) + " of " + format_time(state.limit);
}

std::array<Hint, 4> hotkey_hints(const HotkeyNames& keys, std::string_view next_mode) {
    const ChordNames& names = keys.in_use();
    return {{{names.cycle, next_mode}, {names.inspect, "inspect"}, {names.save, "save"}, {names.bookmark, "bookmark"}}};
}

void draw_hints(const Canvas& canvas, Rect& rect, std::span<const Hint> hints) {
    for (const Hint& hint : hints) {
        if (hint.input.empty()) continue;
        canvas.text_left(rect, colors::accent, hint.input, px(4));
        canvas.text_left(rect, colors::dim_text, hint.effect, px(12));
    }
}

}  // namespace visor

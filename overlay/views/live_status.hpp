// What the HUD and the live timeline both show: the headline numbers, the frame graph and the hints.
#pragma once

#include <array>

#include "overlay/overlay.hpp"
#include "overlay/views/frame_graph.hpp"
#include "overlay/views/query_thread.hpp"
#include "worker/model/hitch.hpp"
#include "worker/queries/recent.hpp"

namespace visor {

struct CostlyZone {
    std::string name;
    ImU32 color = 0;
    Time self = 0;
    bool is_over_budget = false;
};

// For this long a hitch stands out in the live views, and inspect mode opens at it.
constexpr Time fresh_hitch_age = 10 * one_second;

// The index of the longest of `hitches`, which are oldest first, that is fresh at `now`. A player reacts
// late, so a lesser one that follows must not take its place.
std::optional<std::size_t> worst_fresh_hitch(std::span<const Hitch> hitches, Time now);

// The worst fresh hitch, or else the latest.
struct ShownHitch {
    std::string line;
    Time age = 0;
    std::uint64_t count = 0;  // of all hitches

    bool is_fresh() const { return age < fresh_hitch_age; }
};

// It names its zones itself, since a live view must not hold a snapshot.
struct LiveNumbers {
    RecentPerformance recent;
    std::vector<CostlyZone> cpu_zones;
    std::vector<CostlyZone> gpu_zones;
    Time budget = 0;
    Time retained = 0;
    std::uint64_t lost_events = 0;
    OverheadSample overhead;
    std::optional<ShownHitch> hitch;
    std::vector<BudgetState> overruns;  // with names fit to show
    bool paused = false;
};

// The live views change no faster than this, so a fast game draws the same triangles several times. The HUD is left on
// while playing, and most of its cost is in each change.
constexpr Time hud_interval = 100 * millisecond;
constexpr Time live_timeline_interval = 30 * millisecond;

class LiveStatus {
public:
    explicit LiveStatus(QueryThread& thread);

    // Takes in answers and asks again when it is time. The graph will hold `frames`.
    void update(OsTime now, std::size_t frames, Time interval);
    void add_render_cost(Time cost);

    // False until the first answers are in; only then may the calls below be made.
    bool ready() const { return numbers_.answer() && graph_.answer(); }
    const LiveNumbers& numbers() const { return *numbers_.answer(); }
    const FrameGraph& graph() const { return *graph_.answer(); }
    OverheadRate overhead() const { return overhead_; }
    Time render_cost() const { return render_cost_; }

private:
    struct GraphQuestion {
        std::size_t frames = 0;
        // Those of the last answer that will not change. Only the query thread looks into it.
        std::shared_ptr<std::vector<FrameCost>> settled;
    };

    static FrameGraph load_graph(const GraphQuestion& question, const QueryContext& context);
    void take_means();

    Query<std::size_t, LiveNumbers> numbers_;
    Query<GraphQuestion, FrameGraph> graph_;
    std::shared_ptr<std::vector<FrameCost>> settled_ = std::make_shared<std::vector<FrameCost>>();
    std::optional<OverheadSample> overhead_since_;
    OverheadRate overhead_;
    Time render_total_ = 0;
    Time render_count_ = 0;
    Time render_cost_ = 0;
};

float headline_width();
float headline_height();
// Frame rate, frame time, 1% low, CPU and GPU time, and what limits the game.
void draw_headline(const Canvas& canvas, Rect rect, const LiveNumbers& numbers);

// "12.0 s of history"
std::string describe_retained(Time retained);
// "12 events lost", or nothing
std::string describe_lost(std::uint64_t events);
// "12 s ago · 3 in all"
std::string describe_age_and_count(const ShownHitch& hitch);
// "4.00 ms of 2.00 ms"
std::string describe_overrun(const BudgetState& state);

struct Hint {
    std::string_view input;  // empty if it is not bound
    std::string_view effect;
};

// Of the hotkeys on the device that is in use. `next_mode` is where the first of them leads.
std::array<Hint, 4> hotkey_hints(const HotkeyNames& keys, std::string_view next_mode);
// From the left of `rect`, which shrinks.
void draw_hints(const Canvas& canvas, Rect& rect, std::span<const Hint> hints);

}  // namespace visor

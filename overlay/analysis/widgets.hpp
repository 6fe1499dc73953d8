// What the analysis tabs share: the histogram, choices and a few conversions.
#pragma once

#include <span>

#include "overlay/views/inspection.hpp"
#include "overlay/views/table.hpp"
#include "worker/queries/time_spread.hpp"
#include "worker/queries/zone_walk.hpp"

namespace visor {

// The zones that the CPU or the GPU table counts in this scope.
ZoneScope zone_scope(const Snapshot& snapshot, const Scope& scope, bool is_gpu);
// Of a track or a GPU context.
std::string stream_name(const Snapshot& snapshot, bool is_gpu, std::uint32_t stream);
// "12.5%"
std::string format_share(double part, double whole);
// With "~" if the spread's percentiles are estimates.
std::string format_percentile(const TimeSpread& spread, Time percentile);

// With no Ctrl or Alt, while no text field or menu has the keyboard.
bool is_plain_key_pressed(ImGuiKey key, bool repeats = true);

// The index that is `by` away from the current entry's, or the first if there is none. Empty if `by` is 0.
template <typename Entry>
std::optional<std::ptrdiff_t> step_through(const std::vector<Entry>& list, const auto& is_current, int by) {
    if (by == 0 || list.empty()) return std::nullopt;
    const std::ptrdiff_t current = std::ranges::find_if(list, is_current) - list.begin();
    return current == std::ssize(list) ? 0 : std::clamp(current + by, std::ptrdiff_t{0}, std::ssize(list) - 1);
}

// Buttons in a row, of which one is down. Returns its index.
int put_choice(int chosen, std::initializer_list<const char*> labels);
// A drop-down list. Unlike a label of ImGui's, `chosen` may be the game's text.
void put_list_choice(std::string_view chosen, const std::function<void()>& put_entries);
// After other controls, if there is a band: a button that names it, and clears it.
void put_band_button(std::optional<TimeRange>& band);
// A child window at `rect`.
void put_in(const char* id, const Rect& rect, const std::function<void()>& show);

class HistogramChart {
public:
    struct Mark {
        std::string_view label;
        Time time = 0;
        ImU32 color = colors::dim_text;
    };
    struct Style {
        std::string_view noun;  // of what it counts
        ImU32 color = 0;
        std::string_view click_hint;
        std::vector<Mark> marks;  // where labels collide, the first wins
        std::optional<Time> budget;
    };

    // In the current ImGui window. A drag sets `band` and a right click clears it. Returns the bin that was clicked.
    std::optional<std::size_t> show(Rect rect, const TimeHistogram& histogram, const Style& style,
                                    std::optional<TimeRange>& band);

private:
    bool log_counts_ = false;
};

}  // namespace visor

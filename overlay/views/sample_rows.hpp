// The rows beneath a thread for its samples, its time on the cores, and the cost of its stacks. For the query thread.
#pragma once

#include "overlay/views/canvas.hpp"
#include "overlay/views/track_data.hpp"

namespace visor {

// Each call appends to the rows of `data`.
class SampleRows {
public:
    SampleRows(const Snapshot& snapshot, Effort effort, std::stop_token stop, TrackData& data)
        : snapshot_(snapshot), effort_(effort), stop_(std::move(stop)), data_(data) {}

    bool has_any_on(TrackId track) const;
    void add_beneath(TrackId track);

private:
    bool affords(Series series);
    std::uint32_t label(const std::string& text);
    void add(std::vector<Bar>& bars, TimeRange range, std::uint32_t label, ImU32 color) const;
    void add_row(RowKind kind, TrackId track, const char* name, std::vector<Bar> bars);
    std::vector<Bar> sample_bars(Series series);
    std::vector<Bar> schedule_bars(TrackId track);

    const Snapshot& snapshot_;
    Effort effort_;
    std::stop_token stop_;
    TrackData& data_;
    std::map<std::string, std::uint32_t> labels_;
};

// Grey for external code.
ImU32 function_color(const Function& function);
// "game.cpp:12", or else its module.
// Abbreviated to about `width`.
std::string fitted_function(const Canvas& canvas, const std::string& name, float width);
std::string function_location(const Function& function);

}  // namespace visor

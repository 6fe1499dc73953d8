#include "overlay/views/sample_rows.hpp"

#include "overlay/views/activity_rows.hpp"
#include "overlay/views/theme.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {

ImU32 function_color(const Function& function) {
    return function.is_external ? colors::quiet_hold : name_color(function.name);
}

std::string fitted_function(const Canvas& canvas, const std::string& name, float width) {
    const float share = std::max(0.0F, width) / std::max(1.0F, canvas.width_of(name));
    return abbreviated_function(name, static_cast<std::size_t>(share * static_cast<float>(name.size())));
}

std::string function_location(const Function& function) {
    return function.file.empty() ? shown(function.image)
                                 : short_location({.file = function.file, .line = function.line});
}

bool SampleRows::has_any_on(TrackId track) const {
    const BlockList& blocks = snapshot_.blocks({BlockType::samples, raw(track)});
    return !blocks.empty() && data_.range.overlaps({blocks[0]->range().start, blocks.back()->range().end});
}

bool SampleRows::affords(Series series) {
    constexpr std::uint64_t quick_records = 50'000;
    const BlockList& blocks = snapshot_.blocks(series);
    std::uint64_t records = 0;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        if (blocks[index]->range().overlaps(data_.range)) records += blocks[index]->header().count;
    }
    const bool is_too_many = effort_ == Effort::quick && records > quick_records;
    data_.is_partial = data_.is_partial || is_too_many;
    return records > 0 && !is_too_many;
}

std::uint32_t SampleRows::label(const std::string& text) {
    const auto [entry, is_new] = labels_.try_emplace(text, static_cast<std::uint32_t>(data_.labels.size()));
    if (is_new) data_.labels.push_back(text);
    return entry->second;
}

// Narrow neighbours become a crowd, which looks like its longest.
void SampleRows::add(std::vector<Bar>& bars, TimeRange range, std::uint32_t label, ImU32 color) const {
    const Time length = range.length();
    const Time cell = 4 * data_.resolution;
    if (bars.empty() || std::max(length, bars.back().longest) >= data_.resolution ||
        range.start / cell != bars.back().start / cell) {
        return bars.push_back({range.start, range.end, length, length, 1, SiteId::none, label, color});
    }
    Bar& crowd = bars.back();
    if (length > crowd.longest) std::tie(crowd.longest, crowd.label, crowd.color) = std::tuple(length, label, color);
    crowd.end = range.end;
    crowd.busy += length;
    ++crowd.count;
}

void SampleRows::add_row(RowKind kind, TrackId track, const char* name, std::vector<Bar> bars) {
    Row& row = data_.rows.emplace_back(Row{{kind, raw(track)}, name});
    row.is_minor = true;
    if (!bars.empty()) row.lanes.push_back(std::move(bars));
}

// A sample stands for the period before it. Those in a row of one function of the game's are one bar.
std::vector<Bar> SampleRows::sample_bars(Series series) {
    if (!data_.code) data_.code = CodeIndex::of(snapshot_);
    const CodeIndex& code = *data_.code;
    std::map<std::pair<CodeAddress, StackId>, const Function*> known;
    std::vector<Bar> bars;
    const Function* running = nullptr;
    TimeRange run;
    const auto close_run = [&] {
        if (running != nullptr) add(bars, run, label(shown_function(running->name)), function_color(*running));
    };
    const auto take = [&](const Sample& sample) {
        const Function*& function = known[{sample.address, sample.callers}];
        if (function == nullptr) {
            const std::vector<CodeAddress> stack = code.addresses_of(sample.callers, sample.address);
            const auto own = std::ranges::find_if(
                stack, [&](CodeAddress address) { return !code.function_at(address).is_external; });
            function = &code.function_at(own != stack.end() ? *own : sample.address);
        }
        const Time start = std::clamp(sample.time - sample.period, std::min(run.end, sample.time), sample.time);
        if (function != running || start - run.end > sample.period / 2) {
            close_run();
            running = function;
            run.start = start;
        }
        run.end = std::max(run.start, sample.time);
    };
    visit_records<Sample>(snapshot_, series, data_.range, take, stop_);
    close_run();
    return bars;
}

std::vector<Bar> SampleRows::schedule_bars(TrackId track) {
    std::vector<Bar> bars;
    for (const ThreadSpan& span : thread_spans_in(snapshot_, track, data_.range, stop_)) {
        if (span.state == ThreadSpan::State::running) {
            add(bars, range_of(span), label("core " + std::to_string(span.core)), colors::running);
        } else if (span.state == ThreadSpan::State::preempted) {
            add(bars, range_of(span), label("pre-empted"), colors::lock_wait);
        } else if (span.end - span.start >= data_.resolution) {
            add(bars, range_of(span), label("waiting"), with_alpha(colors::waiting, 110));
        }
    }
    return bars;
}

void SampleRows::add_beneath(TrackId track) {
    if (const Series series{BlockType::stack_costs, raw(track)}; affords(series)) {
        std::vector<Bar> bars;
        const std::uint32_t name = label("taking a stack");
        visit_records<StackCost>(
            snapshot_, series, data_.range,
            [&](const StackCost& cost) { add(bars, range_of(cost), name, colors::stack_cost); }, stop_);
        add_row(RowKind::stack_costs, track, "taking stacks", std::move(bars));
    }
    if (const Series series{BlockType::samples, raw(track)}; affords(series))
        add_row(RowKind::samples, track, "samples", sample_bars(series));
    if (affords({BlockType::thread_spans, raw(track)}))
        add_row(RowKind::schedule, track, "on core", schedule_bars(track));
}

}  // namespace visor

#include "worker/queries/hot_functions.hpp"

#include <fmt/format.h>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/queries/totals.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {
namespace {

// Those that fall in the zone's own time, or outside any zone.
std::vector<Sample> samples_behind(const Snapshot& snapshot, const Cause& cause, TimeRange range) {
    std::vector<Sample> samples = records_in<Sample>(snapshot, {BlockType::samples, raw(cause.track)}, range);
    std::vector<SiteId> zones(samples.size());
    const BlockList& blocks = snapshot.blocks({BlockType::zones, raw(cause.track)});
    const auto note = [&](SiteId site, TimeRange stretch, bool /*excluded*/) {
        auto sample = std::ranges::lower_bound(samples, stretch.start, {}, &Sample::time);
        for (; sample != samples.end() && sample->time < stretch.end; ++sample) {
            zones[sample - samples.begin()] = site;
        }
    };
    for (std::size_t index = 0; index < blocks.size() && !samples.empty(); ++index) {
        if (blocks[index]->range().overlaps(range)) ZoneDecoder(*blocks[index]).read_stretches(note);
    }
    std::vector<Sample> kept;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (zones[index] == cause.site) kept.push_back(samples[index]);
    }
    return kept;
}

}  // namespace

void name_hot_functions(const Snapshot& snapshot, Hitch& hitch) {
    constexpr std::size_t least_samples = 3;
    constexpr std::size_t most_functions = 3;
    std::shared_ptr<const CodeIndex> index;
    for (Cause& cause : hitch.causes) {
        const bool is_code = cause.kind == Cause::Kind::zone || cause.kind == Cause::Kind::unmarked;
        if (!is_code || cause.excess() < hitch.causes.front().excess() / 4) continue;
        if (&cause == hitch.causes.data()) {
            const Time preempted = scheduled_time(snapshot, cause.track, range_of(hitch)).preempted;
            if (preempted > cause.excess() / 4) cause.preempted = preempted;
        }
        const std::vector<Sample> samples = samples_behind(snapshot, cause, range_of(hitch));
        if (samples.size() < least_samples) continue;
        // Samples say nothing of a thread that mostly waited, so the shares are of its time.
        const Time whole = std::max(cause.time, std::ssize(samples) * samples.front().period);
        StackWeights weights;
        for (const Sample& sample : samples) {
            ++weights[{sample.address, sample.callers}].amount;
        }
        if (!index) index = CodeIndex::of(snapshot);
        std::vector<std::string> names;
        for (const FunctionCost& cost : function_costs(*index, weights, {.hides_external = true})) {
            const double share = static_cast<double>(cost.self) * static_cast<double>(samples.front().period) /
                                 static_cast<double>(whole);
            if (!(share >= 0.1) || names.size() == most_functions) break;
            names.push_back(fmt::format("{} {:.0f}%", shown_function(cost.function->name, 60), 100 * share));
        }
        cause.functions = fmt::to_string(fmt::join(names, ", "));
    }
    // A script's function says more than those of its interpreter.
    name_grown_totals(snapshot, hitch);
}

}  // namespace visor

#include "worker/queries/budgets.hpp"

#include <unordered_map>

#include "worker/blocks/zone_decoder.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/track_blocks.hpp"

namespace visor {
namespace {

constexpr std::size_t no_budget = SIZE_MAX;

class Spending {
public:
    Spending(const Snapshot& snapshot, std::span<const Frame> frames)
        : snapshot_(snapshot), frames_(frames), budgets_(list_of<ZoneBudget>(snapshot)), pending_(budgets_.size()) {}

    bool has_budgets() const { return !budgets_.empty(); }

    std::size_t budget_of(SiteId site) {
        const auto [entry, is_new] = budgets_by_site_.try_emplace(site, no_budget);
        if (is_new) {
            const auto found = std::ranges::find(budgets_, snapshot_.site(site).name, &ZoneBudget::name);
            if (found != budgets_.end()) entry->second = found - budgets_.begin();
        }
        return entry->second;
    }

    // `time` decides the frame.
    void add(SiteId site, TimeRange range, Time time) {
        if (const std::size_t budget = budget_of(site); budget != no_budget) pending_[budget].push_back({range, time});
    }

    // Call after the zones of each track or GPU context.
    void settle() {
        for (std::size_t budget = 0; budget < budgets_.size(); ++budget) {
            std::ranges::sort(pending_[budget], {},
                              [](const Use& use) { return std::pair(use.range.start, -use.range.end); });
            Time covered = 0;
            for (const auto& [range, time] : pending_[budget]) {
                const auto frame = std::ranges::lower_bound(frames_, time, {}, &Frame::end);
                const Time length = range.end - std::max(range.start, covered);
                covered = std::max(covered, range.end);
                if (length <= 0 || frame == frames_.end() || frame->start > time) continue;
                Time& spent = spent_[{budget, frame - frames_.begin()}];
                spent = std::min(spent + length, max_time);
            }
            pending_[budget].clear();
        }
    }

    std::vector<BudgetState> states() const {
        std::vector<BudgetState> states;
        states.reserve(budgets_.size());
        for (const ZoneBudget& budget : budgets_) {
            states.push_back({budget.name, budget.limit_ns});
        }
        for (const auto& [key, spent] : spent_) {
            BudgetState& state = states[key.first];
            state.mean = std::min(state.mean + spent, max_time);
            state.frames_over += spent > state.limit ? 1 : 0;
            if (spent > state.worst) std::tie(state.worst, state.worst_frame) = std::pair(spent, frames_[key.second]);
        }
        for (BudgetState& state : states) {
            state.mean /= std::max<Time>(1, std::ssize(frames_));
        }
        return states;
    }

private:
    struct Use {
        TimeRange range;
        Time time;
    };

    const Snapshot& snapshot_;
    std::span<const Frame> frames_;
    std::vector<ZoneBudget> budgets_;
    std::unordered_map<SiteId, std::size_t> budgets_by_site_;
    std::vector<std::vector<Use>> pending_;
    std::map<std::pair<std::size_t, std::size_t>, Time> spent_;  // by budget and frame
};

}  // namespace

std::vector<BudgetState> budget_states(const Snapshot& snapshot, std::span<const Frame> frames,
                                       const std::stop_token& stop) {
    Spending spending(snapshot, frames);
    if (frames.empty() || !spending.has_budgets()) return spending.states();
    const TimeRange range{frames.front().start, frames.back().end};

    const auto add_zone = [&](const Zone& zone) {
        if (zone.state == ZoneState::whole) spending.add(zone.site, range_of(zone), zone.end);
    };
    const auto has_budget = [&](SiteId site) { return spending.budget_of(site) != no_budget; };
    for (const std::uint32_t track : snapshot.streams(BlockType::zones)) {
        const TrackBlocks blocks(snapshot, TrackId{track}, range);
        for (std::size_t index = 0; index < blocks.size() && !stop.stop_requested(); ++index) {
            const ZoneDecoder decoder(blocks[index]);
            std::ranges::for_each(decoder.edges(), add_zone);
            if (std::ranges::any_of(decoder.sites(), has_budget)) decoder.read_inner_zones(add_zone);
        }
        spending.settle();
    }
    const auto add_gpu_zone = [&](const GpuZone& zone) { spending.add(zone.site, range_of(zone), zone.submitted_at); };
    for (const std::uint32_t context : snapshot.streams(BlockType::gpu_zones)) {
        visit_records<GpuZone>(snapshot, {BlockType::gpu_zones, context}, {range.start, range.end + one_second},
                               add_gpu_zone, stop);
        spending.settle();
    }
    return spending.states();
}

}  // namespace visor

#include "worker/hitches/hitch_finder.hpp"

#include <utility>

#include "worker/blocks/records.hpp"
#include "worker/hitches/causes.hpp"
#include "worker/queries/frame_search.hpp"

namespace visor {
namespace {

constexpr std::size_t median_frames = 120;
constexpr std::size_t least_median_frames = 8;
// With this as well as twice the median, a game at 1,000 fps does not hitch at each 2 ms frame.
constexpr Time least_excess = 8 * millisecond;
constexpr int neighbours = 3;
constexpr std::size_t typical_candidates = 16;
constexpr std::size_t typical_frames = 5;
// A run is closed after this, so that a game that stays slow, or stops, is still told why.
constexpr Time longest_run = one_second;
constexpr Time ordinary_life = 5 * one_second;
constexpr Time request_patience = 5 * one_second;
constexpr std::size_t max_explained_at_once = 8;

template <typename Item>
void push_recent(std::deque<Item>& recent, const Item& item, std::size_t limit) {
    recent.push_back(item);
    if (recent.size() > limit) recent.pop_front();
}

Time median_of(const std::deque<Time>& recent) {
    std::vector<Time> values(recent.begin(), recent.end());
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return values.empty() ? 0 : *middle;
}

Time length_of(const FrameCost& cost) {
    return cost.frame.length();
}

Time gpu_time_of(const FrameCost& cost) {
    return cost.gpu.value_or(0);
}

struct Typical {
    std::vector<Frame> frames;
    Time time = 0;  // their median, so that it agrees with the rows of the comparison
};

// Those nearest the recent median whose detail is still there.
Typical choose_typical(const Snapshot& snapshot, std::vector<FrameCost> candidates, Time median,
                       Time (*measure)(const FrameCost&)) {
    std::erase_if(candidates, [&](const FrameCost& cost) { return !snapshot.knows(range_of(cost.frame)); });
    std::ranges::stable_sort(candidates, {}, [&](const FrameCost& cost) { return std::abs(measure(cost) - median); });
    candidates.resize(std::min(candidates.size(), typical_frames));
    Typical typical;
    std::deque<Time> times;
    for (const FrameCost& cost : candidates) {
        typical.frames.push_back(cost.frame);
        times.push_back(measure(cost));
    }
    typical.time = times.empty() ? median : median_of(times);
    return typical;
}

bool waited(const Snapshot& snapshot, const std::vector<Cause>& on_cpu) {
    return !on_cpu.empty() && snapshot.site(on_cpu.front().site).waiting;
}

// Of a frame and those that may still have been in flight during it.
FrameCost heaviest_on_gpu(const FrameCost& cost, const std::vector<FrameCost>& before) {
    FrameCost heaviest = cost;
    for (const FrameCost& earlier : before) {
        if (earlier.frame.number + neighbours >= cost.frame.number && earlier.gpu > heaviest.gpu) heaviest = earlier;
    }
    return heaviest;
}

// Slow work on the GPU soon makes a frame wait, which is then not the thing to report. Where the game
// has not marked that wait, the GPU's excess must account for nearly all of the frame's.
bool is_gpus_fault(const Snapshot& snapshot, Time gpu_excess, Time excess, const std::vector<Cause>& on_cpu) {
    return gpu_excess >= (waited(snapshot, on_cpu) ? excess / 3 : excess / 5 * 4);
}

}  // namespace

bool HitchFinder::is_slow(Time length, const std::deque<Time>& recent) const {
    if (limit_ && length > *limit_) return true;
    if (length <= least_excess || recent.size() < least_median_frames) return false;
    // A little under twice, so that one missed refresh of the display counts.
    const Time median = median_of(recent);
    return length > median * 2 - median / 10 && length > median + least_excess;
}

void HitchFinder::add(const FrameCost& cost) {
    const Frame& frame = cost.frame;
    const bool requested = std::erase_if(requests_, [&](Time time) { return range_of(frame).contains(time); }) > 0;
    const bool slow = requested || is_slow(frame.length(), lengths_);
    const bool slow_on_gpu = cost.gpu && is_slow(*cost.gpu, gpu_times_);
    if (slow || slow_on_gpu) {
        if (run_ && frame.start - run_->range.start > longest_run) close_run();
        if (!run_) {
            // A game may be over the limit all the time.
            const bool has_ordinary = !ordinary_.empty() && frame.start - ordinary_.back().frame.end < ordinary_life;
            const std::deque<FrameCost>& before = has_ordinary ? ordinary_ : recent_;
            const std::size_t earlier = std::min<std::size_t>(ordinary_.size(), neighbours);
            const Time start = earlier == 0 ? frame.start : ordinary_[ordinary_.size() - earlier].frame.start;
            run_ = Run{.range = {std::max(start, frame.start - longest_run / 2)},
                       .typical = median_of(lengths_),
                       .typical_on_gpu = median_of(gpu_times_),
                       .before = {before.begin(), before.end()}};
        }
        Run& run = *run_;
        if (slow && (!run.worst || frame.length() > length_of(*run.worst))) run.worst = cost;
        if (slow_on_gpu && (!run.worst_on_gpu || cost.gpu > run.worst_on_gpu->gpu)) run.worst_on_gpu = cost;
        ++run.slow_frames;
        run.ordinary_since = 0;
        run.requested = run.requested || requested;
        run.over_limit = run.over_limit || (limit_ && std::max(frame.length(), gpu_time_of(cost)) > *limit_);
    } else {
        push_recent(ordinary_, cost, typical_candidates);
        if (run_) ++run_->ordinary_since;
    }
    if (run_) run_->range.end = std::max({run_->range.end, frame.end, cost.gpu_end});
    if (run_ && run_->ordinary_since == neighbours) close_run();
    push_recent(recent_, cost, typical_candidates);
    push_recent(lengths_, frame.length(), median_frames);
    if (cost.gpu) push_recent(gpu_times_, *cost.gpu, median_frames);
}

void HitchFinder::close_run() {
    if (run_) closed_.push_back(std::move(*run_));
    run_.reset();
}

Hitch HitchFinder::describe(const Snapshot& snapshot, const Run& run, bool explained) {
    const Typical typical = choose_typical(snapshot, run.before, run.typical, length_of);
    const Typical gpu_typical = choose_typical(snapshot, run.before, run.typical_on_gpu, gpu_time_of);
    std::vector<Cause> on_cpu;
    std::vector<Cause> on_gpu;
    if (explained && run.worst) on_cpu = cpu_causes(snapshot, run.worst->frame, typical.frames);
    const FrameCost slowest = run.worst.value_or(FrameCost());
    const Time excess = length_of(slowest) - run.typical;
    std::optional<FrameCost> worst_on_gpu = run.worst_on_gpu;
    // GPU work need not be a hitch itself to make a frame miss a refresh.
    if (!worst_on_gpu && run.typical_on_gpu > 0 && excess > least_excess && waited(snapshot, on_cpu)) {
        const FrameCost heaviest = heaviest_on_gpu(slowest, run.before);
        if (is_gpus_fault(snapshot, gpu_time_of(heaviest) - run.typical_on_gpu, excess, on_cpu))
            worst_on_gpu = heaviest;
    }
    if (explained && worst_on_gpu) on_gpu = gpu_causes(snapshot, worst_on_gpu->frame, gpu_typical.frames);
    const FrameCost slowest_on_gpu = worst_on_gpu.value_or(FrameCost());
    Hitch hitch{.slow_frames = run.slow_frames, .requested = run.requested};
    hitch.on_gpu =
        !run.worst ||
        (worst_on_gpu && is_gpus_fault(snapshot, gpu_time_of(slowest_on_gpu) - run.typical_on_gpu, excess, on_cpu));
    const Frame& frame = (hitch.on_gpu ? slowest_on_gpu : slowest).frame;
    hitch.start = frame.start;
    hitch.end = frame.end;
    hitch.frame_number = frame.number;
    hitch.length = hitch.on_gpu ? gpu_time_of(slowest_on_gpu) : frame.length();
    hitch.typical = (hitch.on_gpu ? gpu_typical : typical).time;
    hitch.causes = hitch.on_gpu ? on_gpu : on_cpu;
    std::ranges::copy(hitch.on_gpu ? on_cpu : on_gpu, std::back_inserter(hitch.causes));
    return hitch;
}

std::vector<Finding> HitchFinder::examine(const Snapshot& snapshot, bool hurried) {
    if (const SiteId set = leading_frame_set(snapshot); set != set_) {
        set_ = set;
        last_number_ = 0;
        lengths_ = gpu_times_ = {};
        ordinary_ = recent_ = {};
        run_.reset();
    }
    std::vector<Frame> frames = frame_times_in(snapshot, set_, {examined_until_, max_time});
    std::erase_if(frames, [&](const Frame& frame) { return frame.number <= last_number_; });
    for (const FrameCost& cost : frame_costs(snapshot, frames)) {
        if (!cost.complete && !hurried) break;
        add(cost);
        last_number_ = cost.frame.number;
        examined_until_ = cost.frame.end;
    }
    const bool frames_have_stopped = frames.empty() && snapshot.range.end - examined_until_ > longest_run / 2;
    if (hurried || frames_have_stopped) close_run();

    // In a flood, only the worst are worth the time.
    const auto severity = [](const Run& run) {
        return std::max(length_of(run.worst.value_or(FrameCost())),
                        gpu_time_of(run.worst_on_gpu.value_or(FrameCost())));
    };
    std::vector<Time> severities(closed_.size());
    std::ranges::transform(closed_, severities.begin(), severity);
    std::ranges::sort(severities, std::greater());
    const Time unexplained = severities.size() > max_explained_at_once ? severities[max_explained_at_once] : -1;

    std::vector<Finding> findings;
    for (const Run& run : std::exchange(closed_, {})) {
        Hitch hitch = describe(snapshot, run,
                               run.requested || severity(run) > unexplained || severity(run) == severities.front());
        hitch.set = set_;
        findings.push_back({std::move(hitch), run.range, run.requested || run.over_limit});
        ++count_;
    }
    std::erase_if(requests_, [&](Time time) {
        const bool in_no_frame = hurried || time < examined_until_ || snapshot.range.end - time > request_patience;
        if (in_no_frame) findings.push_back({std::nullopt, {std::max<Time>(0, time - longest_run / 10), time}, true});
        return in_no_frame;
    });
    return findings;
}

}  // namespace visor

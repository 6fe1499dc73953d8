#include "worker/compare/estimate.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace visor::compare {
namespace {

// Few, so that each is long against the time for which frames resemble each other.
constexpr std::size_t batches = 5;

struct Spread {
    double mean = 0;
    double variance = 0;  // of one value
};

Spread spread_of(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    Spread spread{std::accumulate(values.begin(), values.end(), 0.0) / count};
    for (const double value : values) {
        spread.variance += (value - spread.mean) * (value - spread.mean) / std::max(1.0, count - 1);
    }
    return spread;
}

template <typename Times, typename Statistic>
Estimate by_batches(Times times, Statistic statistic) {
    if (times.size() < batches) return {statistic(times)};
    std::array<double, batches> values{};
    for (std::size_t batch = 0; batch < batches; ++batch) {
        const std::size_t first = times.size() * batch / batches;
        values[batch] = statistic(times.subspan(first, times.size() * (batch + 1) / batches - first));
    }
    return {statistic(times), spread_of(values).variance / batches};
}

// The 99.5% quantile of Student's t. Its logarithm is nearly linear in 1 / freedom, and errs upwards between these.
double t_quantile(double freedom) {
    struct Point {
        double freedom;
        double t;
    };
    constexpr std::array<Point, 8> table{
        {{1, 63.657}, {2, 9.925}, {3, 5.841}, {4, 4.604}, {6, 3.707}, {10, 3.169}, {30, 2.750}, {1e9, 2.576}}};
    freedom = std::clamp(freedom, table.front().freedom, table.back().freedom);
    const auto above = std::ranges::lower_bound(table.begin() + 1, table.end(), freedom, {}, &Point::freedom);
    const Point& below = *(above - 1);
    const double along = (1 / below.freedom - 1 / freedom) / (1 / below.freedom - 1 / above->freedom);
    return below.t * std::pow(above->t / below.t, along);
}

struct SideFigure {
    double value = 0;
    double variance = 0;  // of `value`
    double freedom = 0;
    double between_runs = 0;  // the variance of one run's value; 0 if there is only one
};

// With several runs, the batches are not consulted: in a scripted scene they differ by design, alike in each run.
SideFigure figure_of(std::span<const Estimate> runs) {
    if (runs.size() == 1) return {runs.front().value, runs.front().variance, batches - 1};
    std::vector<double> values(runs.size());
    std::ranges::transform(runs, values.begin(), &Estimate::value);
    const Spread spread = spread_of(values);
    const auto count = static_cast<double>(runs.size());
    return {spread.mean, spread.variance / count, count - 1, spread.variance};
}

double welch_noise(const SideFigure& a, const SideFigure& b) {
    const double variance = a.variance + b.variance;
    if (variance == 0) return 0;
    const double freedom =
        variance * variance / (a.variance * a.variance / a.freedom + b.variance * b.variance / b.freedom);
    return t_quantile(freedom) * std::sqrt(variance);
}

}  // namespace

std::size_t least_frames(double percentile) {
    // Each batch has a frame on either side of the percentile. The rounding keeps 99.9 from asking for one more.
    const double tail = std::max(std::min(percentile, 100 - percentile), 1e-6);
    return batches * std::max<std::size_t>(6, static_cast<std::size_t>(std::ceil(100 / tail - 1e-6)));
}

Estimate mean_of(std::span<const Time> times) {
    return by_batches(times, [](std::span<const Time> part) {
        const auto add = [](double sum, Time time) { return sum + static_cast<double>(time); };
        return std::accumulate(part.begin(), part.end(), 0.0, add) / static_cast<double>(part.size());
    });
}

Estimate percentile_of(std::span<Time> times, double percentile) {
    return by_batches(times, [&](std::span<Time> part) {
        const auto count = static_cast<double>(part.size());
        const double rank = std::clamp(std::ceil(count * percentile / 100 - 1e-9), 1.0, count);
        const auto at = part.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
        std::nth_element(part.begin(), at, part.end());
        return static_cast<double>(*at);
    });
}

Change change_between(std::span<const Estimate> a, std::span<const Estimate> b) {
    const SideFigure before = figure_of(a);
    const SideFigure after = figure_of(b);
    Change change{before.value, after.value, welch_noise(before, after)};
    if ((a.size() == 1) != (b.size() == 1)) {
        // A lone run is taken to vary as much as one of the other side's: a prediction interval.
        const SideFigure& several = a.size() == 1 ? after : before;
        change.noise =
            std::max(change.noise, t_quantile(several.freedom) * std::sqrt(several.between_runs + several.variance));
    }
    return change;
}

Verdict verdict_on(const Change& change, const Thresholds& thresholds) {
    const double limit = thresholds.limit(change);
    if (change.value() > limit && change.low() > 0) return Verdict::slower;
    if (change.value() < -limit && change.high() < 0) return Verdict::faster;
    return change.high() <= limit ? Verdict::not_slower : Verdict::inconclusive;
}

}  // namespace visor::compare

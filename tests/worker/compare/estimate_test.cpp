// The verdicts' error rates, on simulated runs. docs/compare.md quotes what these tests print.

#include "worker/compare/estimate.hpp"

#include <array>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace visor::compare {
namespace {

// Standard deviations, as shares of the frame time.
struct Machine {
    double between_frames = 0;
    double correlation = 0;  // of a frame with the one before
    double between_runs = 0;
};

struct Rates {
    double slower = 0;
    double inconclusive = 0;
    double passed = 0;
    double missed = 0;  // the interval did not hold the true change
};

class Simulation {
public:
    static constexpr int trials = 10000;

    // Making the frames is the slow part, so trials draw from a stock of runs.
    explicit Simulation(Machine machine) : machine_(machine) {
        std::vector<Time> times(600);
        for (Estimate& run : stock_) {
            double drift = normal_(random_);
            for (Time& time : times) {
                const double rho = machine.correlation;
                drift = rho * drift + std::sqrt(1 - rho * rho) * normal_(random_);
                const double hitch = random_() % 100 == 0 ? 5 : 1;
                time = std::llround(frame * hitch * std::exp(machine.between_frames * drift));
            }
            run = percentile_of(times, 50);
        }
    }

    Rates rates(std::size_t runs_of_a, std::size_t runs_of_b, double factor) {
        std::array<int, 4> verdicts{};
        int missed = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const std::vector<Estimate> a = side(runs_of_a, 1);
            const Change change = change_between(a, side(runs_of_b, factor));
            ++verdicts.at(raw(verdict_on(change, {})));
            missed += std::abs(change.value() - (factor - 1) * frame) > change.noise ? 1 : 0;
        }
        const auto percent = [](int count) { return 100.0 * count / trials; };
        const Rates rates{percent(verdicts[0]), percent(verdicts[1]), percent(verdicts[2] + verdicts[3]),
                          percent(missed)};
        std::cout << fmt::format(
            "frames {} correlation {} runs {}, {} against {}, x{}: pass {} inconclusive {} slower {}, missed {}\n",
            machine_.between_frames, machine_.correlation, machine_.between_runs, runs_of_a, runs_of_b, factor,
            rates.passed, rates.inconclusive, rates.slower, rates.missed);
        return rates;
    }

private:
    static constexpr double frame = 10e6;

    std::vector<Estimate> side(std::size_t count, double factor) {
        std::vector<Estimate> runs(count);
        for (Estimate& run : runs) {
            const Estimate& drawn = stock_.at(random_() % stock_.size());
            const double scale = factor * std::exp(machine_.between_runs * normal_(random_));
            run = {drawn.value * scale, drawn.variance * scale * scale};
        }
        return runs;
    }

    Machine machine_;
    std::mt19937_64 random_{4};
    std::normal_distribution<> normal_;
    std::array<Estimate, 500> stock_;
};

// In percent: one tail of a 99% interval.
constexpr double most_false_passes = 0.5;

TEST(Verdicts, OnAQuietMachineAreRight) {
    Simulation simulation({0.05, 0.9, 0.01});
    for (const std::size_t runs : {1, 3, 5}) {
        const Rates unchanged = simulation.rates(runs, runs, 1);
        EXPECT_GE(unchanged.passed, runs == 3 ? 85 : 99);
        EXPECT_EQ(unchanged.slower, 0);
        const Rates slowed = simulation.rates(runs, runs, 1.2);
        EXPECT_GE(slowed.slower, 99);
        EXPECT_EQ(slowed.passed, 0);
    }
}

TEST(Verdicts, OnANoisyMachineAreInconclusiveRatherThanWrong) {
    for (const double between_runs : {0.05, 0.15}) {
        Simulation simulation({0.05, 0.9, between_runs});
        for (const std::size_t runs : {2, 3, 5, 10}) {
            const Rates unchanged = simulation.rates(runs, runs, 1);
            EXPECT_LE(unchanged.slower, 1);
            EXPECT_LE(unchanged.missed, 2);
            EXPECT_LE(simulation.rates(runs, runs, 1.2).passed, most_false_passes);
        }
    }
}

TEST(Verdicts, OfOneRunAllowForFramesThatDriftTogether) {
    Simulation simulation({0.10, 0.99, 0});
    const Rates unchanged = simulation.rates(1, 1, 1);
    EXPECT_LE(unchanged.slower, 5);
    EXPECT_LE(unchanged.missed, 10);
    EXPECT_LE(simulation.rates(1, 1, 1.2).passed, most_false_passes);
}

TEST(Verdicts, OfOneRunBorrowTheOtherSidesSpread) {
    Simulation simulation({0.01, 0, 0.05});
    EXPECT_LE(simulation.rates(5, 1, 1).missed, 2);
    EXPECT_LE(simulation.rates(1, 5, 1).missed, 2);
    EXPECT_LE(simulation.rates(5, 1, 1.2).passed, 0.1);
    // What the warning about one run a side is for.
    EXPECT_GE(simulation.rates(1, 1, 1.2).passed, 1);
}

TEST(Verdicts, NeedBothThresholdsToBeExceeded) {
    EXPECT_EQ(verdict_on({100, 120, 5}, {10, 0}), Verdict::slower);
    EXPECT_EQ(verdict_on({100, 120, 5}, {10, 30}), Verdict::not_slower);
    EXPECT_EQ(verdict_on({100, 120, 5}, {30, 10}), Verdict::not_slower);
    EXPECT_EQ(verdict_on({100, 120, 25}, {10, 0}), Verdict::inconclusive);
    EXPECT_EQ(verdict_on({100, 108, 5}, {10, 0}), Verdict::inconclusive);
    EXPECT_EQ(verdict_on({100, 80, 5}, {10, 0}), Verdict::faster);
}

TEST(Estimates, OfSeveralRunsGiveWelchsInterval) {
    // Each side's variance is 1/3 with 2 degrees of freedom, which makes 4, for which t is 4.604.
    const std::vector<Estimate> a{{9}, {10}, {11}};
    const std::vector<Estimate> b{{19}, {20}, {21}};
    EXPECT_DOUBLE_EQ(change_between(a, b).value(), 10);
    EXPECT_NEAR(change_between(a, b).noise, 4.604 * std::sqrt(2.0 / 3), 1e-6);
}

TEST(Estimates, TakePercentilesByNearestRankFromEnoughFrames) {
    std::vector<Time> times(1000);
    std::iota(times.rbegin(), times.rend(), 1);
    EXPECT_EQ(percentile_of(times, 50).value, 500);
    EXPECT_EQ(percentile_of(times, 99.9).value, 999);
    EXPECT_EQ(least_frames(50), 30);
    EXPECT_EQ(least_frames(99), 500);
    EXPECT_EQ(least_frames(99.9), 5000);
}

}  // namespace
}  // namespace visor::compare

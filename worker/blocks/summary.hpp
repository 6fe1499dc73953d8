// Statistics of a set of zones, which can be merged with another set's.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "worker/model/basics.hpp"

namespace visor {

struct Summary {
    static constexpr std::size_t buckets = 40;

    std::uint64_t count = 0;
    Time total = 0;
    Time self = 0;
    Time min = max_time;
    Time max = 0;
    double sum_of_squares = 0;
    // Bucket n counts lengths from 2^n to 2^(n+1) - 1 ns. The first also has 0, the last all longer ones.
    std::array<std::uint64_t, buckets> histogram{};

    void add(Time length, Time self_length) {
        ++count;
        total = wrapping_sum(total, length);
        self = wrapping_sum(self, self_length);
        min = std::min(min, length);
        max = std::max(max, length);
        sum_of_squares += static_cast<double>(length) * static_cast<double>(length);
        ++histogram[bucket_of(length)];
    }

    void add(const Summary& other) {
        count += other.count;
        total = wrapping_sum(total, other.total);
        self = wrapping_sum(self, other.self);
        min = std::min(min, other.min);
        max = std::max(max, other.max);
        sum_of_squares += other.sum_of_squares;
        for (std::size_t bucket = 0; bucket < histogram.size(); ++bucket) {
            histogram[bucket] += other.histogram[bucket];
        }
    }

    static std::size_t bucket_of(Time length) {
        return std::min<std::size_t>(63 - std::countl_zero(static_cast<std::uint64_t>(length) | 1), buckets - 1);
    }

    Time mean() const { return count == 0 ? 0 : total / static_cast<Time>(count); }

    double standard_deviation() const {
        if (count == 0) return 0;
        const double average = static_cast<double>(total) / static_cast<double>(count);
        return std::sqrt(std::max(0.0, sum_of_squares / static_cast<double>(count) - average * average));
    }

    // Only a forged file has sums that overflow; they must not be undefined behaviour.
    static Time wrapping_sum(Time a, Time b) {
        return static_cast<Time>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    }
};

}  // namespace visor

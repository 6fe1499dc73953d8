// How any number of lengths of time are spread, in bounded memory: percentiles and histograms.
#pragma once

#include <span>
#include <vector>

#include "worker/blocks/summary.hpp"

namespace visor {

struct TimeSpread {
    std::uint64_t count = 0;
    Time total = 0;
    Time mean = 0;
    Time deviation = 0;
    Time min = 0;
    Time max = 0;
    // By nearest rank.
    Time p50 = 0;
    Time p90 = 0;
    Time p99 = 0;
    Time p999 = 0;
    bool estimated = false;  // the percentiles are within 0.1%; all else is still exact

    bool operator==(const TimeSpread&) const = default;
};

// Every count is exact.
struct TimeHistogram {
    std::vector<Time> edges;            // rising, evenly on a log axis; one more than the bins, or none
    std::vector<std::uint64_t> all;     // in each bin
    std::vector<std::uint64_t> chosen;  // of those

    TimeRange bin(std::size_t index) const { return {edges[index], edges[index + 1] - 1}; }
};

class TimeTally {
public:
    // Up to this many, it keeps each length.
    static constexpr std::size_t most_exact = std::size_t{1} << 18;

    // A negative length is taken as 0.
    void add(Time length);
    void add(const TimeTally& other);

    TimeSpread spread() const;
    // The mean of the longest 1%, which is an estimate if the percentiles are.
    Time longest_percent() const;
    // Of its lengths, in at most `bins` bins. `chosen` has some of them.
    TimeHistogram histogram(const TimeTally& chosen, std::size_t bins) const;

private:
    bool is_exact() const { return summary_.count <= most_exact; }
    void count_in_bucket(std::size_t bucket, std::uint64_t count);
    void drop_lengths();
    std::vector<std::uint64_t> counts_between(std::span<const Time> edges) const;

    Summary summary_;
    std::vector<Time> lengths_;           // while it is exact
    std::vector<std::uint64_t> buckets_;  // afterwards
};

}  // namespace visor

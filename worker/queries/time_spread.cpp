#include "worker/queries/time_spread.hpp"

#include <numeric>

namespace visor {
namespace {

// Each doubling has 2^9 buckets, so the middle of one is within 0.1% of all that it holds.
constexpr int bucket_bits = 9;

std::size_t fine_bucket_of(Time length) {
    const auto bits = static_cast<std::uint64_t>(length);
    const int shift = std::max(0, 63 - std::countl_zero(bits | 1) - bucket_bits);
    return (static_cast<std::size_t>(shift) << bucket_bits) + (bits >> shift);
}

Time start_of_bucket(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket >> bucket_bits, 1) - 1;
    return static_cast<Time>((bucket - (shift << bucket_bits)) << shift);
}

Time middle_of_bucket(std::size_t bucket) {
    return (start_of_bucket(bucket) + start_of_bucket(bucket + 1)) / 2;
}

}  // namespace

void TimeTally::count_in_bucket(std::size_t bucket, std::uint64_t count) {
    if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
    buckets_[bucket] += count;
}

void TimeTally::drop_lengths() {
    for (const Time length : lengths_) {
        count_in_bucket(fine_bucket_of(length), 1);
    }
    lengths_ = std::vector<Time>();
}

void TimeTally::add(Time length) {
    length = std::clamp<Time>(length, 0, max_time);
    summary_.add(length, 0);
    if (is_exact()) return lengths_.push_back(length);
    if (!lengths_.empty()) drop_lengths();
    count_in_bucket(fine_bucket_of(length), 1);
}

void TimeTally::add(const TimeTally& other) {
    summary_.add(other.summary_);
    lengths_.insert(lengths_.end(), other.lengths_.begin(), other.lengths_.end());
    if (is_exact()) return;
    drop_lengths();
    for (std::size_t bucket = other.buckets_.size(); bucket-- > 0;) {
        count_in_bucket(bucket, other.buckets_[bucket]);
    }
}

TimeSpread TimeTally::spread() const {
    const std::uint64_t count = summary_.count;
    if (count == 0) return {};
    std::vector<Time> lengths = lengths_;
    const auto percentile = [&](std::uint64_t per_mille) {
        std::uint64_t below = (count * per_mille + 999) / 1000 - 1;
        if (is_exact()) {
            std::nth_element(lengths.begin(), lengths.begin() + static_cast<std::ptrdiff_t>(below), lengths.end());
            return lengths[below];
        }
        std::size_t bucket = 0;
        for (; buckets_[bucket] <= below; ++bucket) {
            below -= buckets_[bucket];
        }
        return std::clamp(middle_of_bucket(bucket), summary_.min, summary_.max);
    };
    return {count,           summary_.total,  summary_.mean(), std::llround(summary_.standard_deviation()),
            summary_.min,    summary_.max,    percentile(500), percentile(900),
            percentile(990), percentile(999), !is_exact()};
}

Time TimeTally::longest_percent() const {
    const std::uint64_t count = (summary_.count + 99) / 100;
    if (count == 0) return 0;
    std::vector<Time> longest(is_exact() ? count : 0);
    std::ranges::partial_sort_copy(lengths_, longest, std::greater());
    double sum = std::accumulate(longest.begin(), longest.end(), 0.0);
    std::uint64_t left = count;
    for (std::size_t bucket = buckets_.size(); bucket-- > 0;) {
        const std::uint64_t taken = std::min(left, buckets_[bucket]);
        sum += static_cast<double>(taken) * static_cast<double>(middle_of_bucket(bucket));
        left -= taken;
    }
    return std::clamp(static_cast<Time>(sum / static_cast<double>(count)), summary_.min, summary_.max);
}

std::vector<std::uint64_t> TimeTally::counts_between(std::span<const Time> edges) const {
    std::vector<std::uint64_t> counts(edges.size() - 1);
    const auto bin_of = [&](Time length) {
        return std::upper_bound(edges.begin() + 1, edges.end() - 1, length) - (edges.begin() + 1);
    };
    for (const Time length : lengths_) {
        ++counts[bin_of(length)];
    }
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        if (buckets_[bucket] > 0) counts[bin_of(start_of_bucket(bucket))] += buckets_[bucket];
    }
    return counts;
}

TimeHistogram TimeTally::histogram(const TimeTally& chosen, std::size_t bins) const {
    if (summary_.count == 0) return {};
    // Lengths that are all but equal get some axis on both sides.
    const Time margin = summary_.max - summary_.min < summary_.max / 50 ? summary_.max / 20 : 0;
    const Time first = summary_.min - margin;
    const Time end = summary_.max + margin + 1;
    // An edge inside a bucket would leave its count in doubt.
    const auto rounded_down = [&](Time edge) { return is_exact() ? edge : start_of_bucket(fine_bucket_of(edge)); };

    std::vector<Time> edges{rounded_down(first)};
    const auto low = static_cast<double>(std::max<Time>(first, 1));
    for (std::size_t bin = 1; bin < bins; ++bin) {
        const double share = static_cast<double>(bin) / static_cast<double>(bins);
        const Time edge = rounded_down(std::llround(low * std::pow(static_cast<double>(end) / low, share)));
        if (edge > edges.back() && edge < end) edges.push_back(edge);
    }
    edges.push_back(end);
    return {edges, counts_between(edges), chosen.counts_between(edges)};
}

}  // namespace visor

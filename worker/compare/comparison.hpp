// Compares two sides, A before and B after, by time per frame. docs/compare.md explains the method.
#pragma once

#include <stop_token>

#include "worker/compare/estimate.hpp"
#include "worker/compare/run.hpp"

namespace visor::compare {

struct Options {
    static constexpr std::size_t max_rows = 2000;

    // If none: the frames, then the zones and GPU zones that take the most time and whose names match `filter`.
    std::vector<Subject> subjects;
    std::string filter;
    double percentile = 50;
    Thresholds thresholds;
    // For the times of the subjects that are measured in one reading of a run. One subject may need more.
    std::size_t memory_bytes = std::size_t{64} << 20;
};

struct Row {
    Subject subject;
    std::uint32_t color = 0;  // these two as in Site
    bool waiting = false;
    bool in_a = false;
    bool in_b = false;
    // The percentile is 0 in some run, as for a zone that most frames lack, so the figures are means.
    bool by_mean = false;
    Change change;               // a side that lacks the subject has 0
    double limit = 0;            // that the thresholds set for it
    std::vector<double> a_runs;  // each run's figure
    std::vector<double> b_runs;
    Verdict verdict = Verdict::inconclusive;
    std::vector<std::string> reasons;  // why it is inconclusive; printable
    bool is_in_doubt = false;          // they are faults of the data rather than noise, so the figures may be wrong
};

// A fact about the machine that is not the same in all runs.
struct Difference {
    std::string name;
    std::string a;  // the side's values; printable
    std::string b;
};

struct Comparison {
    std::vector<Row> rows;              // as the subjects were given, or else frames first
    std::vector<std::size_t> a_frames;  // of each run
    std::vector<std::size_t> b_frames;
    bool by_run = false;  // no run marks frames, so each stands for one
    std::vector<Difference> differences;
    std::vector<std::string> warnings;
};

// After a stop, the answer means nothing. Throws FormatError, whose text names the run.
Comparison compare(const Sides& sides, const Options& options, const std::stop_token& stop = {});

// A subject's times per frame, in bins that both sides share. The last also has the rare outliers beyond it.
struct Distributions {
    static constexpr std::size_t bins = 48;

    TimeRange range;
    bool is_clipped = false;  // there are such outliers
    std::vector<double> a;    // each bin's share of the side's frames; empty if it has none
    std::vector<double> b;
};

Distributions distributions_of(const Sides& sides, const Subject& subject, const std::stop_token& stop = {});

// "frame time", or the name made printable.
std::string subject_name(const Subject& subject);
// The same, marked if its figures are means.
std::string row_label(const Row& row);
// "slower"; "only in B", which is inconclusive; "no change" or "within limit", which are kinds of "not slower".
std::string_view verdict_text(const Row& row);
// "+12.5%". Empty if `whole` is 0.
std::string format_percent(double part, double whole);
// "±1.5%" of A, or a time if A is 0.
std::string format_noise(const Change& change);
// Figures are within the range of Time, but the ends of an interval need not be.
Time rounded_time(double nanoseconds);

}  // namespace visor::compare

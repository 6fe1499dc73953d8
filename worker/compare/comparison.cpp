#include "worker/compare/comparison.hpp"

#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "worker/compare/run_frames.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor::compare {
namespace {

// However many names and frames there are, a run's zones are decoded about this often at most.
constexpr std::size_t most_readings = 8;
// With no frames there is no other evidence of the noise.
constexpr std::size_t least_runs_without_frames = 3;

// A's, then B's.
std::vector<const Run*> runs_of(const Sides& sides) {
    std::vector<const Run*> runs;
    for (const std::vector<Run>* side : {&sides.a, &sides.b}) {
        std::ranges::transform(*side, std::back_inserter(runs), [](const Run& run) { return &run; });
    }
    return runs;
}

bool has_no_frames(const Sides& sides) {
    return std::ranges::all_of(runs_of(sides), [](const Run* run) { return frame_sets(*run->snapshot).empty(); });
}

// One run at a time, so that memory does not grow with their number.
void for_each_run(const Sides& sides, const std::stop_token& stop,
                  const std::function<void(std::size_t, const Run&, const RunFrames&)>& visit) {
    const bool by_run = has_no_frames(sides);
    const std::vector<const Run*> runs = runs_of(sides);
    for (std::size_t index = 0; index < runs.size() && !stop.stop_requested(); ++index) {
        try {
            visit(index, *runs[index], RunFrames(*runs[index], by_run, stop));
        } catch (const FormatError& error) {
            throw FormatError(runs[index]->name + ": " + error.what());
        }
    }
}

// ---- Which rows ----

bool matches_filter(std::string_view name, std::string_view filter) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    const auto same = [&](char a, char b) { return lower(a) == lower(b); };
    return filter.empty() || std::search(name.begin(), name.end(), filter.begin(), filter.end(), same) != name.end();
}

void choose_rows(Comparison& comparison, const Sides& sides, const Options& options, const std::stop_token& stop) {
    struct Candidate {
        Subject::Kind kind;
        const Site* site;
        double weight;

        auto key() const { return std::tie(kind, site->title()); }
    };
    std::vector<Candidate> candidates;
    std::set<std::string> named_frames;
    std::size_t most_frames = 1;
    for_each_run(sides, stop, [&](std::size_t, const Run& run, const RunFrames& frames) {
        most_frames = std::max(most_frames, frames.count());
        for (const std::string& name : frames.named_frames()) {
            if (named_frames.size() < 64 && matches_filter(name, options.filter)) named_frames.insert(name);
        }
        for (const Subject::Kind kind : {Subject::Kind::zone, Subject::Kind::gpu_zone}) {
            const std::vector<double> weights = frames.weights(kind);
            for (std::size_t site = 0; site < weights.size(); ++site) {
                if (weights[site] > 0) candidates.push_back({kind, run.snapshot->sites[site].get(), weights[site]});
            }
        }
        // Of each name, the heaviest stays.
        std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
            return a.key() != b.key() ? a.key() < b.key() : a.weight > b.weight;
        });
        const auto same_name = [](const Candidate& a, const Candidate& b) { return a.key() == b.key(); };
        candidates.erase(std::unique(candidates.begin(), candidates.end(), same_name), candidates.end());
    });

    const std::size_t room = std::clamp<std::size_t>(most_readings * options.memory_bytes / sizeof(Time) / most_frames,
                                                     most_readings, Options::max_rows);
    std::erase_if(candidates,
                  [&](const Candidate& each) { return !matches_filter(each.site->title(), options.filter); });
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::weight);
    if (candidates.size() > room) {
        comparison.warnings.push_back(fmt::format("of {}, only the {} that take the most time are compared",
                                                  format_count(candidates.size(), "zone"), format_count(room)));
        candidates.resize(room);
    }
    if (!comparison.by_run) comparison.rows.emplace_back();
    for (const std::string& name : named_frames) {
        comparison.rows.push_back({{Subject::Kind::frames, name}});
    }
    for (const Candidate& each : candidates) {
        comparison.rows.push_back({{each.kind, each.site->title()}, each.site->color, each.site->waiting});
    }
}

// ---- Their figures ----

// Of one subject in one run.
struct Finding {
    Estimate mean;
    Estimate percentile;
    bool is_present = false;
    std::string doubt;
};

Finding examine(Sample& sample, const Subject& subject, double percentile, bool by_run) {
    Finding finding{.is_present = std::ranges::any_of(sample.times, [](Time time) { return time > 0; })};
    const std::size_t count = sample.times.size();
    if (count > 0) {
        finding.mean = mean_of(sample.times);
        finding.percentile = percentile_of(sample.times, percentile);
    }
    if (by_run && subject.kind == Subject::Kind::frames) {
        finding.doubt = "it marks no frames; choose a zone";
    } else if (!by_run && count < least_frames(percentile)) {
        finding.doubt = fmt::format("it has {} to compare, and {} are needed", format_count(count, "frame"),
                                    format_count(least_frames(percentile)));
    } else if (!finding.is_present) {
        finding.doubt = fmt::format("it has no {} \"{}\" in what is compared",
                                    subject.kind == Subject::Kind::gpu_zone ? "GPU zone" : "zone", shown(subject.name));
    } else if (sample.is_cut) {
        finding.doubt = fmt::format("a zone \"{}\" lost its beginning or its end", shown(subject.name));
    }
    return finding;
}

std::vector<Finding> examine_run(const Run& run, const RunFrames& frames, std::span<const Subject> subjects,
                                 const Options& options, bool by_run) {
    const std::string cpu_doubt = frames.doubt_about(Subject::Kind::zone);
    const std::string gpu_doubt = frames.doubt_about(Subject::Kind::gpu_zone);
    const std::size_t at_once = std::max<std::size_t>(1, options.memory_bytes / sizeof(Time) / (frames.cells() + 1));
    std::vector<Finding> findings(subjects.size());
    for (std::size_t first = 0; first < subjects.size(); first += at_once) {
        const std::span<const Subject> part = subjects.subspan(first, std::min(at_once, subjects.size() - first));
        std::vector<Sample> samples = frames.measure(part);
        parallel_for(part.size(), [&](std::size_t index) {
            Finding& finding = findings[first + index];
            finding = examine(samples[index], part[index], options.percentile, by_run);
            const std::string& doubt = part[index].kind == Subject::Kind::gpu_zone ? gpu_doubt : cpu_doubt;
            if (!doubt.empty()) finding.doubt = doubt;
            if (!finding.doubt.empty()) finding.doubt = run.name + ": " + finding.doubt;
        });
    }
    return findings;
}

void conclude(Row& row, std::span<const Finding> findings, std::size_t runs_of_a, const Options& options, bool by_run) {
    row.by_mean = !by_run && std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.is_present && finding.percentile.value == 0;
    });
    std::vector<Estimate> estimates;
    for (const Finding& finding : findings) {
        const bool of_a = estimates.size() < runs_of_a;
        estimates.push_back(row.by_mean ? finding.mean : finding.percentile);
        (of_a ? row.a_runs : row.b_runs).push_back(estimates.back().value);
        (of_a ? row.in_a : row.in_b) |= finding.is_present;
        if (!finding.doubt.empty()) row.reasons.push_back(finding.doubt);
    }
    if (by_run && row.reasons.empty() && std::min(row.a_runs.size(), row.b_runs.size()) < least_runs_without_frames) {
        row.reasons.push_back(fmt::format("with no frames marked, each side needs {} runs", least_runs_without_frames));
    }
    row.change = change_between(std::span(estimates).first(runs_of_a), std::span(estimates).subspan(runs_of_a));
    row.limit = options.thresholds.limit(row.change);
    row.is_in_doubt = !row.reasons.empty();
    if (row.is_in_doubt) return;
    row.verdict = verdict_on(row.change, options.thresholds);
    if (row.verdict != Verdict::inconclusive) return;
    const auto worded = [&](double time) {
        return row.change.a > 0 ? format_percent(time, row.change.a) : format_time(rounded_time(time));
    };
    row.reasons.push_back(fmt::format("too noisy to tell: the change is between {} and {}, and the limit is {}",
                                      worded(row.change.low()), worded(row.change.high()), worded(row.limit)));
}

// ---- Warnings ----

void warn_of_differences(Comparison& comparison, const Sides& sides) {
    // Known names only, so that a fact which a later Visor adds, such as a date, raises no false alarm.
    for (const char* name :
         {"processor", "cores", "memory", "system", "kernel", "gpu", "driver", "resolution", "present mode"}) {
        const auto values_in = [&](const std::vector<Run>& side) {
            std::set<std::string> values;
            for (const Run& run : side) {
                const std::vector<HostFact> facts = list_of<HostFact>(*run.snapshot);
                const auto fact = std::ranges::find(facts, name, &HostFact::name);
                values.insert(fact != facts.end() ? shown(fact->value) : "none recorded");
            }
            return values;
        };
        const std::set<std::string> a = values_in(sides.a);
        const std::set<std::string> b = values_in(sides.b);
        if (a == b && a.size() == 1) continue;
        comparison.differences.push_back(
            {name, fmt::to_string(fmt::join(a, " and ")), fmt::to_string(fmt::join(b, " and "))});
    }
    const RecordingInfo& a = sides.a.front().snapshot->info;
    const RecordingInfo& b = sides.b.front().snapshot->info;
    if (sides.a.size() + sides.b.size() == 2 && a.started_unix_ns != b.started_unix_ns) {
        comparison.warnings.emplace_back("one run a side cannot show how much runs differ by chance");
    }
}

}  // namespace

Comparison compare(const Sides& sides, const Options& options, const std::stop_token& stop) {
    if (sides.a.empty() || sides.b.empty()) throw std::invalid_argument("each side of a comparison needs a run");
    Comparison comparison{.by_run = has_no_frames(sides)};
    warn_of_differences(comparison, sides);
    std::vector<Row>& rows = comparison.rows;
    for (const Subject& subject : options.subjects) {
        if (std::ranges::count(rows, subject, &Row::subject) == 0) rows.push_back({subject});
    }
    if (rows.empty()) choose_rows(comparison, sides, options, stop);
    std::vector<Subject> subjects(rows.size());
    std::ranges::transform(rows, subjects.begin(), &Row::subject);

    std::vector<std::vector<Finding>> findings(rows.size());
    for_each_run(sides, stop, [&](std::size_t index, const Run& run, const RunFrames& frames) {
        (index < sides.a.size() ? comparison.a_frames : comparison.b_frames).push_back(frames.count());
        std::vector<Finding> found = examine_run(run, frames, subjects, options, comparison.by_run);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            findings[row].push_back(std::move(found[row]));
        }
    });
    if (stop.stop_requested()) return {};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        conclude(rows[row], findings[row], sides.a.size(), options, comparison.by_run);
    }
    // A block at the edge of a range can have zones that are in none of its frames.
    std::erase_if(rows, [&](const Row& row) {
        return options.subjects.empty() && row.subject != Subject{} && !row.in_a && !row.in_b;
    });
    return comparison;
}

Distributions distributions_of(const Sides& sides, const Subject& subject, const std::stop_token& stop) {
    std::vector<Time> a;
    std::vector<Time> b;
    for_each_run(sides, stop, [&](std::size_t index, const Run&, const RunFrames& frames) {
        const std::vector<Sample> samples = frames.measure({&subject, 1});
        std::ranges::copy(samples.front().times, std::back_inserter(index < sides.a.size() ? a : b));
    });

    Distributions result{{max_time, 0}};
    for (std::vector<Time>* times : {&a, &b}) {
        if (std::ranges::all_of(*times, [](Time time) { return time == 0; })) times->clear();
        if (times->empty()) continue;
        // One hitch must not squeeze all other frames into one bin. A zone that is rare keeps its scale.
        std::ranges::sort(*times);
        const Time p99 = (*times)[(times->size() * 99 + 99) / 100 - 1];
        const Time top = p99 == 0 ? times->back() : std::min(times->back(), p99 + (p99 - times->front()) / 2);
        result.range = {std::min(result.range.start, times->front()), std::max(result.range.end, top)};
    }
    if (result.range.length() < 0) return {};
    const Time margin = std::max<Time>({1, result.range.length() / 24, result.range.end / 200});
    result.range = {std::max<Time>(0, result.range.start - margin), result.range.end + margin};

    const auto shares_of = [&](const std::vector<Time>& times) {
        std::vector<double> shares(times.empty() ? 0 : Distributions::bins);
        for (const Time time : times) {
            result.is_clipped |= time > result.range.end;
            const double along =
                static_cast<double>(time - result.range.start) / static_cast<double>(result.range.length());
            const double bin = std::min<double>(along * Distributions::bins, Distributions::bins - 1);
            shares[static_cast<std::size_t>(bin)] += 1 / static_cast<double>(times.size());
        }
        return shares;
    };
    result.a = shares_of(a);
    result.b = shares_of(b);
    return result;
}

std::string subject_name(const Subject& subject) {
    if (!subject.name.empty()) return shown(subject.name);
    return subject.kind == Subject::Kind::frames ? "frame time" : "(unnamed)";
}

std::string row_label(const Row& row) {
    return subject_name(row.subject) + (row.by_mean ? " (mean)" : "");
}

std::string_view verdict_text(const Row& row) {
    if (row.in_a != row.in_b && row.subject != Subject{}) return row.in_a ? "only in A" : "only in B";
    if (row.verdict == Verdict::not_slower && row.change.low() >= -row.limit) {
        return std::abs(row.change.value()) <= row.change.noise ? "no change" : "within limit";
    }
    constexpr std::array<std::string_view, 4> names{"slower", "inconclusive", "not slower", "faster"};
    return names.at(raw(row.verdict));
}

std::string format_percent(double part, double whole) {
    if (whole == 0) return {};
    const double percent = 100 * part / whole;
    if (std::abs(percent) < 0.05) return "0.0%";
    return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 99.95 ? 1 : 0);
}

std::string format_noise(const Change& change) {
    std::string text = format_percent(change.noise, change.a);
    if (text.starts_with('+')) text.erase(0, 1);
    return "±" + (text.empty() ? format_time(rounded_time(change.noise)) : text);
}

Time rounded_time(double nanoseconds) {
    constexpr auto most = static_cast<double>(max_time);
    return std::llround(std::clamp(nanoseconds, -most, most));
}

}  // namespace visor::compare

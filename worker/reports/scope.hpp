// The times that a report covers: all of a capture, or the sections that have one label.
#pragma once

#include <span>

#include "worker/history/snapshot.hpp"
#include "worker/model/activity.hpp"

namespace visor {

class ReportScope {
public:
    // Ranges that overlap or touch become one.
    explicit ReportScope(std::vector<TimeRange> ranges);

    // In order of time.
    std::span<const TimeRange> ranges() const { return ranges_; }
    // From the first to the last. There must be one.
    TimeRange extent() const { return {ranges_.front().start, ranges_.back().end}; }
    Time length() const;

    bool contains(TimeRange range) const;
    // What is left of `range` within the scope. Where it only touches the scope, nothing is.
    std::vector<TimeRange> parts_of(TimeRange range) const;
    bool overlaps(TimeRange range) const { return !parts_of(range).empty(); }

private:
    std::vector<TimeRange> ranges_;
};

struct SectionName {
    std::string label;
    std::optional<std::string> category;  // none: any

    bool is_of(const Section& section) const {
        return section.label == label && section.category == category.value_or(section.category);
    }
    // "\"caves\"", or "\"caves\" (level)"
    std::string quoted() const;
};

// Throws std::runtime_error, which lists the sections that there are, if none has the name.
ReportScope scope_of_sections(const Snapshot& snapshot, const SectionName& name);

}  // namespace visor

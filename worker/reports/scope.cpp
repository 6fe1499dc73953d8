#include "worker/reports/scope.hpp"

#include <set>

#include <fmt/format.h>

#include "worker/queries/records.hpp"

namespace visor {

ReportScope::ReportScope(std::vector<TimeRange> ranges) {
    std::ranges::sort(ranges, {}, &TimeRange::start);
    for (const TimeRange range : ranges) {
        if (ranges_.empty() || ranges_.back().end < range.start) ranges_.push_back(range);
        ranges_.back().end = std::max(ranges_.back().end, range.end);
    }
}

Time ReportScope::length() const {
    Time length = 0;
    for (const TimeRange range : ranges_) {
        length += range.length();
    }
    return length;
}

bool ReportScope::contains(TimeRange range) const {
    const auto found = std::ranges::lower_bound(ranges_, range.end, {}, &TimeRange::end);
    return found != ranges_.end() && found->contains(range);
}

std::vector<TimeRange> ReportScope::parts_of(TimeRange range) const {
    std::vector<TimeRange> parts;
    for (auto at = std::ranges::lower_bound(ranges_, range.start, {}, &TimeRange::end);
         at != ranges_.end() && at->start <= range.end; ++at) {
        const TimeRange part = range.within(*at);
        if (part.length() > 0 || part == range || part == *at) parts.push_back(part);
    }
    return parts;
}

std::string SectionName::quoted() const {
    return fmt::format("\"{}\"{}", label, category && !category->empty() ? " (" + *category + ")" : "");
}

ReportScope scope_of_sections(const Snapshot& snapshot, const SectionName& name) {
    std::vector<TimeRange> ranges;
    std::set<std::string> others;
    for (const Section& section : intervals_in<Section>(snapshot, snapshot.range)) {
        if (name.is_of(section)) {
            ranges.push_back(range_of(section).within(snapshot.range));
        } else {
            others.insert(SectionName{section.label, section.category}.quoted());
        }
    }
    if (!ranges.empty()) return ReportScope(std::move(ranges));
    throw std::runtime_error(fmt::format("there is no section {}: the capture has {}{}", name.quoted(),
                                         others.empty() ? "none" : "", fmt::join(others, ", ")));
}

}  // namespace visor

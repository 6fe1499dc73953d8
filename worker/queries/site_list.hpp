// Filtering and sorting a list of statistics.
#pragma once

#include <string_view>

#include "worker/queries/statistics.hpp"

namespace visor {

// Whatever the case of their ASCII letters.
bool holds_text(std::string_view whole, std::string_view part);

// Keeps the sites whose name or file name holds `text`, whatever the case of its ASCII letters. A site
// with no name goes by its function.
void filter_sites(std::vector<SiteStatistics>& list, const Snapshot& snapshot, std::string_view text);

enum class SiteColumn : std::uint8_t {
    name,
    context,
    count,
    total,
    self,
    mean,
    min,
    max,
    draws,
    dispatches,
    barriers,
    location
};

// Stable.
void sort_sites(std::vector<SiteStatistics>& list, const Snapshot& snapshot, SiteColumn column, bool descending);

}  // namespace visor

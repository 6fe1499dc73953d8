// All that is known of one lock use, job, fiber run, span or section.
#pragma once

#include "overlay/views/zone_details.hpp"

namespace visor {

// For the query thread.
ZoneDetails describe_activity(const Snapshot& snapshot, const Activity& activity, const std::stop_token& stop);

// One line on the chief of a crowd: "Longest: decode, 1.20 ms". Reads no blocks.
std::string describe_chief(const Snapshot& snapshot, const Activity& activity);

}  // namespace visor

// Hitches, crashes and stalls in words, the same in the overlay and in the reports. Each text is one
// line, with the game's names made printable.
#pragma once

#include <string>

#include "worker/model/facts.hpp"
#include "worker/model/hitch.hpp"
#include "worker/queries/thread_states.hpp"

namespace visor {

// "81.0 ms: load texture +78.2 ms, main thread"
std::string hitch_line(const Snapshot& snapshot, const Hitch& hitch);

// "load texture", "outside any zone", "job find paths in its queue"
std::string cause_name(const Snapshot& snapshot, const Cause& cause);
// "loader, holding lock world, 1,200 allocations". May be empty.
std::string cause_circumstances(const Snapshot& snapshot, const Cause& cause);
// "+78.2 ms"
std::string format_excess(Time excess);

// "SIGSEGV (signal 11) at address 0x0, on main thread", "no frame has ended for 5.00 s"
std::string incident_line(const Snapshot& snapshot, const Incident& incident);
// "update > load texture", or "outside any zone"
std::string zone_path(const Snapshot& snapshot, const ThreadState& state);
// Such as "waits for lock world, held by loader" and "holds lock assets".
std::vector<std::string> state_remarks(const Snapshot& snapshot, const ThreadState& state);

}  // namespace visor

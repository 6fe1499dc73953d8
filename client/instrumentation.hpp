// What Visor's own timers, layer and threads need from the client, beyond the public calls.
// All of it is safe from any thread.
#pragma once

#include <string_view>

#include <visor/visor.h>

#include "client/units.hpp"

namespace visor {

// The calling thread's track, or none if nothing is being recorded. Counts as a first use.
TrackId current_track();

// Each returns none if nothing is being recorded, and counts as a first use.
SiteId site_id(VisorSite& site);
SiteId site_id(std::string_view name, std::string_view function = {}, std::string_view file = {},
               std::uint32_t line = 0);

// A main frame that the game did not mark. Ignored once the game has marked one itself.
void record_inferred_frame();

// Around a call of the driver that compiles shaders. End it with visor_zone_end.
VisorZone begin_compilation_zone(std::string_view call);

void record_plot_in_bytes(std::string_view name, std::uint64_t bytes);

// Keeps the calling thread out of the recording, and gives it a name of up to 15 bytes in the OS.
void become_own_thread(const char* name);

// True in the child of a fork, and on Windows from ExitProcess on. Visor's locks may then be held for ever.
bool threads_are_gone();

}  // namespace visor

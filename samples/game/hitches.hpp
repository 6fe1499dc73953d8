// Four mistakes that games make, each on request, for Visor to explain.
#pragma once

#include <array>

#include "samples/game/jobs.hpp"
#include "samples/game/progress.hpp"
#include "samples/game/swarm.hpp"

namespace sample {

enum class Hitch { lock, job, allocations, gpu };

struct HitchName {
    const char* flag;
    const char* title;
};

// In the order of the enum, and of the keys 1 to 4.
constexpr std::array<HitchName, 4> hitch_names = {{{"lock", "Hitch: a held lock"},
                                                   {"job", "Hitch: a slow job"},
                                                   {"allocations", "Hitch: an allocation burst"},
                                                   {"gpu", "Hitch: a slow GPU pass"}}};

// Each costs the frame about `length`. Sleeps stand in for disks and for long work, so that it is
// as long on any machine.
using Milliseconds = std::chrono::milliseconds;

// Runs in the background, but keeps `progress` locked while it writes.
void autosave(Jobs& jobs, const Progress& progress, Milliseconds length);
// The frame waits for one job, while a longer one that it does not need runs beside it.
void plan_routes(Jobs& jobs, Milliseconds length);
// Copies all that it has written for each line that it adds.
void write_telemetry(std::span<const Drone> drones, Milliseconds length);
// How many times the renderer must draw the scene.
std::uint32_t reflection_count(Milliseconds length);

}  // namespace sample

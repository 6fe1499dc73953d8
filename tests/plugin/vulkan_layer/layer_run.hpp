// Starts games with `visor run`, and reads what was recorded.
#pragma once

#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

using Words = std::vector<std::string>;

// A path in the build tree, wherever that has been copied to.
std::string built(const std::string& path);

// The command `visor run FLAGS -- GAME`.
Words visor_run(Words flags, const Words& game);

// Visor's own lines in a game's stderr.
Words visor_lines(const std::string& err);

// Of the sites with this name, in order of start.
std::vector<Zone> zones_named(const Snapshot& capture, const std::string& name);
std::vector<GpuZone> gpu_zones_named(const Snapshot& capture, const std::string& name);
std::vector<Frame> main_frames_of(const Snapshot& capture);

}  // namespace visor

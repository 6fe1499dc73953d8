// Opens a .visor file.
#pragma once

#include <filesystem>

#include "worker/history/snapshot.hpp"

namespace visor {

// The file is mapped, and checked on all cores. One that was cut short opens up to its last whole block, with
// `truncated` set. Any other fault throws std::runtime_error, whose text names the file and the cause.
SnapshotPtr open_capture(const std::filesystem::path& path);

}  // namespace visor

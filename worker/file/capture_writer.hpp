// Writes a snapshot as a .visor file.
#pragma once

#include "worker/file/output_file.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

// It lets go of the snapshot before the first write, so that a slow disk holds no memory beyond the
// history's budget. Blocks that are gone before their turn are left out, and the capture starts later.
void write_capture(SnapshotPtr snapshot, OutputFile& file);

}  // namespace visor

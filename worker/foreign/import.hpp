// Reads a Chrome or a Fuchsia trace, plain or compressed with zstd. docs/import-export.md says what becomes of what.
#pragma once

#include "worker/file/capture_file.hpp"

namespace visor {

// An Importer for CaptureFile. Time and memory are linear in the size of the trace, but for sorting.
std::vector<std::string> import_trace(ByteSpan file, const std::function<void(ByteSpan)>& on_read, Snapshot& snapshot,
                                      Progress& progress);

}  // namespace visor

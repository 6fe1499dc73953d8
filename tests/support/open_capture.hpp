// For tests that only read a capture.
#pragma once

#include "worker/file/capture_file.hpp"

namespace visor {

inline SnapshotPtr open_capture(const std::filesystem::path& path) {
    return CaptureFile(path).latest();
}

}  // namespace visor

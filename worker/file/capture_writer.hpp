// Writes a snapshot as a .visor file.
#pragma once

#include <functional>

#include "worker/file/output_file.hpp"
#include "worker/file/progress.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

constexpr int max_zstd_level = 19;

struct WriteOptions {
    int zstd_level = 0;  // 0 copies the blocks as they are
    Progress* progress = nullptr;
};

// A truncated snapshot makes a truncated file.
// It lets go of the snapshot before the first write, so that a slow disk holds no memory beyond the
// history's budget. Blocks that are gone before their turn are left out, and the capture starts later.
void write_capture(SnapshotPtr snapshot, OutputFile& file, const WriteOptions& options = {});

// Opens STEM + EXTENSION, or STEM-2 + EXTENSION if that exists, and so on.
void open_new(OutputFile& file, const std::filesystem::path& stem, std::string_view extension);
// A file at `path` is replaced only once `write` has returned.
void replace_file(const std::filesystem::path& path, const std::function<void(OutputFile&)>& write);

// Replaces the file with all of the snapshot. Throws std::system_error or Cancelled.
void save_capture(const SnapshotPtr& snapshot, const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace visor

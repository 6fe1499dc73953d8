// A .visor file that stays open while a user looks at it. Any thread may call.
#pragma once

#include <filesystem>
#include <mutex>

#include "worker/file/progress.hpp"
#include "worker/history/snapshot_source.hpp"
#include "worker/model/facts.hpp"

namespace visor {

class MappedFile;

class CaptureFile final : public SnapshotSource {
public:
    // Fails as open_capture() does, or with Cancelled.
    explicit CaptureFile(std::filesystem::path path, Progress* progress = nullptr);

    const std::filesystem::path& path() const { return path_; }

    SnapshotPtr latest() override { return snapshot_; }
    SnapshotPtr freeze() override { return snapshot_; }
    std::size_t cache_bytes() const override { return std::size_t{256} << 20; }

    // Whether another program has written into the file, as `cp` does. The snapshot is then not to be trusted.
    // A file that was replaced by a new one, as Visor does it, has not changed.
    bool has_changed() const;
    // Throws std::runtime_error if it has. For after a result has been worked out, and before it is given.
    void check_unchanged() const;

    // Replaces the file's annotations, at a cost that does not depend on its size. The snapshot keeps those
    // that it was opened with. On failure the file is as it was, and std::runtime_error names the cause.
    void store_notes(const std::vector<Note>& notes);

private:
    std::filesystem::path path_;
    mutable std::mutex mutex_;
    std::shared_ptr<MappedFile> mapping_;
    SnapshotPtr snapshot_;
    std::size_t ending_offset_ = 0;  // of the notes that were stored last, or else of the end block
};

}  // namespace visor

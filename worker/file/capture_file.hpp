// A .visor file, or another tool's trace, that stays open while a user looks at it. Any thread may call.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>

#include "worker/file/progress.hpp"
#include "worker/history/snapshot_source.hpp"
#include "worker/model/facts.hpp"

namespace visor {

class MappedFile;

// Fills the snapshot from another tool's file, telling `on_read` each part that it is done with. Returns a line for
// each kind of thing that it could not use, or throws std::runtime_error.
using Importer = std::vector<std::string> (*)(ByteSpan file, const std::function<void(ByteSpan)>& on_read, Snapshot&,
                                              Progress&);

class CaptureFile final : public SnapshotSource {
public:
    // The file is mapped, and checked on all cores. One that was cut short opens up to its last whole block, with
    // `truncated` set. Any other fault throws std::runtime_error, whose text names the file and the cause, or
    // Cancelled. `importer` gets a file that is no capture.
    explicit CaptureFile(std::filesystem::path path, Progress* progress = nullptr, Importer importer = nullptr);

    const std::filesystem::path& path() const { return path_; }
    bool is_imported() const { return !mapping_; }
    const std::vector<std::string>& import_remarks() const { return import_remarks_; }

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
    std::vector<std::string> import_remarks_;
    std::size_t ending_offset_ = 0;  // of the notes that were stored last, or else of the end block
};

}  // namespace visor

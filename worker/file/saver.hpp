// Saves histories in the background, one at a time.
#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include "worker/file/announce.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

// For one thread.
class Saver {
public:
    Saver(std::filesystem::path capture_dir, Announce announce);
    // Waits for the save that is running.
    ~Saver();
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;

    bool is_busy() const { return busy_; }

    // Waits for the previous save. An empty path means a new file in the capture folder. A file at
    // `path` is replaced only once the new one is whole.
    void start(SnapshotPtr snapshot, std::filesystem::path path);

private:
    const std::filesystem::path capture_dir_;
    const Announce announce_;
    std::atomic<bool> busy_{false};
    std::thread thread_;
};

}  // namespace visor

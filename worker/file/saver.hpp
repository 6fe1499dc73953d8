// Saves histories and parts of them, one at a time.
#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include "worker/file/announce.hpp"
#include "worker/history/snapshot.hpp"

namespace visor {

struct Save {
    enum class Reason : std::uint8_t { request, hitch, stall, crash };

    // Empty means a new file in the capture folder. A file here is replaced only once the new one is whole.
    std::filesystem::path path;
    SnapshotPtr snapshot;
    std::optional<TimeRange> range;  // or all of it
    Reason reason{};
};

struct SaverOptions {
    std::filesystem::path capture_dir;
    // No capture of a hitch or a stall is saved that would take its kind in the folder past this.
    std::uint64_t hitch_disk_bytes = std::uint64_t{512} << 20;
    // Called on the saver's thread with each whole file, but a crash's. May be null.
    void (*on_saved)(const std::filesystem::path&, Save::Reason) = nullptr;
};

// For one thread.
class Saver {
public:
    Saver(SaverOptions options, Announce announce);
    ~Saver() { wait(); }
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;

    bool is_busy() const { return busy_; }
    void wait();

    // In the background, after waiting for the previous one.
    void start(Save save);
    // On the calling thread, whatever else is being saved.
    void save_now(Save save);

private:
    std::filesystem::path write(Save save) const;

    const SaverOptions options_;
    const Announce announce_;
    std::atomic<bool> busy_{false};
    std::atomic<bool> has_complained_{false};  // of a capture that nobody asked for
    std::thread thread_;
};

}  // namespace visor

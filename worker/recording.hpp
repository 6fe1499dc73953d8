// One recording, from start to stop: the collector's thread, and the history and files that it feeds.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

#include "worker/file/announce.hpp"
#include "worker/history/history.hpp"

namespace visor {

struct RecordingOptions {
    std::size_t history_bytes = std::size_t{128} << 20;
    std::size_t pool_bytes = std::size_t{16} << 20;
    Time frame_budget = RecordingInfo().frame_budget;
    std::filesystem::path output;  // or empty
    std::filesystem::path capture_dir;
};

// A process has one at a time.
class Recording {
public:
    // Starts the process's recorder.
    Recording(const RecordingOptions& options, Announce announce);
    // Stops it, takes in what was written, completes the files and joins the threads.
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    // After the stop, its latest snapshot has all that it kept.
    const std::shared_ptr<History>& history() const { return history_; }

    // Any thread. The capture has all that the caller recorded before. An empty path means a new
    // file in the capture folder. Returns false if too many saves are waiting.
    bool save(std::filesystem::path path);

private:
    class Pipeline;

    void run(Pipeline& pipeline);

    std::shared_ptr<History> history_;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::filesystem::path> saves_;
    bool stopping_ = false;

    std::thread thread_;
};

}  // namespace visor

// One recording, from start to stop: the collector's thread, and how other threads reach it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "worker/history/history.hpp"
#include "worker/model/facts.hpp"
#include "worker/queries/game_statistics.hpp"
#include "worker/recording_options.hpp"

namespace visor {

class CrashHandler;
class Pipeline;
class Server;
class Watcher;

// A process has one at a time. Any thread may call.
class Recording {
public:
    // Starts the process's recorder.
    Recording(const RecordingOptions& options, Announce announce);
    // Stops it, takes in what was written, completes the files and joins the threads.
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    // The same without the joins: the threads go on to complete the files by themselves.
    void begin_to_stop();

    // After the stop, its latest snapshot has all that it kept.
    const std::shared_ptr<History>& history() const { return history_; }

    // With no snapshot, the capture has all that the caller recorded before. Returns false if too many
    // saves are waiting.
    bool save(Save save);
    // Waits until those are saved, and the captures of the hitches so far.
    void flush();

    // They replace the annotations of the history, and so of each later capture.
    void set_notes(const std::vector<Note>& notes);

    void set_sampling(std::uint32_t hz);

    // It may outlive the recording, but is closed by then.
    const std::shared_ptr<Server>& server() const { return server_; }

    // Null until soon after the first call.
    std::shared_ptr<const GameStatistics> statistics();

private:
    void run(Pipeline& pipeline);

    std::shared_ptr<History> history_;
    std::unique_ptr<CrashHandler> crash_handler_;
    std::unique_ptr<Watcher> watcher_;
    std::shared_ptr<Server> server_;

    std::mutex mutex_;
    std::condition_variable flushed_;
    std::vector<Save> saves_;
    BlockPtr notes_;
    std::optional<std::uint32_t> sample_hz_;  // that has been asked for
    std::size_t taken_saves_ = 0;             // that still wait in the pipeline
    bool wants_flush_ = false;
    bool stopping_ = false;

    std::thread thread_;
};

}  // namespace visor

// All that the collector's thread does in a recording: a pass, and then whatever has become due.
#pragma once

#include "worker/collector/collector.hpp"
#include "worker/collector/pace.hpp"
#include "worker/file/output_stream.hpp"
#include "worker/history/history.hpp"
#include "worker/hitches/triggers.hpp"
#include "worker/hitches/watcher.hpp"
#include "worker/host/cpu_load.hpp"
#include "worker/host/crash_handler.hpp"
#include "worker/recording_options.hpp"

namespace visor {

class Server;

// For one thread.
class Pipeline {
public:
    // Starts the process's recorder.
    Pipeline(const RecordingOptions& options, History& history, Watcher& watcher, Server& server, Announce announce);

    static constexpr std::size_t max_waiting_saves = 8;

    // Before the first pass. It reads files, which the game's thread should not wait for.
    void look_at_host();
    // Returns how long after its start the next is due.
    Time pass();
    // For when the recorder has been stopped.
    void finish();

    // The capture has all that was recorded before this call, and its hitches are explained. With a
    // snapshot of its own, it has that.
    void save(Save save);
    std::size_t waiting_saves() const { return unexamined_saves_.size() + examined_saves_.size() + saves_.size(); }
    // Finds the hitches so far, saves all that is waiting or would become due, and waits for that.
    void flush();

    void set_sampling(std::uint32_t hz);

    // To the history and the output.
    void add(const BlockPtr& block);

private:
    void seal();
    SnapshotPtr publish(bool with_tails);
    void watch();
    void examine_all();
    void start_round(bool hurried);
    void take_findings(bool wait);
    void check_for_stall();
    void save_crash(Crash crash);
    void queue_hitch_captures(Time due_by);
    void start_next_save();
    void save_all();

    const RecordingOptions options_;
    const Announce announce_;
    History& history_;
    Watcher& watcher_;
    Server& server_;
    std::optional<OutputStream> output_;
    Saver saver_;
    BlockBuilder builder_;
    SiteTable* sites_ = nullptr;
    std::unique_ptr<CpuLoad> cpu_load_;
    std::unique_ptr<Collector> collector_;
    std::optional<Pace> pace_;

    HitchCaptures hitch_captures_;
    CaptureAllowance stall_allowance_;
    Watchdog watchdog_;
    bool has_skipped_a_capture_ = false;

    // A save that was asked for goes through these in turn.
    std::vector<Save> unexamined_saves_;
    std::vector<Save> examined_saves_;  // by the watcher's present round
    std::deque<Save> saves_;
    std::optional<Incident> stall_;  // for the save of that reason

    Time sealed_at_ = 0;
    Time published_at_ = -max_time;
    Time wanted_at_ = -max_time;
    Time next_round_at_ = 0;
    Time watcher_cpu_ = 0;
    Time two_timer_reads_ = 0;
    bool was_wanted_ = false;  // at the last pass
    bool finished_ = false;
};

}  // namespace visor

#include "worker/recording.hpp"

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/recorder.hpp"
#include "worker/pipeline.hpp"
#include "worker/stream/server.hpp"

namespace visor {
namespace {

void place_collector(const RecordingOptions& options, const Announce& announce) {
    const auto attempt = [&](void (*set)(int), int value) {
        try {
            set(value);
        } catch (const std::system_error& error) {
            announce(error.what(), true);
        }
    };
    if (options.collector_priority != 0) attempt(set_thread_priority, options.collector_priority);
    if (options.collector_core >= 0) attempt(set_thread_core, options.collector_core);
}

// The recording goes on without it.
void listen_at_start(Server& server, const RecordingOptions& options, const Announce& announce) {
    const auto attempt = [&](const auto& listen) {
        try {
            listen();
        } catch (const std::runtime_error& error) {
            announce(error.what(), true);
        }
    };
    if (!options.listen.empty()) attempt([&] { server.listen(parse_address(options.listen)); });
    if (const std::optional<std::uint16_t> port = options.tracy_port) attempt([&] { server.listen_for_tracy(*port); });
}

}  // namespace

Recording::Recording(const RecordingOptions& options, Announce announce)
    : history_(std::make_shared<History>(options.history_bytes)),
      crash_handler_(options.handles_crashes ? std::make_unique<CrashHandler>() : nullptr),
      watcher_(std::make_unique<Watcher>(options.hitch_limit)),
      server_(std::make_shared<Server>(
          history_, options.token,
          GameControls{set_parameter, set_paused, [this](std::uint32_t hz) { set_sampling(hz); }}, announce)) {
    try {
        auto pipeline = std::make_unique<Pipeline>(options, *history_, *watcher_, *server_, announce);
        listen_at_start(*server_, options, announce);
        thread_ = std::thread([this, options, pipeline = std::move(pipeline), announce = std::move(announce)] {
            become_own_thread("visor collector");
            try {
                place_collector(options, announce);
                run(*pipeline);
            } catch (const std::exception& error) {
                announce(std::string("recording has failed: ") + error.what(), true);
            }
            const std::lock_guard lock(mutex_);
            stopping_ = true;
            flushed_.notify_all();
        });
    } catch (const std::exception&) {
        stop_recording();
        throw;
    }
}

Recording::~Recording() {
    begin_to_stop();
    thread_.join();
    server_->close();
}

void Recording::begin_to_stop() {
    stop_recording();
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_collector();
}

void Recording::set_notes(const std::vector<Note>& notes) {
    BlockPtr list = encode_list(notes);
    const std::lock_guard lock(mutex_);
    notes_.swap(list);
}

void Recording::set_sampling(std::uint32_t hz) {
    const std::lock_guard lock(mutex_);
    sample_hz_ = std::min(hz, Sampling::max_hz);
    wake_collector();
}

bool Recording::save(Save save) {
    const std::lock_guard lock(mutex_);
    if (saves_.size() + taken_saves_ >= Pipeline::max_waiting_saves) return false;
    saves_.push_back(std::move(save));
    wake_collector();
    return true;
}

void Recording::flush() {
    std::unique_lock lock(mutex_);
    wants_flush_ = true;
    wake_collector();
    flushed_.wait(lock, [this] { return !wants_flush_ || stopping_; });
}

std::shared_ptr<const GameStatistics> Recording::statistics() {
    return watcher_->statistics();
}

void Recording::run(Pipeline& pipeline) {
    pipeline.look_at_host();
    for (;;) {
        // Taken before the pass, so that the pass has all that came before each request.
        std::unique_lock lock(mutex_);
        for (Save& save : std::exchange(saves_, {})) {
            pipeline.save(std::move(save));
        }
        if (notes_) pipeline.add(std::exchange(notes_, nullptr));
        taken_saves_ = pipeline.waiting_saves();
        const bool flushing = wants_flush_;
        if (stopping_) break;
        const std::optional<std::uint32_t> sample_hz = std::exchange(sample_hz_, std::nullopt);
        lock.unlock();
        if (sample_hz) pipeline.set_sampling(*sample_hz);

        const OsTime start = read_os_time();
        const OsTime next_pass{raw(start) + pipeline.pass()};
        if (flushing) {
            pipeline.flush();
            lock.lock();
            wants_flush_ = false;
            flushed_.notify_all();
        } else {
            sleep_until(next_pass);
        }
    }
    pipeline.finish();
}

}  // namespace visor

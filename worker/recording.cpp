#include "worker/recording.hpp"

#include <chrono>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/collector/collector.hpp"
#include "worker/file/output_stream.hpp"
#include "worker/file/saver.hpp"

namespace visor {
namespace {

// Threads never wake the collector, since that would take a system call.
constexpr std::chrono::milliseconds pass_interval{4};
// The most that a killed game loses of its output file.
constexpr Time seal_interval = 1'000'000'000;
constexpr Time publish_interval = 30'000'000;
constexpr std::size_t max_waiting_saves = 8;

Time measure_two_timer_reads() {
    constexpr int pairs = 200;
    Time least = max_time;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const OsTime start = read_os_time();
        for (int read = 0; read < 2 * pairs; ++read) {
            read_ticks();
        }
        least = std::min(least, raw(read_os_time()) - raw(start));
    }
    return least / pairs;
}

RecordingInfo describe(const RecordingOptions& options) {
    const std::chrono::nanoseconds since_1970 = std::chrono::system_clock::now().time_since_epoch();
    return {program_name(), os_process_id(), since_1970.count(), options.frame_budget};
}

}  // namespace

// All that only the collector's thread touches.
class Recording::Pipeline {
public:
    Pipeline(const RecordingOptions& options, History& history, const Announce& announce)
        : history_(history),
          saver_(options.capture_dir, announce),
          builder_([this](const BlockPtr& block) { add(block); }) {
        if (!options.output.empty()) output_.emplace(options.output, announce);
        add(encode_info(describe(options)));
        history_.publish({}, 0, {});
    }

    void start(std::size_t pool_bytes) {
        const ClockSample origin = sample_clocks();
        Recorder& recorder = start_recording(pool_bytes);
        collector_ = std::make_unique<Collector>(recorder.writers, recorder.sites, builder_, sample_clocks, origin);
    }

    void pass() {
        collector_->collect();
        const Time now = collector_->now();
        const bool sealing = now - sealed_at_ >= seal_interval;
        if (sealing) seal();
        if (history_.is_wanted() && now - published_at_ >= publish_interval) wanted_at_ = now;
        // A reader that has just seen tails must not be handed a snapshot without them.
        if (sealing || wanted_at_ == now || history_.is_outdated()) publish(now - wanted_at_ < seal_interval);
    }

    void finish() {
        collector_->finish();
        add(encode_range(BlockType::end, {0, collector_->now()}));
        finished_ = true;
        publish(false);
    }

    bool is_saving() const { return saver_.is_busy(); }

    void save(std::filesystem::path path) {
        if (!finished_) seal();
        saver_.start(publish(!finished_), std::move(path));
    }

private:
    void add(const BlockPtr& block) {
        history_.add(block);
        if (output_) output_->add(block);
    }

    void seal() {
        history_.set_builder_bytes(builder_.memory_bytes());
        collector_->seal();
        sealed_at_ = collector_->now();
    }

    SnapshotPtr publish(bool with_tails) {
        published_at_ = collector_->now();
        if (two_timer_reads_ == 0) two_timer_reads_ = measure_two_timer_reads();
        const std::vector<BlockPtr> tails = with_tails ? builder_.tails(published_at_) : std::vector<BlockPtr>();
        return history_.publish(tails, with_tails ? published_at_ : 0, {thread_cpu_ns(), 0, two_timer_reads_});
    }

    History& history_;
    std::optional<OutputStream> output_;
    Saver saver_;
    BlockBuilder builder_;
    std::unique_ptr<Collector> collector_;
    Time sealed_at_ = 0;
    Time published_at_ = -publish_interval;
    Time wanted_at_ = -seal_interval;
    Time two_timer_reads_ = 0;
    bool finished_ = false;
};

Recording::Recording(const RecordingOptions& options, Announce announce)
    : history_(std::make_shared<History>(options.history_bytes)) {
    auto pipeline = std::make_unique<Pipeline>(options, *history_, announce);
    try {
        pipeline->start(options.pool_bytes);
        thread_ = std::thread([this, pipeline = std::move(pipeline), announce = std::move(announce)] {
            become_own_thread("visor collector");
            try {
                run(*pipeline);
            } catch (const std::exception& error) {
                announce(std::string("recording has failed: ") + error.what(), true);
            }
        });
    } catch (const std::exception&) {
        stop_recording();
        throw;
    }
}

Recording::~Recording() {
    stop_recording();
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

bool Recording::save(std::filesystem::path path) {
    const std::lock_guard lock(mutex_);
    if (saves_.size() == max_waiting_saves) return false;
    saves_.push_back(std::move(path));
    return true;
}

void Recording::run(Pipeline& pipeline) {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        // Taken before the pass, so that the pass has all that came before the request.
        std::optional<std::filesystem::path> save;
        if (!saves_.empty() && !pipeline.is_saving()) {
            save = std::move(saves_.front());
            saves_.pop_front();
        }
        lock.unlock();
        const auto next_pass = std::chrono::steady_clock::now() + pass_interval;
        pipeline.pass();
        if (save) pipeline.save(std::move(*save));
        lock.lock();
        wake_.wait_until(lock, next_pass, [this] { return stopping_; });
    }
    const std::deque<std::filesystem::path> saves = std::move(saves_);
    lock.unlock();
    pipeline.finish();
    for (const std::filesystem::path& path : saves) {
        pipeline.save(path);
    }
}

}  // namespace visor

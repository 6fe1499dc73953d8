#include "worker/pipeline.hpp"

#include <chrono>

#include "client/clock.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/stream/server.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// The most that a killed game loses of its output file.
constexpr Time seal_interval = one_second;
constexpr Time publish_interval = 30 * millisecond;
constexpr Time doze_interval = 100 * millisecond;
constexpr Time round_interval = 100 * millisecond;
constexpr Time quiet_round_interval = 300 * millisecond;
// After a round, this many times its cost passes before the next.
constexpr Time round_rest = 10;
constexpr Time before_stall = 30 * one_second;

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

Pipeline::Pipeline(const RecordingOptions& options, History& history, Watcher& watcher, Server& server,
                   Announce announce)
    : options_(options),
      announce_(std::move(announce)),
      history_(history),
      watcher_(watcher),
      server_(server),
      saver_(options, announce_),
      builder_([this](const BlockPtr& block) { add(block); }),
      watchdog_(options.watchdog_limit.value_or(max_time)) {
    if (!options.output.empty()) output_.emplace(options.output, announce_);
    add(encode_info(describe(options)));
    history_.publish({}, 0, {});
    const ClockSample origin = sample_clocks();
    Recorder& recorder = start_recording(options.pool_bytes);
    sites_ = &recorder.sites;
    pace_.emplace(recorder.writers.pool(), wake_collector);
    collector_ = std::make_unique<Collector>(recorder.writers, recorder.sites, builder_, sample_clocks, origin,
                                             history_.budget_bytes() / 4);
    // Here, so that no thread of the game's starts unseen.
    set_sampling(options.sample_hz);
}

void Pipeline::set_sampling(std::uint32_t hz) {
    const std::string& problem = collector_->set_sampling(hz);
    if (!problem.empty()) announce_("sampling is off: " + problem, true);
}

void Pipeline::look_at_host() {
    std::vector<HostFact> facts = host_facts();
    facts.push_back({std::string(HostFact::timer_resolution), std::to_string(timer_resolution()) + " ns"});
    add(encode_list(facts));
    collector_->set_host_facts(std::move(facts));
    cpu_load_ = std::make_unique<CpuLoad>(*sites_);
}

Time Pipeline::pass() {
    // Before the pass, so that the pass has all that came before it.
    const std::optional<Crash> crash = pending_crash();
    collector_->collect();
    if (crash) save_crash(*crash);
    const Time now = collector_->now();
    cpu_load_->sample(builder_, now, collector_->is_paused());
    if (history_.needs_checkpoint()) {
        collector_->checkpoint();
        history_.note_checkpoint();
    }
    // Before the snapshot, which a view may freeze just after the game has been told of a hitch.
    take_findings(false);
    const bool sealing = now - sealed_at_ >= seal_interval;
    if (sealing) seal();
    const bool is_wanted = history_.is_wanted();
    if (is_wanted && now - published_at_ >= publish_interval) wanted_at_ = now;
    // A reader that has just seen tails must not be handed a snapshot without them.
    if (sealing || wanted_at_ == now || history_.is_outdated()) publish(now - wanted_at_ < seal_interval);

    watch();
    check_for_stall();
    queue_hitch_captures(now);
    if (!saver_.is_busy() && !saves_.empty()) start_next_save();

    if (waiting_saves() > 0 || saver_.is_busy()) return pace_->after_pass(now, Pace::brisk);
    // A reader that asks at every pass would take more.
    const bool is_followed = std::exchange(was_wanted_, is_wanted) && is_wanted;
    return pace_->after_pass(now,
                             is_followed || collector_->is_sampling() ? publish_interval + Pace::brisk : doze_interval);
}

void Pipeline::finish() {
    collector_->finish();
    finished_ = true;
    examine_all();
    add(encode_range(BlockType::end, {0, collector_->now()}));
    publish(false);
    save_all();
}

void Pipeline::flush() {
    examine_all();
    save_all();
}

void Pipeline::add(const BlockPtr& block) {
    history_.add(block);
    if (output_) output_->add(block);
}

void Pipeline::seal() {
    history_.set_builder_bytes(collector_->memory_bytes());
    collector_->seal();
    sealed_at_ = collector_->now();
}

SnapshotPtr Pipeline::publish(bool with_tails) {
    with_tails = with_tails && !finished_;
    published_at_ = collector_->now();
    if (two_timer_reads_ == 0) two_timer_reads_ = measure_two_timer_reads();
    const std::vector<BlockPtr> tails = with_tails ? collector_->tails() : std::vector<BlockPtr>();
    return history_.publish(tails, with_tails || finished_ ? published_at_ : 0,
                            {thread_cpu_ns() + watcher_cpu_, 0, two_timer_reads_});
}

// ---- Hitches ----

void Pipeline::watch() {
    if (!watcher_.is_started() && (!unexamined_saves_.empty() || collector_->now() >= next_round_at_)) {
        start_round(!unexamined_saves_.empty());
    }
}

void Pipeline::examine_all() {
    take_findings(true);
    start_round(true);
    take_findings(true);
}

void Pipeline::start_round(bool hurried) {
    const Time before = thread_cpu_ns();
    examined_saves_ = std::exchange(unexamined_saves_, {});
    watcher_.start(publish(true), collector_->take_hitch_requests(), hurried);
    const Time interval = pace_->is_quiet() && !watcher_.makes_statistics() ? quiet_round_interval : round_interval;
    next_round_at_ = collector_->now() + std::max(interval, 5 * round_rest * (thread_cpu_ns() - before));
}

void Pipeline::take_findings(bool wait) {
    const std::optional<Watcher::Result> result = watcher_.take(wait);
    if (!result) return;
    const Time now = collector_->now();
    watcher_cpu_ += result->cpu;
    next_round_at_ = std::max(next_round_at_, now + std::min(round_rest * result->cpu, one_second));
    for (const auto& [hitch, range, wants_capture] : result->findings) {
        // A block for each, so that an excerpt has only its own.
        if (hitch) builder_.emit(encode_records<Hitch>({BlockType::hitches}, {*hitch}));
        const bool has_ratio = hitch && hitch->typical > 0 && !hitch->requested;
        history_.pin(range, has_ratio ? static_cast<double>(hitch->length) / static_cast<double>(hitch->typical) : 4);
        if (wants_capture && !hitch_captures_.add(range, now) && !std::exchange(has_skipped_a_capture_, true)) {
            announce_("hitches come too fast for a capture of each: one is saved every 10 s", true);
        }
    }
    std::ranges::move(std::exchange(examined_saves_, {}), std::back_inserter(saves_));
}

void Pipeline::queue_hitch_captures(Time due_by) {
    // A saver that is stuck must not let them pile up.
    while (const std::optional<TimeRange> range = hitch_captures_.take_due(due_by)) {
        if (saves_.size() < 4 * max_waiting_saves) saves_.push_back({.range = range, .reason = Save::Reason::hitch});
    }
}

// ---- Stalls and crashes ----

void Pipeline::check_for_stall() {
    const Time now = collector_->now();
    const std::optional<Origin> mark = collector_->last_frame_mark();
    const bool expected = mark && !collector_->is_paused();
    if (!watchdog_.notices_stall(expected ? std::optional(mark->time) : std::nullopt, now) || !mark) return;
    builder_.add(Message{now, mark->track, VISOR_SEVERITY_WARNING,
                         "Visor: no frame has ended for " + format_time(now - mark->time)});
    if (stall_ || !stall_allowance_.take(now)) return;
    stall_ = Incident{Incident::Kind::stall, mark->time, now, mark->track};
    saves_.push_front({.range = TimeRange{mark->time - before_stall, now}, .reason = Save::Reason::stall});
}

void Pipeline::save_crash(Crash crash) {
    Incident& incident = crash.incident;
    incident.start = incident.end = collector_->time_of(crash.ticks);
    incident.track = collector_->present_track(incident.track);
    incident.stack = collector_->stack_of(crash.context);
    collector_->take_symbols(600 * millisecond);
    builder_.add(Message{incident.end, incident.track, VISOR_SEVERITY_FATAL,
                         "Visor: the game got " + incident.signal_name, incident.stack});
    collector_->seal_open_zones();
    add(encode_list<Incident>({incident}));
    if (output_) output_->make_whole(one_second);
    SnapshotPtr snapshot = publish(true);
    if (options_.saves_crashes) saver_.save_now({.snapshot = snapshot, .reason = Save::Reason::crash});
    server_.flush();
    release_crash();
}

// ---- Saves ----

void Pipeline::save(Save save) {
    if (save.snapshot) {
        saves_.push_back(std::move(save));
    } else {
        unexamined_saves_.push_back(std::move(save));
    }
}

void Pipeline::start_next_save() {
    Save save = std::move(saves_.front());
    saves_.pop_front();
    if (!save.snapshot) {
        if (!finished_) seal();
        save.snapshot = publish(true);
    }
    if (save.reason == Save::Reason::stall && stall_) {
        auto marked = std::make_shared<Snapshot>(*save.snapshot);
        marked->add(encode_list<Incident>({*stall_}));
        save.snapshot = std::move(marked);
        stall_.reset();
    }
    saver_.start(std::move(save));
}

void Pipeline::save_all() {
    queue_hitch_captures(max_time);
    while (!saves_.empty()) {
        start_next_save();
    }
    saver_.wait();
}

}  // namespace visor

// How a crashing thread and the collector take turns, on any system.
#include <atomic>

#include "client/clock.hpp"
#include "client/recorder.hpp"
#include "worker/host/crash_handler.hpp"

namespace visor {
namespace {

constexpr Time patience = 2 * one_second;
// A host's handler often ends in abort(), which is the same crash. Some runtimes fault on purpose and
// go on, and must not be held up again and again.
constexpr Time quiet_time = 10 * one_second;
constexpr int max_captures = 3;

enum class Stage : std::uint8_t { idle, noting, noted };

// Written by the thread that took the stage from idle, and published with `noted`.
struct CrashNote {
    std::uint32_t signal;
    const char* name;
    std::uint64_t address;
    TrackId track;
    Ticks ticks;
    const void* context;
    int captures;
} latest_crash;

std::atomic<std::uint64_t> armed_process{0};
std::atomic<Stage> stage{Stage::idle};
std::atomic<Time> noted_at{0};

}  // namespace

void hold_back_crash(std::uint32_t signal, const char* name, std::uint64_t address, const void* context) {
    // A forked child has no collector.
    if (armed_process != os_process_id() || process_is_ending()) return;
    const Time now = raw(read_os_time());
    if (Stage idle = Stage::idle; stage.compare_exchange_strong(idle, Stage::noting)) {
        if (latest_crash.captures == max_captures || (latest_crash.captures > 0 && now - noted_at < quiet_time)) {
            stage = Stage::idle;
            return;
        }
        latest_crash = {signal, name, address, track_if_attached(), read_ticks(), context, latest_crash.captures + 1};
        noted_at = now;
        stage = Stage::noted;
        wake_collector();
    }
    // A second thread that crashes meanwhile waits too, or it would end the process.
    while (stage != Stage::idle && armed_process != 0) {
        if (raw(read_os_time()) - (stage == Stage::noted ? noted_at.load() : now) >= patience) break;
        nap();
    }
}

void expect_crashes() {
    latest_crash.captures = 0;
    stage = Stage::idle;
    armed_process = os_process_id();
    give_signal_stacks(true);
}

void expect_no_crashes() {
    armed_process = 0;
    give_signal_stacks(false);
}

std::optional<Crash> pending_crash() {
    if (stage != Stage::noted) return std::nullopt;
    return Crash{
        latest_crash.ticks,
        {Incident::Kind::crash, 0, 0, latest_crash.track, latest_crash.signal, latest_crash.name, latest_crash.address},
        latest_crash.context};
}

void release_crash() {
    stage = Stage::idle;
}

}  // namespace visor

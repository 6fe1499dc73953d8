#include "worker/host/crash_handler.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "client/clock.hpp"
#include "client/recorder.hpp"

namespace visor {
namespace {

constexpr Time patience = 2 * one_second;
// A host's handler often ends in abort(), which is the same crash. Some runtimes fault on purpose and
// go on, and must not be held up again and again.
constexpr Time quiet_time = 10 * one_second;
constexpr int max_captures = 3;

struct Watched {
    int signal;
    const char* name;
    struct sigaction host;
    bool installed;
};

std::array<Watched, 5> watched{
    {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"}, {SIGABRT, "SIGABRT"}}};

enum class Stage : std::uint8_t { idle, noting, noted };

// Written by the thread that took the stage from idle, and published with `noted`.
struct CrashNote {
    const Watched* signal;
    std::uint64_t address;
    TrackId track;
    Ticks ticks;
    int captures;
} note;

std::atomic<pid_t> armed_process{0};
std::atomic<Stage> stage{Stage::idle};
std::atomic<Time> noted_at{0};

sem_t wake;
[[maybe_unused]] const int wake_made = sem_init(&wake, 0, 0);

timespec as_timespec(Time time) {
    return {time / one_second, time % one_second};
}

// Only system calls and atomics, since the thread may have stopped inside malloc or under any lock.
void hold_back(const Watched& signal, const siginfo_t& info) {
    const Time now = raw(read_os_time());
    if (Stage idle = Stage::idle; stage.compare_exchange_strong(idle, Stage::noting)) {
        if (note.captures == max_captures || (note.captures > 0 && now - noted_at < quiet_time)) {
            stage = Stage::idle;
            return;
        }
        const auto address = reinterpret_cast<std::uintptr_t>(info.si_code > 0 ? info.si_addr : nullptr);
        note = {&signal, address, track_if_attached(), read_ticks(), note.captures + 1};
        noted_at = now;
        stage = Stage::noted;
        wake_collector();
    }
    // A second thread that crashes meanwhile waits too, or it would end the process.
    const timespec pause = as_timespec(millisecond);
    while (stage != Stage::idle && armed_process != 0) {
        if (raw(read_os_time()) - (stage == Stage::noted ? noted_at.load() : now) >= patience) break;
        nanosleep(&pause, nullptr);
    }
}

void restore_default(int signal) {
    struct sigaction action {};
    action.sa_handler = SIG_DFL;
    sigaction(signal, &action, nullptr);
}

void handle(int signal, siginfo_t* info, void* context) {
    const int saved_errno = errno;
    const Watched& entry = *std::ranges::find(watched, signal, &Watched::signal);
    const struct sigaction host = entry.host;
    // A host that chains to us by a plain call has no details to give.
    const siginfo_t details = info != nullptr ? *info : siginfo_t{};
    const bool was_sent = details.si_code <= 0;
    if (host.sa_handler == SIG_IGN && was_sent && signal != SIGABRT) return;
    // Not in a child, which has no collector.
    if (armed_process == getpid()) hold_back(entry, details);
    errno = saved_errno;

    if (host.sa_handler == SIG_IGN && was_sent) return;
    if (host.sa_handler == SIG_DFL || host.sa_handler == SIG_IGN) {
        // On return a fault happens again, so a core dump shows it as it was.
        restore_default(signal);
        if (was_sent) raise(signal);
        return;
    }
    if ((host.sa_flags & SA_RESETHAND) != 0) restore_default(signal);
    if ((host.sa_flags & SA_SIGINFO) != 0) {
        host.sa_sigaction(signal, info, context);
    } else {
        host.sa_handler(signal);
    }
}

}  // namespace

void wake_collector() {
    sem_post(&wake);
}

void sleep_until(OsTime time) {
    const timespec deadline = as_timespec(raw(time));
    sem_clockwait(&wake, CLOCK_MONOTONIC, &deadline);
}

CrashHandler::CrashHandler() {
    note.captures = 0;
    stage = Stage::idle;
    armed_process = getpid();
    give_signal_stacks(true);
    for (Watched& entry : watched) {
        struct sigaction present {};
        sigaction(entry.signal, nullptr, &present);
        // Ours may still be under the host's, where a second copy would make a loop.
        if (entry.installed && present.sa_handler != SIG_DFL) continue;
        entry.host = present;
        // With the host's mask and flags, so that its handler runs as it would have.
        struct sigaction ours = present;
        ours.sa_sigaction = handle;
        ours.sa_flags = (present.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_SIGINFO | SA_ONSTACK;
        entry.installed = sigaction(entry.signal, &ours, nullptr) == 0;
    }
}

CrashHandler::~CrashHandler() {
    armed_process = 0;
    give_signal_stacks(false);
    for (Watched& entry : watched) {
        struct sigaction present {};
        sigaction(entry.signal, nullptr, &present);
        if (present.sa_sigaction == handle) entry.installed = sigaction(entry.signal, &entry.host, nullptr) != 0;
    }
}

std::optional<Crash> pending_crash() {
    if (stage != Stage::noted) return std::nullopt;
    return Crash{note.ticks,
                 {Incident::Kind::crash, 0, 0, note.track, static_cast<std::uint32_t>(note.signal->signal),
                  note.signal->name, note.address}};
}

void release_crash() {
    stage = Stage::idle;
}

}  // namespace visor

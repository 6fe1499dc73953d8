#include "worker/host/crash_handler.hpp"

#include <semaphore.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>

namespace visor {
namespace {

struct Watched {
    int signal;
    const char* name;
    struct sigaction host;
    bool installed;
};

std::array<Watched, 5> watched{
    {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"}, {SIGABRT, "SIGABRT"}}};

sem_t wake;
[[maybe_unused]] const int wake_made = sem_init(&wake, 0, 0);

timespec as_timespec(Time time) {
    return {time / one_second, time % one_second};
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
    hold_back_crash(signal, entry.name, was_sent ? 0 : reinterpret_cast<std::uintptr_t>(details.si_addr),
                    info != nullptr ? context : nullptr);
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
    expect_crashes();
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
    expect_no_crashes();
    for (Watched& entry : watched) {
        struct sigaction present {};
        sigaction(entry.signal, nullptr, &present);
        if (present.sa_sigaction == handle) entry.installed = sigaction(entry.signal, &entry.host, nullptr) != 0;
    }
}

void nap() {
    const timespec pause = as_timespec(millisecond);
    nanosleep(&pause, nullptr);
}

}  // namespace visor

// Holds a crashing thread back until the collector has saved the crash, and then lets the host handle it.
#pragma once

#include "worker/model/facts.hpp"

namespace visor {

// ---- The collector's sleep between passes, which a signal handler can end ----

void wake_collector();
// Returns early after a wake.
void sleep_until(OsTime time);

// ---- Crashes ----

// A process has one at a time.
class CrashHandler {
public:
    CrashHandler();
    // Puts the host's handlers back. Where the host has since installed one over ours, and may chain to
    // it, ours stays and only passes the signal on.
    ~CrashHandler();
    CrashHandler(const CrashHandler&) = delete;
    CrashHandler& operator=(const CrashHandler&) = delete;
};

struct Crash {
    Ticks ticks{};
    Incident incident;              // but for its times; its track is a thread's
    const void* context = nullptr;  // see unwind_held_thread()
};

// For a handler: returns when the crash is saved, or after two seconds. Only system calls and atomics,
// since the thread may have stopped inside malloc or under any lock. `name` is a constant.
void hold_back_crash(std::uint32_t signal, const char* name, std::uint64_t address, const void* context);
// Between these two, a crash of this process is held back.
void expect_crashes();
void expect_no_crashes();
// Sleeps for about a millisecond, in a way that is safe in a handler.
void nap();

// For the collector: the crash that a thread is being held back for.
std::optional<Crash> pending_crash();
void release_crash();

}  // namespace visor

// The process's one recorder: whether it records, and each thread's way to its writer.
//
//     unused --first use or start--> recording <--start, stop--> idle
//     unused --stay dormant or fork--> idle       recording, or idle after one --fork--> forked
#pragma once

#include <string_view>

#include "client/inline_writer.hpp"
#include "client/platform.hpp"
#include "client/site_table.hpp"
#include "client/writer_set.hpp"

namespace visor {

// Made at the first start and never destroyed, so that every call stays safe during exit.
struct Recorder {
    WriterSet writers;
    SiteTable sites;
};

// `start` runs at the first use, on the thread that made it. It must bear being called from several
// at once, and return only when each may go on.
void set_first_use(void (*start)());
bool is_unused();
void stay_dormant();
// Makes threads_are_gone() true even if the parent had not yet recorded.
void retire_in_forked_child();

// Counts as a first use.
bool is_recording();

// The caller makes these two take turns. No collector may be running at a start.
Recorder& start_recording(std::size_t pool_bytes);
void stop_recording();

// From now on each thread that records gets a stack for signal handlers, or does not.
void give_signal_stacks(bool give);
// The calling thread's track, or none. Safe in a signal handler, and no first use.
TrackId track_if_attached();
bool is_own_thread();

void set_paused(bool paused);
void set_categories(std::uint32_t mask);
void set_thread_name(std::string_view name);

namespace detail {
extern Recorder* recorder;
Writer* attach_thread() noexcept;
SiteId add_site(const SiteKey& key, SiteTable::Origin origin) noexcept;
SiteId add_site(VisorSite& site) noexcept;
}  // namespace detail

// The calling thread's, or null if it is not being recorded. Counts as a first use.
inline Writer* thread_writer() {
    VisorWriter* const writer = inline_writer();
    if (writer != nullptr && static_cast<Writer*>(writer)->is_current()) return static_cast<Writer*>(writer);
    return detail::attach_thread();
}

// The same, but null during a pause.
inline Writer* unpaused_writer() {
    Writer* const writer = thread_writer();
    if (writer == nullptr || !writer->is_paused()) return writer;
    // With no room, the inline writer calls at once instead of reading the timer first.
    writer->limit = writer->cursor;
    return nullptr;
}

// For a thread that has a writer, or has seen is_recording().
inline SiteId intern(const SiteKey& key, SiteTable::Origin origin) {
    const SiteId found = detail::recorder->sites.find(key, origin);
    return found != SiteId::none ? found : detail::add_site(key, origin);
}

// The same for one of the game's, in which the id is then kept.
inline SiteId intern(VisorSite& site) {
    const VisorZone known = std::atomic_ref(site.id).load(std::memory_order_acquire);
    return known != 0 ? site_of(known) : detail::add_site(site);
}

// While one exists, a thread of Visor's is recorded as the game's are, since it runs the game's code.
class RunningGameCode {
public:
    RunningGameCode();
    ~RunningGameCode();
    RunningGameCode(const RunningGameCode&) = delete;
    RunningGameCode& operator=(const RunningGameCode&) = delete;
};

// While one exists, the calling thread records nothing. Hold it around Visor's locks: the game's
// allocator may have zones, which would come back for the same lock. It also preserves errno
// and the last error of Windows.
class Unrecorded {
public:
    Unrecorded();
    ~Unrecorded();
    Unrecorded(const Unrecorded&) = delete;
    Unrecorded& operator=(const Unrecorded&) = delete;

private:
    ErrorCodes errors_;
};

}  // namespace visor

// The process's one recording, as the overlay and the layer see it. Any thread may call.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "plugin/settings.hpp"
#include "worker/history/snapshot_source.hpp"

namespace visor {

// Something that the user should be told once: that a capture was saved, or why it was not.
struct Notice {
    std::uint64_t serial = 0;  // 0 until there is one
    std::string text;
    bool is_problem = false;
};

struct Session {
    Settings settings;
    std::shared_ptr<SnapshotSource> history;
};

// Null while nothing is being recorded; a new object for each recording. Counts as a first use.
// What it returns stays valid after a stop, but holds the history's memory.
std::shared_ptr<const Session> current_session();

Notice latest_notice();

// Saves part of a snapshot that the user is looking at, in the background, to the capture folder.
// Returns false if nothing is being recorded or too many saves are waiting.
bool save_range(SnapshotPtr snapshot, TimeRange range);
// Waits until the saves that were asked for are done, and those of the hitches so far. No first use.
void flush_saves();

void set_notes(const std::vector<Note>& notes);
// Listens if the recording does not yet, and starts the desktop profiler. A failure becomes a notice.
void open_desktop_profiler();

// Has `callback` run at each stop, and at exit, so that its module can join its threads and let go
// of the session. It runs on the stopping thread, when current_session() is already null.
void call_at_stop(void (*callback)());

}  // namespace visor

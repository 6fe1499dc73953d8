#include "plugin/session.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/path.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "client/sized_settings.hpp"
#include "client/text.hpp"
#include "plugin/desktop_launch.hpp"
#include "plugin/lifetime.hpp"
#include "plugin/saved_callback.hpp"
#include "worker/stream/server.hpp"

namespace visor {
namespace {

struct Running {
    std::shared_ptr<const Session> session;
    std::unique_ptr<Recording> recording;
};

// Starts and stops take turns under this one, which is held while threads are joined.
std::mutex turn_mutex;
// It has stopped recording, but its threads have yet to be joined. Owned, and under that lock.
Running* unfinished = nullptr;

// Never held for long. The pointers own; they are raw so that exit destroys nothing.
std::mutex state_mutex;
Running* running = nullptr;
std::array<void (*)(), 8> stop_callbacks{};

std::mutex notice_mutex;
Notice* notice = nullptr;

void announce(const std::string& text, bool is_problem) {
    const std::string line = printable(text);
    log_line(line);
    const std::lock_guard lock(notice_mutex);
    if (notice == nullptr) notice = new Notice;
    *notice = {notice->serial + 1, line, is_problem};
}

// The caller holds turn_mutex.
void finish_stopping() {
    if (unfinished == nullptr) return;
    const std::unique_ptr<Running> stopped(std::exchange(unfinished, nullptr));
    std::unique_lock lock(state_mutex);
    const auto callbacks = stop_callbacks;
    lock.unlock();
    for (void (*callback)() : callbacks) {
        if (callback != nullptr) callback();
    }
}

// The caller holds turn_mutex.
void start(const VisorSettings* given) {
    if (unfinished != nullptr && holds_up_threads()) {
        throw std::logic_error(
            "visor_start: the last recording was stopped while a DLL was loaded or unloaded, so "
            "the next cannot start at such a time");
    }
    finish_stopping();
    if (running != nullptr) {
        throw std::logic_error(
            "visor_start: a recording is running already. Call it before the first zone, or use VISOR_STAY_DORMANT()");
    }
    Settings settings = resolve_settings(given);
    settings.on_saved = call_saved_callback;
    auto started = std::make_unique<Running>();
    // Held throughout, so that a thread that sees the recorder run also finds the session.
    const std::lock_guard lock(state_mutex);
    started->recording = std::make_unique<Recording>(settings, announce);
    started->session = std::make_shared<const Session>(Session{settings, started->recording->history()});
    running = started.release();
}

void start_at_first_use() {
    const std::lock_guard turn(turn_mutex);
    if (is_unused()) guarded([] { start(nullptr); });
    stay_dormant();
}

void stop() {
    if (threads_are_gone()) return;
    if (is_own_thread()) throw std::logic_error("a recording cannot be stopped from the callback of visor_on_saved");
    const Unrecorded unrecorded;
    const std::lock_guard turn(turn_mutex);
    stay_dormant();
    if (const std::lock_guard lock(state_mutex); running != nullptr) unfinished = std::exchange(running, nullptr);
    if (!holds_up_threads()) return finish_stopping();
    // Its threads complete the files as soon as they may, and the next start or stop joins them.
    if (unfinished != nullptr) unfinished->recording->begin_to_stop();
}

// A thread that was starting or stopping at the fork does not exist in the child.
void notice_interrupted_turn() {
    if (!std::unique_lock(turn_mutex, std::try_to_lock)) retire_in_forked_child();
}

// The library is initialised before the modules that link it, so it stops after the destructors of
// their static objects, whose zones are still recorded.
[[maybe_unused]] const bool is_set_up = [] {
    pin_library();
    if (program_stays_dormant()) stay_dormant();
    set_first_use(start_at_first_use);
    call_in_forked_child(notice_interrupted_turn);
    call_at_exit([] { guarded(stop); });
    return true;
}();

template <typename Use>
auto with_running(Use use) -> decltype(use(*running)) {
    if (!is_recording()) return {};
    const Unrecorded unrecorded;
    const std::lock_guard lock(state_mutex);
    return running != nullptr ? use(*running) : decltype(use(*running)){};
}

// Under turn_mutex rather than state_mutex, since closing a port waits for its viewers.
template <typename Use>
auto with_server(Use use) {
    if (!is_recording()) throw std::logic_error("cannot listen: nothing is being recorded");
    if (is_own_thread()) throw std::logic_error("the callback of visor_on_saved cannot open or close a port");
    const Unrecorded unrecorded;
    const std::lock_guard turn(turn_mutex);
    if (running == nullptr) throw std::logic_error("cannot listen: the recording has stopped");
    return use(*running->recording->server());
}

template <typename Stats, typename Choose>
bool fill_statistics(Stats* stats, std::size_t size, Choose choose) {
    if (stats == nullptr) return false;
    std::memset(stats, 0, size);
    const auto all = guarded([] { return with_running([](Running& now) { return now.recording->statistics(); }); });
    const Stats* const found = all && all->frames.frames > 0 ? choose(*all) : nullptr;
    if (found != nullptr) std::memcpy(stats, found, std::min(size, sizeof(Stats)));
    return found != nullptr;
}

}  // namespace

bool save_range(SnapshotPtr snapshot, TimeRange range) {
    return snapshot && with_running([&](Running& now) {
               return now.recording->save({{}, std::move(snapshot), range});
           });
}

void flush_saves() {
    const Unrecorded unrecorded;
    const std::lock_guard turn(turn_mutex);
    if (running != nullptr) running->recording->flush();
}

void set_notes(const std::vector<Note>& notes) {
    with_running([&](Running& now) { return now.recording->set_notes(notes), true; });
}

void open_desktop_profiler() {
    try {
        with_server([](Server& server) {
            launch_desktop_profiler(server.listen(std::nullopt), running->session->settings.token);
            announce("the desktop profiler is starting", false);
        });
    } catch (const std::exception& error) {
        announce(error.what(), true);
    }
}

std::shared_ptr<const Session> current_session() {
    return with_running([](const Running& now) { return now.session; });
}

Notice latest_notice() {
    if (threads_are_gone()) return {};
    const Unrecorded unrecorded;
    const std::lock_guard lock(notice_mutex);
    return notice != nullptr ? *notice : Notice{};
}

void call_at_stop(void (*callback)()) {
    const std::lock_guard lock(state_mutex);
    stop_callbacks.at(std::ranges::find(stop_callbacks, nullptr) - stop_callbacks.begin()) = callback;
}

}  // namespace visor

using namespace visor;

void visor_default_settings(VisorSettings* settings, size_t size) {
    write_settings(default_settings(), settings, size);
}

bool visor_start(const VisorSettings* settings) {
    const Unrecorded unrecorded;
    return guarded([&] {
        if (threads_are_gone())
            throw std::logic_error("visor_start: a forked child of a recorded process cannot record");
        if (is_own_thread())
            throw std::logic_error("visor_start: the callback of visor_on_saved cannot start a recording");
        const std::lock_guard turn(turn_mutex);
        start(settings);
        return true;
    });
}

void visor_stop() {
    guarded(stop);
}

bool visor_save(const char* path) {
    return guarded([&] {
        return with_running([&](Running& now) {
            const std::filesystem::path given = path_from(text_of(path));
            return now.recording->save({given.empty() ? given : std::filesystem::absolute(given)});
        });
    });
}

void visor_sample(uint32_t hz) {
    guarded([&] { with_running([&](Running& now) { return now.recording->set_sampling(hz), true; }); });
}

uint16_t visor_listen(const char* address) {
    return guarded([&] {
        const std::optional<Address> parsed = parse_address(text_of(address));
        if (address != nullptr && !parsed) {
            throw std::invalid_argument("visor_listen: expected PORT or HOST:PORT, not \"" + printable(address) + "\"");
        }
        return with_server([&](Server& server) { return server.listen(parsed).port; });
    });
}

void visor_stop_listening() {
    if (is_recording()) guarded([] { with_server([](Server& server) { server.close(); }); });
}

bool visor_frame_stats(VisorFrameStats* stats, size_t size) {
    return fill_statistics(stats, size, [](const GameStatistics& all) { return &all.frames; });
}

bool visor_zone_stats(const char* name, VisorZoneStats* stats, size_t size) {
    return fill_statistics(stats, size, [&](const GameStatistics& all) {
        const auto found = all.zones.find(text_of(name));
        return found != all.zones.end() ? &found->second : nullptr;
    });
}

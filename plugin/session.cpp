#include "plugin/session.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/recorder.hpp"
#include "client/sized_settings.hpp"
#include "client/text.hpp"

// Null unless the program has VISOR_STAY_DORMANT().
#pragma weak visor_detail_stay_dormant

namespace visor {
namespace {

struct Running {
    std::shared_ptr<const Session> session;
    std::unique_ptr<Recording> recording;
};

// Starts and stops take turns under this one, which is held while threads are joined.
std::mutex turn_mutex;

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
void start(const VisorSettings* given) {
    if (running != nullptr) {
        throw std::logic_error(
            "visor_start: a recording is running already. Call it before the first zone, or use VISOR_STAY_DORMANT()");
    }
    const Settings settings = resolve_settings(given);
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
    if (in_forked_child()) return;
    const Unrecorded unrecorded;
    const std::lock_guard turn(turn_mutex);
    stay_dormant();
    std::unique_lock lock(state_mutex);
    const std::unique_ptr<Running> stopped(std::exchange(running, nullptr));
    const auto callbacks = stop_callbacks;
    lock.unlock();
    if (!stopped) return;
    for (void (*callback)() : callbacks) {
        if (callback != nullptr) callback();
    }
}

// A thread that was starting or stopping at the fork does not exist in the child.
void notice_interrupted_turn() {
    if (!std::unique_lock(turn_mutex, std::try_to_lock)) retire_in_forked_child();
}

// The library is initialised before the modules that link it, so this is destroyed after their
// static objects, whose zones are still recorded.
const struct Lifetime {
    Lifetime() {
        if (&visor_detail_stay_dormant != nullptr) stay_dormant();
        set_first_use(start_at_first_use);
        call_in_forked_child(notice_interrupted_turn);
    }
    ~Lifetime() { guarded(stop); }
} lifetime;

template <typename Use>
auto with_running(Use use) -> decltype(use(*running)) {
    if (!is_recording()) return {};
    const Unrecorded unrecorded;
    const std::lock_guard lock(state_mutex);
    return running != nullptr ? use(*running) : decltype(use(*running)){};
}

}  // namespace

std::shared_ptr<const Session> current_session() {
    return with_running([](const Running& now) { return now.session; });
}

Notice latest_notice() {
    if (in_forked_child()) return {};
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
        if (in_forked_child())
            throw std::logic_error("visor_start: a forked child of a recorded process cannot record");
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
            const std::filesystem::path given = text_of(path);
            return now.recording->save(given.empty() ? given : std::filesystem::absolute(given));
        });
    });
}

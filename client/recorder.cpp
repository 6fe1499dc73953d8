#include "client/recorder.hpp"

#include <array>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/text.hpp"

visor::Recorder* visor::detail::recorder = nullptr;

namespace visor {
namespace {

using detail::recorder;

enum class Phase : std::uint8_t { unused, dormant, recording, stopped, forked };

std::atomic<Phase> phase{Phase::unused};
std::atomic<void (*)()> first_use{nullptr};
std::atomic<std::uint32_t> categories{~0U};
std::atomic<bool> gives_signal_stacks{false};

struct ThreadState {
    Writer* writer;
    void* signal_stack;
    bool is_own;
    int unrecorded;  // how many reasons there are not to record it
    std::array<char, max_thread_name_bytes + 1>
        name;  // kept here, so that naming a thread needs no memory while dormant
};
VISOR_THREAD_LOCAL ThreadState thread_state{};

ThreadState& thread() {
    return own_copy(thread_state);
}

void end_thread() {
    // What the C library frees after this would otherwise make a writer that never ends.
    ++thread().unrecorded;
    remove_signal_stack(thread().signal_stack);
    set_inline_writer(nullptr);
    if (thread().writer != nullptr) thread().writer->end();
    thread().writer = nullptr;
}

void enter_forked_child() {
    phase = phase <= Phase::dormant ? Phase::dormant : Phase::forked;
    set_inline_writer(nullptr);
    thread().writer = nullptr;
}

[[maybe_unused]] const bool watching_forks = (call_in_forked_child(enter_forked_child), true);

void keep_name(std::string_view name) {
    name = cut_to(thread().name.size() - 1, name);
    thread().name[name.copy(thread().name.data(), name.size())] = '\0';
}

bool has_recorder() {
    const Phase now = phase;
    return now == Phase::recording || now == Phase::stopped;
}

}  // namespace

Unrecorded::Unrecorded() : errors_(error_codes()) {
    ++thread().unrecorded;
    set_inline_writer(nullptr);
}

Unrecorded::~Unrecorded() {
    if (--thread().unrecorded == 0 && thread().writer != nullptr) set_inline_writer(thread().writer);
    restore(errors_);
}

RunningGameCode::RunningGameCode() {
    --thread().unrecorded;
}

RunningGameCode::~RunningGameCode() {
    ++thread().unrecorded;
    set_inline_writer(nullptr);
}

void set_first_use(void (*start)()) {
    first_use = start;
}

bool is_unused() {
    return phase == Phase::unused;
}

void stay_dormant() {
    Phase unused = Phase::unused;
    phase.compare_exchange_strong(unused, Phase::dormant);
}

void retire_in_forked_child() {
    phase = Phase::forked;
}

bool threads_are_gone() {
    return phase == Phase::forked || process_is_ending();
}

bool is_recording() {
    if (process_is_ending()) return false;
    if (is_unused() && thread().unrecorded == 0 && first_use != nullptr) {
        const Unrecorded unrecorded;
        first_use.load()();
    }
    return phase == Phase::recording;
}

Recorder& start_recording(std::size_t pool_bytes) {
    if (recorder == nullptr) recorder = new Recorder;
    recorder->writers.start(pool_bytes, phase == Phase::dormant);
    recorder->writers.set_categories(categories);
    phase = Phase::recording;
    // Again, for a change that saw no recorder yet.
    recorder->writers.set_categories(categories);
    return *recorder;
}

void stop_recording() {
    if (phase != Phase::recording) return;
    phase = Phase::stopped;
    recorder->writers.stop();
}

void give_signal_stacks(bool give) {
    gives_signal_stacks = give;
}

TrackId track_if_attached() {
    return thread().writer != nullptr ? thread().writer->track() : TrackId::none;
}

bool is_own_thread() {
    return thread().is_own;
}

void set_paused(bool paused) {
    if (!is_recording()) return;
    const Unrecorded unrecorded;
    guarded([&] { recorder->writers.set_paused(paused, read_ticks()); });
}

void set_categories(std::uint32_t mask) {
    const Unrecorded unrecorded;
    categories = mask;
    if (has_recorder()) recorder->writers.set_categories(mask);
}

void set_thread_name(std::string_view name) {
    keep_name(name);
    if (Writer* const writer = thread_writer()) writer->put(ThreadNameEvent{}, read_ticks(), thread().name.data());
}

void become_own_thread(const char* name) {
    ++thread().unrecorded;
    set_inline_writer(nullptr);
    thread().is_own = true;
    set_up_own_thread(name);
}

Writer* detail::attach_thread() noexcept {
    if (thread().unrecorded > 0) return nullptr;
    if (!is_recording()) {
        // With no room, the inline writer calls at once instead of reading the timer first.
        if (thread().writer != nullptr) thread().writer->limit = thread().writer->cursor;
        return nullptr;
    }
    const Unrecorded unrecorded;
    const bool attached = guarded([] {
        if (thread().name[0] == '\0') keep_name(default_thread_name());
        if (thread().writer == nullptr) {
            call_at_thread_exit(end_thread);
            thread().writer = &recorder->writers.add(os_thread_id());
        }
        if (gives_signal_stacks && thread().signal_stack == nullptr) thread().signal_stack = add_signal_stack();
        return true;
    });
    // Out of memory. One message is enough, so this thread does not try again.
    if (!attached) ++thread().unrecorded;
    if (!attached || !thread().writer->renew()) return nullptr;
    thread().writer->put(ThreadNameEvent{}, read_ticks(), thread().name.data());
    return thread().writer;
}

SiteId detail::add_site(const SiteKey& key, SiteTable::Origin origin) noexcept {
    if (process_is_ending()) return SiteId::overflow;
    const Unrecorded unrecorded;
    const SiteId site = guarded([&] { return recorder->sites.add(key, origin); });
    return site == SiteId::none ? SiteId::overflow : site;
}

SiteId detail::add_site(VisorSite& site) noexcept {
    const std::string_view name = text_of(site.name != nullptr ? site.name : site.function);
    const SiteId id = intern({name, text_of(site.function), text_of(site.file), site.line, site.color & 0xFFFFFF,
                              site.flags & VISOR_SITE_WAITING},
                             SiteTable::Origin::source);
    std::atomic_ref(site.id).store(zone_of(id), std::memory_order_release);
    return id;
}

}  // namespace visor

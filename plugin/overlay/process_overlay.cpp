#include "plugin/overlay/process_overlay.hpp"

#include <atomic>
#include <utility>

#include "client/clock.hpp"
#include "client/compiler.hpp"
#include "client/declarations.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"
#include "overlay/overlay.hpp"
#include "plugin/overlay/input.hpp"
#include "plugin/session.hpp"

namespace visor {
namespace {

struct Attachment {
    std::shared_ptr<const Session> session;
    Controls controls;
};

// A stop calls detach() with the session's own lock held, so the session is never asked for anything
// under these two. ui_mutex is taken first. The pointers own; they are raw so that exit destroys nothing.
std::mutex ui_mutex;
Overlay* ui = nullptr;
std::uint64_t shown_notice = 0;

std::mutex controls_mutex;
Attachment* attachment = nullptr;
std::uint64_t stops = 0;

std::atomic<bool> ui_awake{false};  // it has not been told that it is hidden
std::atomic<float> ui_scale{0};
std::atomic<int> game_claims{0};
std::atomic<int> layer_claims{0};
VISOR_THREAD_LOCAL bool holds_ui = false;

class UiLock {
public:
    UiLock() { own_copy(holds_ui) = true; }
    ~UiLock() { own_copy(holds_ui) = false; }

private:
    std::lock_guard<std::mutex> lock_{ui_mutex};
};

void detach() {
    // The game has called exit() from a callback inside a draw, as some do on a validation error.
    if (own_copy(holds_ui)) return;
    const UiLock lock;
    delete std::exchange(ui, nullptr);
    const std::lock_guard controls_lock(controls_mutex);
    delete std::exchange(attachment, nullptr);
    ++stops;
}

// `lock` holds controls_mutex before and after, but not throughout.
void attach(std::unique_lock<std::mutex>& lock) {
    const std::uint64_t stops_before = stops;
    lock.unlock();
    [[maybe_unused]] static const bool watching_stops = (call_at_stop(detach), true);
    std::shared_ptr<const Session> session = current_session();
    lock.lock();
    if (!session || attachment || stops != stops_before) return;

    const ParsedHotkeys keys = parse_hotkeys(session->settings.keys);
    for (const std::string& problem : keys.problems) {
        log_line("keys (VISOR_KEYS): " + problem);
    }
    const Controls controls(session->settings.overlay, keys.hotkeys, keys.gamepad);
    attachment = new Attachment{std::move(session), controls};
}

std::atomic<int>& claims_of(Host host) {
    return host == Host::game ? game_claims : layer_claims;
}

struct Deliver {
    Overlay& to;
    const Display& display;

    void operator()(const ui_event::Move& move) const {
        to.move_mouse(move.x * static_cast<float>(display.width), move.y * static_cast<float>(display.height));
    }
    void operator()(const ui_event::Button& button) const { to.press_mouse(button.button, button.down); }
    void operator()(const ui_event::Wheel& wheel) const { to.turn_wheel(wheel.right, wheel.up); }
    void operator()(const ui_event::Key& key) const { to.press_key(key.key, key.down); }
    void operator()(const ui_event::Text& text) const { to.type_text(text.utf8); }
    void operator()(const ui_event::ReleaseAll& /*all*/) const { to.release_input(); }
};

ChordNames names_of(const Hotkeys& keys, std::string (*name)(Chord)) {
    return {name(keys.cycle), name(keys.inspect), name(keys.save), name(keys.bookmark)};
}

// Makes the UI if need be and brings it up to date with the controls. False if there is nothing to show.
bool prepare_ui(const Display& display, const Notice& notice) {
    std::unique_lock lock(controls_mutex);
    if (!attachment || !attachment->controls.shown()) return false;
    Controls& controls = attachment->controls;
    const VisorOverlayMode mode = controls.mode();
    const bool inspecting = controls.inspecting();
    const bool gamepad_in_use = controls.gamepad_in_use();
    const std::string own_notice = controls.take_notice();
    const std::vector<UiEvent> events = controls.take_events();
    lock.unlock();

    // ui_mutex keeps the attachment alive, and neither its session nor its hotkeys change.
    if (!ui) {
        ui = new Overlay(attachment->session->history);
        ui->set_hotkey_names(
            {names_of(controls.hotkeys(), chord_name), names_of(controls.gamepad_hotkeys(), gamepad_chord_name)});
    }
    ui_awake = true;
    if (ui->mode() != mode) ui->set_mode(mode);
    if (ui->inspecting() != inspecting) ui->set_inspecting(inspecting);
    ui->set_gamepad_in_use(gamepad_in_use);
    // Only a game that knows of Visor shows the system's cursor for it.
    ui->set_draws_cursor(!game_feeds_input());
    for (const UiEvent& event : events) {
        std::visit(Deliver{*ui, display}, event);
    }
    if (notice.serial > shown_notice) {
        shown_notice = notice.serial;
        ui->show_notice(notice.text, notice.is_problem);
    }
    if (!own_notice.empty()) ui->show_notice(own_notice, false);
    return true;
}

// What concerns the session is left to the caller, who must release ui_mutex first.
OverlayRequests take_ui_requests() {
    OverlayRequests requests = ui->take_requests();
    for (const ParameterChange& change : requests.parameters) {
        set_parameter(change.name, change.value);
    }
    const std::lock_guard lock(controls_mutex);
    attachment->controls.set_text_field_active(ui->wants_text());
    if (requests.leave_inspect) attachment->controls.set_inspecting(false);
    return requests;
}

// A hidden UI is not built, but must still hear of it to let go of the history that it froze.
void rest_ui() {
    const UiLock lock;
    ui_awake = false;
    if (!ui) return;
    ui->set_inspecting(false);
    ui->set_mode(VISOR_OVERLAY_HIDDEN);
}

bool draw_overlay(int width, int height, const DrawingClaim::Render& render) {
    if (!LockedControls()) return false;
    const OsTime start = read_os_time();
    const Display display{width, height, ui_scale};
    const Notice notice = latest_notice();
    bool recorded = false;
    OverlayRequests requests;
    {
        const UiLock lock;
        if (!prepare_ui(display, notice)) return false;
        const ImDrawData* data = ui->build(display, start);
        requests = take_ui_requests();
        recorded = data && render(*data, ui->build_serial());
        ui->add_render_cost(raw(read_os_time()) - raw(start));
    }
    if (requests.notes) set_notes(*requests.notes);
    if (requests.open_desktop) open_desktop_profiler();
    if (requests.save) visor_save(nullptr);
    if (requests.save_range && !save_range(std::move(requests.save_range->snapshot), requests.save_range->range)) {
        if (const LockedControls controls; controls) controls->announce("Not saved: too many saves are waiting.");
    }
    if (requests.sample_hz) visor_sample(*requests.sample_hz);
    if (requests.pause) *requests.pause ? visor_pause() : visor_resume();
    return recorded;
}

}  // namespace

LockedControls::LockedControls() {
    // Also false in a forked child, where the lock may be held for ever.
    if (!is_recording()) return;
    lock_ = std::unique_lock(controls_mutex);
    if (!attachment) attach(lock_);
    if (!attachment) return;
    controls_ = &attachment->controls;
    controls_->set_drawable(game_claims + layer_claims > 0);
}

void DrawingClaim::set_held(bool held) {
    if (std::exchange(held_, held) != held) claims_of(host_) += held ? 1 : -1;
}

bool DrawingClaim::wanted() const noexcept {
    if (!held_ || (host_ == Host::layer && game_claims > 0)) return false;
    return guarded([] {
        if (const LockedControls controls; !controls || controls->shown()) return static_cast<bool>(controls);
        if (ui_awake) rest_ui();
        return false;
    });
}

bool DrawingClaim::draw(std::uint32_t width, std::uint32_t height, const Render& render) noexcept {
    // No device has larger targets. It keeps out 0xFFFFFFFF, which a Vulkan surface gives for "any size".
    constexpr std::uint32_t largest_side = 1 << 16;
    if (!wanted() || width == 0 || height == 0 || width > largest_side || height > largest_side) return false;
    try {
        return draw_overlay(static_cast<int>(width), static_cast<int>(height), render);
    } catch (const std::exception& error) {
        set_held(false);
        guarded([&] { log_line("the overlay is off, and recording goes on: " + printable(error.what())); });
        return false;
    }
}

void set_overlay_scale(float scale) {
    ui_scale = scale;
}

}  // namespace visor

#include "overlay/overlay.hpp"

#include <atomic>
#include <bitset>
#include <cmath>

#include <imgui_internal.h>

#include "overlay/new_frame.hpp"
#include "overlay/views/hud.hpp"
#include "overlay/views/inspector.hpp"
#include "overlay/views/live_timeline.hpp"
#include "overlay/views/notice.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// Makes a context current on this thread while it lives.
class Current {
public:
    explicit Current(ImGuiContext* context) : before_(ImGui::GetCurrentContext()) { ImGui::SetCurrentContext(context); }
    ~Current() { ImGui::SetCurrentContext(before_); }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

private:
    ImGuiContext* before_;
};

ImGuiContext* create_context() {
    const Current none(nullptr);
    ImGuiContext* context = ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_RendererHasTextures;
    io.BackendFlags |= ImGuiBackendFlags_HasGamepad;
    context->ConfigNavWindowingKeyNext = context->ConfigNavWindowingKeyPrev = 0;  // there is one window
    load_font();
    return context;
}

ImVec2 size_of(const Display& display) {
    return {static_cast<float>(display.width), static_cast<float>(display.height)};
}

// In steps that make the font a whole number of pixels. Below 13 pixels it would be hard to read.
float scale_for(const Display& display) {
    const float fitting = std::min(static_cast<float>(display.width) / 1600, static_cast<float>(display.height) / 1080);
    const float scale = display.scale > 0 ? std::clamp(display.scale, 0.5F, 8.0F) : std::clamp(fitting, 0.87F, 8.0F);
    return std::round(scale * 15) / 15;
}

}  // namespace

struct Overlay::State {
    explicit State(std::shared_ptr<SnapshotSource> source) : queries(std::move(source)) {}

    // The views' answers can be large, so the query thread frees them.
    template <typename View>
    void drop(std::shared_ptr<View>& view) {
        if (view) queries.discard(std::move(view));
        view = nullptr;
    }

    bool is_shown() const { return mode != VISOR_OVERLAY_HIDDEN || inspector; }
    bool can_repeat(const Display& display, OsTime now) const;
    void begin_frame(const Display& display, OsTime now);
    void show_views(OsTime now);

    std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context{create_context(), ImGui::DestroyContext};
    QueryThread queries;
    std::uint64_t jobs_seen = 0;
    std::optional<OsTime> built_at;
    ImDrawData* built = nullptr;  // null once it is out of date
    std::uint64_t build_serial = 0;
    float scale = 0;

    VisorOverlayMode mode = VISOR_OVERLAY_HIDDEN;
    bool draws_cursor = false;
    std::bitset<8> modifier_keys;  // from ImGuiKey_LeftCtrl
    HotkeyNames keys;
    OverlayRequests requests;
    Workspace workspace;
    FramePick pick = FramePick::worst;

    NoticeBanner notice;
    PictureTexture picture;
    std::shared_ptr<LiveStatus> status;
    std::shared_ptr<LiveTimeline> timeline;
    std::shared_ptr<Inspector> inspector;  // only while inspecting
};

bool Overlay::State::can_repeat(const Display& display, OsTime now) const {
    const Time interval = mode == VISOR_OVERLAY_HUD ? hud_interval : live_timeline_interval;
    if (!built || !built_at || inspector || raw(now) - raw(*built_at) >= interval) return false;
    return built->DisplaySize == size_of(display) && scale == scale_for(display);
}

void Overlay::State::begin_frame(const Display& display, OsTime now) {
    if (const float wanted = scale_for(display); wanted != scale) apply_theme(scale = wanted);
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = size_of(display);
    const Time elapsed = raw(now) - raw(std::exchange(built_at, now).value_or(now));
    io.DeltaTime = std::clamp(static_cast<float>(elapsed) / 1e9F, 1e-6F, 1.0F);
    io.MouseDrawCursor = inspector && draws_cursor;
    // For the window that ImGui opens to catch stray widgets. It is never shown, and laying it out costs a sixth
    // of the HUD.
    ImGui::SetNextWindowRefreshPolicy(ImGuiWindowRefreshFlags_TryToAvoidRefresh);
    new_imgui_frame();
}

void Overlay::State::show_views(OsTime now) {
    const Rect screen = Rect::at({0, 0}, ImGui::GetIO().DisplaySize);
    const Canvas canvas(*ImGui::GetBackgroundDrawList());
    if (!status && !inspector) status = std::make_shared<LiveStatus>(queries);
    if (inspector) {
        inspector->show(screen, {keys, requests, notice, now, &pick});
    } else if (mode == VISOR_OVERLAY_HUD) {
        show_hud(canvas, screen, *status, keys, now);
    } else {
        if (!timeline) timeline = std::make_shared<LiveTimeline>(queries);
        timeline->show(canvas, screen, *status, pick, keys, now);
    }
    if (const std::string failure = queries.take_failure(); !failure.empty()) notice.set(failure, true);
    notice.draw(Canvas(*ImGui::GetForegroundDrawList()), screen, now);
}

Overlay::Overlay(std::shared_ptr<SnapshotSource> source) : state_(std::make_unique<State>(std::move(source))) {}

Overlay::~Overlay() = default;

void Overlay::set_mode(VisorOverlayMode mode) {
    State& state = *state_;
    if (mode != VISOR_OVERLAY_HUD && mode != VISOR_OVERLAY_TIMELINE) mode = VISOR_OVERLAY_HIDDEN;
    if (std::exchange(state.mode, mode) == mode) return;
    state.built = nullptr;
    state.drop(state.timeline);
    if (mode != VISOR_OVERLAY_HIDDEN) return;
    state.drop(state.status);
    if (!state.inspector) state.queries.rest();
}

VisorOverlayMode Overlay::mode() const {
    return state_->mode;
}

void Overlay::set_inspecting(bool inspecting) {
    State& state = *state_;
    if (inspecting == this->inspecting()) return;
    state.built = nullptr;
    if (inspecting) {
        const std::optional<Frame> held = state.timeline ? state.timeline->held_frame() : std::nullopt;
        state.inspector =
            std::make_shared<Inspector>(state.queries, state.queries, state.picture, state.workspace, held);
        return;
    }
    state.inspector->finish_edits();
    state.drop(state.inspector);
    state.queries.rest();
    release_input();
    // There may be no further frame in which the filter could give up the keyboard.
    const Current current(state.context.get());
    ImGui::ClearActiveID();
    state.context->InputTextDeactivatedState.ID = 0;  // or its text would go to the next inspector's filter
    ImGui::GetIO().WantTextInput = false;
}

bool Overlay::inspecting() const {
    return state_->inspector != nullptr;
}

void Overlay::move_mouse(float x, float y) {
    if (!inspecting() || !std::isfinite(x) || !std::isfinite(y)) return;
    // ImGui rounds them by way of int.
    constexpr float reach = 100'000;
    const Current current(state_->context.get());
    ImGui::GetIO().AddMousePosEvent(std::clamp(x, -reach, reach), std::clamp(y, -reach, reach));
}

void Overlay::press_mouse(ImGuiMouseButton button, bool down) {
    if (!inspecting() || button < 0 || button >= ImGuiMouseButton_COUNT) return;
    const Current current(state_->context.get());
    ImGui::GetIO().AddMouseButtonEvent(button, down);
}

void Overlay::turn_wheel(float right, float up) {
    if (!inspecting() || !std::isfinite(right) || !std::isfinite(up)) return;
    constexpr float most = 100;
    const Current current(state_->context.get());
    ImGui::GetIO().AddMouseWheelEvent(-std::clamp(right, -most, most), std::clamp(up, -most, most));
}

void Overlay::press_key(ImGuiKey key, bool down) {
    if (!inspecting() || key < ImGuiKey_NamedKey_BEGIN || key > ImGuiKey_GamepadR3) return;
    const Current current(state_->context.get());
    if (key >= ImGuiKey_LeftCtrl && key <= ImGuiKey_RightSuper) {
        constexpr ImGuiKey modifiers[] = {ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt, ImGuiMod_Super};
        auto& held = state_->modifier_keys;
        const int index = key - ImGuiKey_LeftCtrl;
        held[index] = down;
        ImGui::GetIO().AddKeyEvent(modifiers[index % 4], held[index % 4] || held[index % 4 + 4]);
    }
    ImGui::GetIO().AddKeyEvent(key, down);
}

void Overlay::type_text(std::string_view utf8) {
    if (!inspecting()) return;
    const Current current(state_->context.get());
    ImGui::GetIO().AddInputCharactersUTF8(std::string(utf8).c_str());
}

void Overlay::release_input() {
    const Current current(state_->context.get());
    ImGuiIO& io = ImGui::GetIO();
    io.ClearEventsQueue();
    io.ClearInputKeys();
    io.ClearInputMouse();
    state_->modifier_keys.reset();
}

bool Overlay::wants_text() const {
    const Current current(state_->context.get());
    return inspecting() && ImGui::GetIO().WantTextInput;
}

void Overlay::set_hotkey_names(HotkeyNames names) {
    state_->keys = std::move(names);
    state_->built = nullptr;
}

void Overlay::set_gamepad_in_use(bool in_use) {
    if (std::exchange(state_->keys.gamepad_in_use, in_use) != in_use) state_->built = nullptr;
}

void Overlay::set_draws_cursor(bool draws) {
    state_->draws_cursor = draws;
}

void Overlay::show_notice(std::string_view text, bool is_problem) {
    state_->notice.set(text, is_problem);
    state_->built = nullptr;
}

void Overlay::add_render_cost(Time cost) {
    if (state_->status && !inspecting()) state_->status->add_render_cost(cost);
}

ImDrawData* Overlay::build(const Display& display, OsTime now) {
    State& state = *state_;
    if (!state.is_shown() || display.width <= 0 || display.height <= 0) return nullptr;
    if (state.can_repeat(display, now)) return state.built;
    state.built = nullptr;
    state.jobs_seen = state.queries.jobs_done();
    const Current current(state.context.get());
    const QueryThread::Batch batch(state.queries);
    state.begin_frame(display, now);
    try {
        state.show_views(now);
    } catch (const std::exception&) {
        ImGui::EndFrame();
        throw;
    }
    ImGui::Render();
    static constinit std::atomic<std::uint64_t> builds = 0;
    state.build_serial = ++builds;
    if (ImGui::GetDrawData()->TotalVtxCount > 0) state.built = ImGui::GetDrawData();
    return state.built;
}

std::uint64_t Overlay::build_serial() const {
    return state_->build_serial;
}

Workspace& Overlay::workspace() {
    return state_->workspace;
}

OverlayRequests Overlay::take_requests() {
    if (std::exchange(state_->workspace.notes_changed, false)) state_->requests.notes = state_->workspace.notes;
    return std::exchange(state_->requests, {});
}

bool Overlay::wait_for_queries() {
    State& state = *state_;
    state.queries.wait_until_idle();
    if (!state.is_shown() || state.queries.jobs_done() == state.jobs_seen) return false;
    state.built = nullptr;
    return true;
}

}  // namespace visor

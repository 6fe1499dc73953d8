// A frame is built after each event, and again until its picture stays the same. It is presented only if
// it differs from the one on the screen. Then the thread sleeps.
#include "profiler/desktop/main_loop.hpp"

#include <xxhash.h>

#include <imgui_internal.h>

#include "client/clock.hpp"
#include "client/log.hpp"
#include "client/path.hpp"
#include "profiler/desktop/presenter.hpp"
#include "profiler/desktop/workbench.hpp"

namespace visor {
namespace {

// ImGui hides a new window or table for a frame or two, to measure it.
constexpr int settling_frames = 3;
// Tooltips come up to this long after the mouse has stopped.
constexpr Time tooltip_wait = 700 * millisecond;

std::uint64_t fingerprint(const ImDrawData& data) {
    std::uint64_t hash = XXH3_64bits(&data.DisplaySize, sizeof data.DisplaySize);
    for (const ImDrawList* list : data.CmdLists) {
        hash = XXH3_64bits_withSeed(list->VtxBuffer.Data, list->VtxBuffer.size_in_bytes(), hash);
        for (const ImDrawCmd& command : list->CmdBuffer) {
            hash = XXH3_64bits_withSeed(&command.ClipRect, sizeof command.ClipRect, hash);
        }
    }
    return hash;
}

bool has_new_texels(const ImDrawData& data) {
    return std::any_of(data.Textures->begin(), data.Textures->end(), [](const ImTextureData* texture) {
        return texture->Status == ImTextureStatus_WantCreate || texture->Status == ImTextureStatus_WantUpdates;
    });
}

// ImGui takes in a burst of events over several frames, and a key that is held goes on acting.
bool input_goes_on() {
    if (!ImGui::GetCurrentContext()->InputEventsQueue.empty()) return true;
    for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
        if (!ImGui::IsLRModKey(ImGuiKey{key}) && ImGui::IsKeyDown(ImGuiKey{key})) return true;
    }
    return ImGui::IsAnyMouseDown();
}

class MainLoop {
public:
    explicit MainLoop(const DesktopOptions& options) : workbench_(options, window_, preferences_) {}
    ~MainLoop() { store_preferences(); }
    MainLoop(const MainLoop&) = delete;
    MainLoop& operator=(const MainLoop&) = delete;

    void run() {
        while (!workbench_.has_quit()) {
            Window::Events events = window_.wait(next_wait());
            const Time now = raw(read_os_time());
            if (events.any) unchanged_ = 0;
            if (events.input) input_at_ = now;
            if (events.exposed) on_screen_.reset();
            if (events.dropped) workbench_.open_file(path_from(*events.dropped));
            if (events.quit) workbench_.quit();
            draw();
            if (unchanged_ >= settling_frames) store_preferences();
        }
    }

private:
    std::optional<Time> next_wait() const {
        if (window_.is_visible()) {
            if (unchanged_ < settling_frames && !presented_) return 0;
            if (presented_ || input_goes_on()) return window_.refresh_interval();
            if (raw(read_os_time()) - input_at_ < tooltip_wait) return 100 * millisecond;
        }
        return workbench_.patience();
    }

    const ImDrawData& build() {
        window_.begin_frame(preferences_.zoom);
        workbench_.show();
        ImGui::Render();
        return *ImGui::GetDrawData();
    }

    void draw() {
        // A mouse can send a thousand events a second.
        const Time early = presented_at_ + window_.refresh_interval() - raw(read_os_time());
        if (early > 0) std::this_thread::sleep_for(std::chrono::nanoseconds(early));
        const Time started = raw(read_os_time());
        const ImDrawData* data = &build();
        if (workbench_.wait_for_renewal()) data = &build();
        const std::uint64_t picture = fingerprint(*data);
        presented_ = window_.is_visible() && (on_screen_ != picture || has_new_texels(*data));
        unchanged_ = presented_ ? 0 : unchanged_ + 1;
        if (!presented_) return;
        presented_at_ = started;
        on_screen_ = present(*data) ? std::optional(picture) : std::nullopt;
    }

    // The game that is being profiled may hang the GPU, and take our device with it.
    bool present(const ImDrawData& data) {
        try {
            return presenter_->present(data);
        } catch (const std::runtime_error& error) {
            log_line(std::string(error.what()) + "; starting Vulkan again");
            presenter_.reset();
            return presenter_.emplace(window_.handle()).present(data);
        }
    }

    void store_preferences() {
        window_.note_shape(preferences_.window);
        if (preferences_ == stored_) return;
        guarded([&] { save_preferences(stored_ = preferences_); });
    }

    Preferences preferences_ = load_preferences();
    Preferences stored_ = preferences_;
    Window window_{preferences_.window};
    std::optional<Presenter> presenter_{window_.handle()};
    Workbench workbench_;

    std::optional<std::uint64_t> on_screen_;
    bool presented_ = false;  // the last frame was
    int unchanged_ = 0;       // frames in a row since the last event
    Time presented_at_ = 0;
    Time input_at_ = 0;
};

}  // namespace

void run_desktop(const DesktopOptions& options) {
    MainLoop(options).run();
}

}  // namespace visor

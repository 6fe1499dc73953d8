// The overlay as a game sees it: through libvisor.so, from a program that exports its own Dear ImGui.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <imgui.h>
#include <volk.h>

#include <atomic>
#include <cmath>
#include <memory>
#include <span>
#include <thread>

#include <visor/vulkan_overlay.h>

#include "tests/overlay/renderers/driver_spy.hpp"
#include "tests/overlay/renderers/offscreen_swapchain.hpp"
#include "tests/support/process.hpp"
#include "worker/file/capture_reader.hpp"
#include "worker/queries/landmarks.hpp"
#include "worker/queries/records.hpp"

namespace visor::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Shot = OffscreenSwapchain::Shot;

constexpr std::uint32_t f6 = VISOR_KEY_F1 + 5;
constexpr std::uint32_t f7 = VISOR_KEY_F1 + 6;

bool tap(std::uint32_t key, std::uint32_t modifiers = 0) {
    const bool taken = VISOR_INPUT_KEY(key, true, modifiers);
    return VISOR_INPUT_KEY(key, false, modifiers) && taken;
}

int covered_pixels(const Picture& picture) {
    return static_cast<int>(picture.pixels.size() - std::ranges::count(picture.pixels, 0x336699U));
}

std::ptrdiff_t entries_in(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

class Game : public testing::Test {
protected:
    Game() {
        testing::internal::CaptureStderr();
        VisorVulkanSettings settings = gpu.visor_settings();
        settings.get_device_proc_addr = spying_device_proc_addr;
        vulkan = VISOR_VULKAN_CREATE(&settings);
        make_swapchain({.extent = {640, 360}});
    }

    void TearDown() override {
        VISOR_OVERLAY_SET_SCALE(0);
        swapchain.reset();
        VISOR_VULKAN_OVERLAY_DESTROY(overlay);
        EXPECT_EQ(driver_spy().waits, 0);
        VISOR_VULKAN_DESTROY(vulkan);
        visor_stop();
        gpu.close();
        EXPECT_THAT(gpu.messages(), IsEmpty());
        EXPECT_EQ(driver_spy().allocations, 0);
        EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::Not(HasSubstr(" overlay")));
    }

    static std::string take_log() {
        std::string log = testing::internal::GetCapturedStderr();
        testing::internal::CaptureStderr();
        return log;
    }

    void start(VisorOverlayMode mode, const char* keys = nullptr) {
        VisorSettings settings;
        visor_default_settings(&settings, sizeof settings);
        settings.overlay = mode;
        settings.keys = keys;
        settings.capture_dir = folder.path().c_str();
        ASSERT_TRUE(visor_start(&settings));
    }

    void make_swapchain(const OffscreenSwapchain::Options& options) {
        swapchain.reset();
        swapchain = std::make_unique<OffscreenSwapchain>(gpu, options);
        target = VISOR_VULKAN_TARGET(options.format);
        target.render_pass = swapchain->render_pass();
        target.frames_in_flight = options.images;
        if (!overlay) overlay = VISOR_VULKAN_OVERLAY_CREATE(vulkan, &target);
        EXPECT_TRUE(visor_vulkan_overlay_set_target(overlay, &target));
    }

    bool draw(VkCommandBuffer commands) const {
        return visor_vulkan_overlay_draw(overlay, commands, swapchain->options().extent);
    }

    // Returns whether the overlay recorded anything.
    bool frame(const OffscreenSwapchain::Check& check = {}) {
        bool recorded = false;
        swapchain->frame([&](VkCommandBuffer commands) { recorded = draw(commands); }, check);
        VISOR_FRAME();
        return recorded;
    }

    bool frames_until(const std::function<bool()>& condition) {
        return wait_until([&] { return frame() && condition(); });
    }

    // A view that has just been shown is blank until its first query has been answered.
    bool frames_until_drawn() {
        return wait_until([&] { return frame(); });
    }

    ScratchFolder folder;
    HeadlessDevice gpu{{.calibrated_timestamps = false}};
    VisorVulkan* vulkan = nullptr;
    VisorVulkanTarget target{};
    VisorVulkanOverlay* overlay = nullptr;
    std::unique_ptr<OffscreenSwapchain> swapchain;
};

TEST_F(Game, TogglesWhileTheSwapchainIsRemadeAndMinimised) {
    start(VISOR_OVERLAY_HIDDEN);
    const int own_allocations = driver_spy().allocations;
    int shown = 0;
    for (std::uint32_t number = 1; number <= 84; ++number) {
        if (number == 3) {
            EXPECT_EQ(driver_spy().allocations + driver_spy().pipelines, own_allocations) << "it was never shown";
        }
        if (number % 3 == 0) tap(f7);
        if (number % 7 == 0) {
            const std::uint32_t made = number / 7;
            make_swapchain({.extent = {480 + made % 4 * 101, 300 + made % 3 * 67},
                            .images = 2 + made % 3,
                            .dynamic_rendering = made % 2 == 0});
        }
        if (number % 20 == 0) {
            swapchain->frame([&](VkCommandBuffer commands) {
                EXPECT_FALSE(visor_vulkan_overlay_draw(overlay, commands, {0, 0}));
            });
        }
        const bool hidden = number / 3 % 3 == 0;
        ASSERT_TRUE(hidden || frames_until_drawn());
        frame([&shown, hidden, number](const Shot& shot) {
            const int covered = covered_pixels(shot.picture());
            EXPECT_TRUE(hidden ? covered == 0 : covered > 5000) << covered << " pixels in frame " << number;
            shown += hidden ? 0 : 1;
        });
        // Each of four frames in flight may hold geometry, a pipeline and two textures.
        EXPECT_LE(driver_spy().allocations - own_allocations, 12);
        EXPECT_LE(driver_spy().pipelines, 5);
    }
    swapchain->finish();
    EXPECT_EQ(shown, 55);
}

// Six tracks of zones that are too wide to be merged. The timeline holds the longest recent frame,
// so this one lasts longer than the `pause` before it.
void record_dense_frame(std::chrono::nanoseconds pause) {
    constexpr int columns = 400;
    std::array<std::array<VisorZone, 12>, 6> tracks{};
    VISOR_FRAME();
    for (int column = 0; column < columns; ++column) {
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            VISOR_FIBER_ENTER(track + 1, nullptr);
            std::ranges::for_each(tracks[track], visor_zone_end);
            std::ranges::generate(tracks[track], [&] {
                return column + 1 < columns ? visor_zone_begin_dynamic("zone", 4, "", 0, "", 0, 1) : 0;
            });
        }
        const auto end = std::chrono::steady_clock::now() + 2 * pause / columns;
        while (std::chrono::steady_clock::now() < end) {
        }
    }
    VISOR_FIBER_LEAVE();
    VISOR_FRAME();
}

TEST_F(Game, GoesFromTheHudToAHugeTimelineAndResizesWithThreeFramesInFlight) {
    start(VISOR_OVERLAY_HUD);
    VISOR_OVERLAY_SET_SCALE(0.5F);
    make_swapchain({.extent = {2560, 1440}, .images = 3, .late = true});
    for (int hud = 0; hud < 4; ++hud) {
        ASSERT_TRUE(frames_until_drawn());
    }
    EXPECT_LT(driver_spy().vertices, 10'000U);
    tap(f7);
    auto paused_at = std::chrono::steady_clock::now();
    ASSERT_TRUE(frames_until([&] {
        record_dense_frame(std::chrono::steady_clock::now() - paused_at);
        paused_at = std::chrono::steady_clock::now();
        return driver_spy().vertices > 65'536;
    })) << driver_spy().vertices;

    // The old images are still in flight.
    const std::unique_ptr<OffscreenSwapchain> old = std::move(swapchain);
    make_swapchain({.extent = {1280, 720}, .images = 3, .late = true});
    int covered = 0;
    for (int resized = 0; resized < 4; ++resized) {
        old->frame([](VkCommandBuffer) {});
        EXPECT_TRUE(frame([&](const Shot& shot) { covered = covered_pixels(shot.picture()); }));
    }
    swapchain->finish();
    EXPECT_GT(covered, 100'000);
}

// The host's UI is a red square and a window, between which comes `middle`.
std::string host_ui_frame(const std::function<void()>& middle) {
    ImGui::NewFrame();
    ImGui::GetBackgroundDrawList()->AddRectFilled({600, 320}, {630, 350}, IM_COL32(255, 0, 0, 255));
    ImGui::SetNextWindowSize({200, 100});
    ImGui::Begin("Host");
    ImGui::TextUnformatted("before");
    middle();
    ImGui::Button("after");
    ImGui::End();
    ImGui::Render();
    std::string vertices;
    for (const ImDrawList* list : std::span(ImGui::GetDrawData()->CmdLists, ImGui::GetDrawData()->CmdListsCount)) {
        vertices.append(reinterpret_cast<const char*>(list->VtxBuffer.Data), list->VtxBuffer.size_in_bytes());
    }
    return vertices;
}

void draw_host_square(VkCommandBuffer commands) {
    const ImVector<ImDrawVert>& corners = ImGui::GetDrawData()->CmdLists[0]->VtxBuffer;
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(corners[0].col);
    const auto side = static_cast<std::uint32_t>(corners[2].pos.x - corners[0].pos.x);
    const VkClearAttachment fill{VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{color.x, color.y, color.z, color.w}}}};
    const VkClearRect area{
        {{static_cast<int>(corners[0].pos.x), static_cast<int>(corners[0].pos.y)}, {side, side}}, 0, 1};
    vkCmdClearAttachments(commands, 1, &fill, 1, &area);
}

TEST_F(Game, KeepsItsOwnDearImGuiWhenTheOverlayDrawsInTheMiddleOfItsUiFrame) {
    ASSERT_STREQ(ImGui::GetVersion(), IMGUI_VERSION);
    ASSERT_LT(IMGUI_VERSION_NUM, 19200) << "the host's version must not be Visor's";
    ASSERT_NE(dlsym(RTLD_DEFAULT, "_ZN5ImGui8NewFrameEv"), nullptr);
    ASSERT_NE(dlsym(RTLD_DEFAULT, "GImGui"), nullptr);
    std::filesystem::current_path(folder.path());
    const std::string ini = "[Window][Host]\nPos=33,44\nSize=200,100\nCollapsed=0\n";
    write_file("imgui.ini", ini);

    ImGuiContext* const context = ImGui::CreateContext();
    ImGui::GetIO().DisplaySize = {640, 360};
    ImGui::GetIO().Fonts->Build();
    host_ui_frame([] {});
    const std::string alone = host_ui_frame([] {});

    start(VISOR_OVERLAY_HUD);
    for (int number = 0; number < 9; ++number) {
        if (number == 3) tap(f7);
        if (number == 6) tap(f7, VISOR_MODIFIER_SHIFT);
        ASSERT_TRUE(frames_until_drawn());
        swapchain->frame(
            [&](VkCommandBuffer commands) {
                const std::string with_visor = host_ui_frame([&] {
                    const int allocations = ImGui::GetIO().MetricsActiveAllocations;
                    VISOR_INPUT_MOUSE_MOVE(50, 80, 640, 360);
                    EXPECT_TRUE(draw(commands));
                    if (number == 8) visor_stop();
                    EXPECT_EQ(ImGui::GetCurrentContext(), context);
                    EXPECT_EQ(ImGui::GetIO().MetricsActiveAllocations, allocations);
                });
                EXPECT_TRUE(with_visor == alone);
                draw_host_square(commands);
            },
            [](const Shot& shot) {
                const Picture picture = shot.picture();
                EXPECT_EQ(picture.crop({600, 320, 30, 30}).count_near({255, 0, 0}, 0), 900);
                EXPECT_GT(covered_pixels(picture), 5900);
            });
    }
    EXPECT_EQ(read_file("imgui.ini"), ini);
    EXPECT_EQ(entries_in("."), 1);
    ImGui::DestroyContext(context);
}

TEST_F(Game, LosesOnlyTheOverlayWhenTheDeviceIsOutOfMemory) {
    start(VISOR_OVERLAY_HUD);
    VISOR_OVERLAY_SET_INSPECTING(true);
    driver_spy().out_of_memory = true;
    EXPECT_TRUE(wait_until([&] { return frame() || !VISOR_OVERLAY_INSPECTING(); }));
    EXPECT_FALSE(frame());
    EXPECT_EQ(take_log(),
              "visor: the overlay is off, and recording goes on: vkAllocateMemory failed with "
              "VK_ERROR_OUT_OF_DEVICE_MEMORY\n");
    EXPECT_TRUE(visor_is_recording());
    EXPECT_FALSE(VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, true));

    driver_spy().out_of_memory = false;
    VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, &target);
    ASSERT_TRUE(frames_until_drawn());
    EXPECT_TRUE(frame([](const Shot& shot) { EXPECT_GT(covered_pixels(shot.picture()), 5000); }));
}

TEST_F(Game, IsToldWhatIsWrongWithATarget) {
    start(VISOR_OVERLAY_HUD);
    const auto expect_refusal = [&](auto VisorVulkanTarget::*member, auto value, const char* cause) {
        VisorVulkanTarget bad = target;
        bad.*member = value;
        EXPECT_EQ(visor_vulkan_overlay_create(vulkan, &bad), nullptr);
        EXPECT_FALSE(visor_vulkan_overlay_set_target(overlay, &bad));
        EXPECT_THAT(take_log(), HasSubstr(cause));
        EXPECT_FALSE(frame());
    };
    expect_refusal(&VisorVulkanTarget::size, 0U, "size is 0");
    expect_refusal(&VisorVulkanTarget::format, VK_FORMAT_UNDEFINED, "format is undefined");
    expect_refusal(&VisorVulkanTarget::samples, VkSampleCountFlagBits{}, "samples is 0");
    expect_refusal(&VisorVulkanTarget::frames_in_flight, 65U, "frames_in_flight is 65");
    expect_refusal(&VisorVulkanTarget::white_nits, NAN, "white_nits is nan");
    EXPECT_FALSE(visor_vulkan_overlay_draw(nullptr, VK_NULL_HANDLE, {1, 1}));
    VISOR_VULKAN_OVERLAY_SET_TARGET(overlay, &target);
    EXPECT_TRUE(frames_until_drawn());
}

TEST_F(Game, RebindsTheHotkeysBySettingAndByVariable) {
    start(VISOR_OVERLAY_HIDDEN, "cycle=Ctrl+P,inspect=F99");
    EXPECT_FALSE(tap(f7));
    EXPECT_THAT(take_log(), HasSubstr("\"F99\" is not a key"));
    EXPECT_TRUE(tap(VISOR_KEY_A + 15, VISOR_MODIFIER_CTRL));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
    visor_stop();

    setenv("VISOR_KEYS", "save=Home", 1);
    start(VISOR_OVERLAY_HIDDEN, "cycle=Ctrl+P");
    unsetenv("VISOR_KEYS");
    EXPECT_FALSE(tap(f6));
    EXPECT_TRUE(tap(VISOR_KEY_HOME));
    visor_stop();
    ASSERT_EQ(entries_in(folder.path()), 1);
    EXPECT_EQ(std::filesystem::directory_iterator(folder.path())->path().extension(), ".visor");
}

TEST_F(Game, TellsTheCaptureItsGpuAndItsLatestResolutionWithTheOverlayHidden) {
    start(VISOR_OVERLAY_HIDDEN);
    EXPECT_FALSE(frame());
    make_swapchain({.extent = {480, 300}});
    EXPECT_FALSE(frame());
    EXPECT_TRUE(tap(f6));
    visor_stop();
    ASSERT_EQ(entries_in(folder.path()), 1);
    const auto facts = list_of<HostFact>(*open_capture(std::filesystem::directory_iterator(folder.path())->path()));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("gpu", testing::Not(IsEmpty()))));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("driver", HasSubstr("Vulkan 1."))));
    EXPECT_THAT(facts, testing::Contains(testing::FieldsAre("resolution", "480x300")));
}

TEST_F(Game, LeavesInspectionThroughTheUisOwnKey) {
    start(VISOR_OVERLAY_HUD);
    EXPECT_TRUE(tap(f7, VISOR_MODIFIER_SHIFT));
    EXPECT_TRUE(frames_until_drawn() && VISOR_OVERLAY_WANTS_CURSOR());
    EXPECT_TRUE(tap(VISOR_KEY_ESCAPE));
    EXPECT_TRUE(frames_until([] { return !VISOR_OVERLAY_INSPECTING(); }));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
}

bool tap_button(std::uint32_t button) {
    const bool taken = VISOR_INPUT_GAMEPAD_BUTTON(7, button, true);
    return VISOR_INPUT_GAMEPAD_BUTTON(7, button, false) && taken;
}

bool tap_with_back(std::uint32_t button) {
    EXPECT_FALSE(VISOR_INPUT_GAMEPAD_BUTTON(7, VISOR_GAMEPAD_BACK, true));
    const bool taken = tap_button(button);
    return !VISOR_INPUT_GAMEPAD_BUTTON(7, VISOR_GAMEPAD_BACK, false) && taken;
}

// What the last capture that the user asked for holds.
class SavedLandmarks {
public:
    SavedLandmarks() { visor_on_saved(note, this); }
    ~SavedLandmarks() { visor_on_saved(nullptr, nullptr); }

    std::optional<Landmarks> take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(saved_, std::nullopt);
    }

private:
    static void note(const char* path, VisorSaveReason reason, void* user) {
        auto& self = *static_cast<SavedLandmarks*>(user);
        const std::lock_guard lock(self.mutex_);
        if (reason == VISOR_SAVED_ON_REQUEST) self.saved_ = find_landmarks(*open_capture(path));
    }

    std::mutex mutex_;
    std::optional<Landmarks> saved_;
};

TEST_F(Game, AGamepadAloneBookmarksAndSavesTheHistoryAndAHitch) {
    SavedLandmarks saved;
    std::optional<Landmarks> landmarks;
    start(VISOR_OVERLAY_HIDDEN);
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_Y) && frames_until_drawn());
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_B) && tap_with_back(VISOR_GAMEPAD_X));
    ASSERT_TRUE(frames_until([&] { return (landmarks = saved.take()).has_value(); }));
    EXPECT_THAT(landmarks->bookmarks, testing::ElementsAre(testing::Field(&Bookmark::text, "Bookmark 1")));

    VISOR_HITCH();
    VisorFrameStats stats;
    ASSERT_TRUE(frames_until([&] { return visor_frame_stats(&stats, sizeof stats) && stats.hitches > 0; }));
    EXPECT_TRUE(tap_with_back(VISOR_GAMEPAD_A));
    // The buttons do nothing until the history is frozen. The frames in between let the UI keep up with them.
    ASSERT_TRUE(frames_until([&] {
        tap_button(VISOR_GAMEPAD_LEFT_BUMPER);
        tap_button(VISOR_GAMEPAD_X);
        return frame() && frame() && frame() && (landmarks = saved.take()) && !landmarks->hitches.empty();
    }));
    EXPECT_TRUE(tap_button(VISOR_GAMEPAD_B));
    EXPECT_TRUE(frames_until([] { return !VISOR_OVERLAY_INSPECTING(); }));
}

TEST_F(Game, ShowsOneFrameImageAfterAnotherWithThreeFramesInFlight) {
    start(VISOR_OVERLAY_HIDDEN);
    make_swapchain({.extent = {640, 480}, .images = 3, .late = true});
    VisorFrameStats stats;
    std::uint32_t number = 0;
    ASSERT_TRUE(wait_until([&] {
        const std::vector<std::uint32_t> pixels(64 * 36, ++number % 2 == 0 ? 0x00FF00 : 0x0000FF);
        VISOR_FRAME_IMAGE(pixels.data(), 64, 36, 64 * 4, 0);
        frame();
        return visor_frame_stats(&stats, sizeof stats) && number > 20;
    }));
    const int own_allocations = driver_spy().allocations;
    VISOR_OVERLAY_SET_INSPECTING(true);
    int greens = 0;
    int reds = 0;
    int step = 0;
    EXPECT_TRUE(wait_until([&] {
        // Down the toolbar, the history and the graph, over the newest frames.
        ++step;
        VISOR_INPUT_MOUSE_MOVE(static_cast<float>(625 - step % 7 * 5), static_cast<float>(40 + step % 9 * 10), 640,
                               480);
        frame([&](const Shot& shot) {
            const Picture picture = shot.picture();
            greens += picture.count_near({0, 255, 0}) > 40'000 ? 1 : 0;
            reds += picture.count_near({255, 0, 0}) > 40'000 ? 1 : 0;
        });
        return greens > 8 && reds > 8;
    }));
    swapchain->finish();
    // Each of four frames in flight may hold geometry, two textures of the font and a picture.
    EXPECT_LE(driver_spy().allocations - own_allocations, 16);
}

TEST_F(Game, GetsTheValueThatTheUserGaveAParameter) {
    const auto enemies = [] { return visor_parameter_int("enemies", 0, 0, 1000); };
    ASSERT_EQ(enemies(), 0);
    start(VISOR_OVERLAY_HIDDEN);
    ASSERT_TRUE(wait_until([&] {
        frame();
        VisorFrameStats stats;
        return visor_frame_stats(&stats, sizeof stats);
    }));
    tap(f7, VISOR_MODIFIER_SHIFT);
    // The slider is somewhere in this column of the panel, and nothing else there minds a click.
    float y = 350;
    EXPECT_TRUE(wait_until([&] {
        VISOR_INPUT_KEY(VISOR_KEY_LEFT_CTRL, true, VISOR_MODIFIER_CTRL);
        tap(VISOR_KEY_A + 'P' - 'A', VISOR_MODIFIER_CTRL);
        VISOR_INPUT_KEY(VISOR_KEY_LEFT_CTRL, false, 0);
        y = y > 280 ? y - 10 : 350;
        VISOR_INPUT_MOUSE_MOVE(400, y, 640, 360);
        VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, true);
        VISOR_INPUT_MOUSE_BUTTON(VISOR_MOUSE_LEFT, false);
        // ImGui takes one press or release in a frame.
        for (int step = 0; step < 8; ++step) {
            frame();
        }
        return enemies() > 0;
    }));
}

TEST_F(Game, DrawsWhileOtherThreadsFeedInputAndRestartTheRecording) {
    visor_stay_dormant();
    VISOR_OVERLAY_SET_MODE(VISOR_OVERLAY_HUD);
    EXPECT_FALSE(tap(f7) || frame());
    start(VISOR_OVERLAY_HUD);
    ASSERT_TRUE(frames_until_drawn());
    swapchain->finish();
    visor_stop();
    EXPECT_FALSE(tap(f7) || frame());

    std::atomic<int> drawn{0};
    std::atomic<bool> done{false};
    const std::jthread player([&] {
        wait_until([&] {
            tap(f7, VISOR_MODIFIER_SHIFT);
            VISOR_INPUT_MOUSE_MOVE(100, 100, 640, 360);
            VISOR_INPUT_MOUSE_WHEEL(0, 1);
            return done.load();
        });
    });
    const std::jthread console([&] {
        for (int recording = 0; recording < 10; ++recording) {
            const int before = drawn;
            start(VISOR_OVERLAY_TIMELINE);
            EXPECT_TRUE(wait_until([&] { return drawn > before + 2; }));
            visor_stop();
        }
        done = true;
    });
    while (!done) {
        drawn += frame() ? 1 : 0;
    }
}

}  // namespace
}  // namespace visor::test

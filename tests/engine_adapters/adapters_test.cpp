// The adapters in real windows, with real key presses and clicks.
#include <volk.h>

#define GLFW_INCLUDE_NONE
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>

#include <visor/glfw.h>
#include <visor/sdl3.h>
#include <visor/vulkan_overlay.h>

#include "tests/support/desktop/desktop.hpp"
#include "tests/support/vulkan/headless_device.hpp"

// From <GLFW/glfw3native.h>, whose X11 headers define macros that collide with GoogleTest.
extern "C" unsigned long glfwGetX11Window(GLFWwindow* window);

namespace visor::test {
namespace {

using testing::ElementsAre;

constexpr int width = 400;
constexpr int height = 300;

// What reached the game, without repeats and motion.
std::vector<std::string> seen;
std::vector<std::uint32_t> pressed_keys;

void see_key(std::uint32_t usage, bool down) {
    if (down) pressed_keys.push_back(usage);
    const bool is_letter = usage - VISOR_KEY_A < 26;
    if (usage == VISOR_KEY_LEFT_SHIFT) return;
    seen.push_back((is_letter ? std::string(1, static_cast<char>('a' + usage - VISOR_KEY_A)) : std::to_string(usage)) +
                   (down ? " down" : " up"));
}

class SdlGame {
public:
    SdlGame() {
        if (!SDL_Init(SDL_INIT_VIDEO)) throw std::runtime_error(SDL_GetError());
        SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
        window_ = SDL_CreateWindow("game", width, height, 0);
    }
    ~SdlGame() { SDL_Quit(); }

    WindowId id() const {
        const SDL_PropertiesID properties = SDL_GetWindowProperties(window_);
        return static_cast<WindowId>(SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0));
    }
    bool focused() const { return SDL_GetKeyboardFocus() == window_; }
    void lock_mouse() { SDL_SetWindowRelativeMouseMode(window_, true); }
    bool mouse_locked() const { return SDL_GetWindowRelativeMouseMode(window_); }

    void poll() {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            if (VISOR_SDL3_EVENT(window_, &event)) continue;
            const bool is_key = event.type == SDL_EVENT_KEY_DOWN || event.type == SDL_EVENT_KEY_UP;
            if (is_key && !event.key.repeat) see_key(event.key.scancode, event.key.down);
            if (event.type == SDL_EVENT_MOUSE_BUTTON_DOWN) seen.emplace_back("button down");
            if (event.type == SDL_EVENT_MOUSE_BUTTON_UP) seen.emplace_back("button up");
            if (event.type == SDL_EVENT_GAMEPAD_BUTTON_DOWN || event.type == SDL_EVENT_GAMEPAD_BUTTON_UP) {
                seen.push_back(SDL_GetGamepadStringForButton(static_cast<SDL_GamepadButton>(event.gbutton.button)) +
                               std::string(event.gbutton.down ? " down" : " up"));
            }
            if (event.type == SDL_EVENT_MOUSE_WHEEL) seen.emplace_back("wheel");
        }
        VISOR_SDL3_UPDATE(window_);
    }

private:
    SDL_Window* window_;
};

class GlfwGame {
public:
    GlfwGame() {
        if (glfwInit() != GLFW_TRUE) throw std::runtime_error("GLFW did not start");
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window = glfwCreateWindow(width, height, "game", nullptr, nullptr);
        glfwSetKeyCallback(window, [](GLFWwindow*, int key, int, int action, int) {
            if (action != GLFW_REPEAT) see_key(visor_detail_glfw_usage(key), action == GLFW_PRESS);
        });
        VISOR_GLFW_ATTACH(window);
        glfwSetMouseButtonCallback(window, [](GLFWwindow*, int, int action, int) {
            seen.emplace_back(action == GLFW_PRESS ? "button down" : "button up");
        });
        glfwSetScrollCallback(window, [](GLFWwindow*, double, double) { seen.emplace_back("wheel"); });
        VISOR_GLFW_ATTACH(window);
    }
    ~GlfwGame() { glfwTerminate(); }

    WindowId id() const { return static_cast<WindowId>(glfwGetX11Window(window)); }
    bool focused() const { return glfwGetWindowAttrib(window, GLFW_FOCUSED) == GLFW_TRUE; }
    void lock_mouse() { glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_DISABLED); }
    bool mouse_locked() const { return glfwGetInputMode(window, GLFW_CURSOR) == GLFW_CURSOR_DISABLED; }

    void poll() {
        glfwPollEvents();
        VISOR_GLFW_UPDATE(window);
    }

    GLFWwindow* window;
};

// The game comes last, so that it closes its display before that goes.
template <typename Game>
class Player {
public:
    Player() {
        for (const std::string& variable : desktop.variables()) {
            const std::size_t equals = variable.find('=');
            if (variable.starts_with("VK_")) continue;
            setenv(variable.substr(0, equals).c_str(), variable.substr(equals + 1).c_str(), 1);
        }
        seen.clear();
        pressed_keys.clear();
        game.emplace();
        desktop.place(game->id(), {0, 0, width, height});
        desktop.focus(game->id());
        desktop.move_mouse(100, 100);
        EXPECT_TRUE(play_until([&] { return game->focused(); }));
    }

    bool play_until(const std::function<bool()>& condition) {
        return wait_until([&] {
            game->poll();
            return condition();
        });
    }

    bool play_until_seen(const std::string& event) {
        return play_until([&] { return std::ranges::count(seen, event) > 0; });
    }

    Desktop desktop{640, 480};
    std::optional<Game> game;
};

// Inspection needs an overlay, though no draw.
class UndrawnOverlay {
public:
    UndrawnOverlay() {
        const VisorVulkanSettings settings = gpu_.visor_settings();
        const VisorVulkanTarget target = VISOR_VULKAN_TARGET(VK_FORMAT_B8G8R8A8_UNORM);
        vulkan_ = VISOR_VULKAN_CREATE(&settings);
        overlay_ = VISOR_VULKAN_OVERLAY_CREATE(vulkan_, &target);
        VISOR_OVERLAY_SET_MODE(VISOR_OVERLAY_HIDDEN);
    }
    ~UndrawnOverlay() {
        VISOR_VULKAN_OVERLAY_DESTROY(overlay_);
        VISOR_VULKAN_DESTROY(vulkan_);
    }

private:
    HeadlessDevice gpu_{{.calibrated_timestamps = false}};
    VisorVulkan* vulkan_;
    VisorVulkanOverlay* overlay_;
};

template <typename Game>
class Adapter : public testing::Test, protected UndrawnOverlay, protected Player<Game> {};
using Games = testing::Types<SdlGame, GlfwGame>;
struct GameNames {
    template <typename Game>
    static std::string GetName(int index) {
        return index == 0 ? "Sdl3" : "Glfw";
    }
};
TYPED_TEST_SUITE(Adapter, Games, GameNames);

TYPED_TEST(Adapter, InspectionTakesClicksAndTheCursorButNotTheReleaseOfAHeldKey) {
    Desktop& user = this->desktop;
    TypeParam& host = *this->game;
    host.lock_mouse();
    user.key_down("w");
    ASSERT_TRUE(this->play_until_seen("w down"));

    user.press("shift+F7");
    ASSERT_TRUE(this->play_until([&] { return !host.mouse_locked(); }));
    EXPECT_TRUE(VISOR_OVERLAY_INSPECTING());
    user.move_mouse(200, 150);
    user.click();
    user.click(MouseButton::wheel_up);
    user.press("a");
    user.key_up("w");
    ASSERT_TRUE(this->play_until_seen("w up"));

    user.press("shift+F7");
    ASSERT_TRUE(this->play_until([&] { return host.mouse_locked(); }));
    EXPECT_THAT(seen, ElementsAre("w down", "w up"));
    user.click();
    user.click(MouseButton::wheel_up);
    ASSERT_TRUE(this->play_until_seen("wheel"));
    EXPECT_THAT(seen, ElementsAre("w down", "w up", "button down", "button up", "wheel"));
}

TYPED_TEST(Adapter, AHotkeyActsOncePerPressAndNotWithoutTheFocus) {
    Desktop& user = this->desktop;
    user.press("F7", 1200);
    user.press("a");
    ASSERT_TRUE(this->play_until_seen("a up"));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);

    const WindowId other = user.open_other_window();
    user.focus(other);
    ASSERT_TRUE(this->play_until([&] { return !this->game->focused(); }));
    user.press("F7");
    user.focus(this->game->id());
    ASSERT_TRUE(this->play_until([&] { return this->game->focused(); }));
    user.press("F7", 1);
    user.press("b");
    ASSERT_TRUE(this->play_until_seen("b up"));
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_TIMELINE);
    EXPECT_THAT(seen, ElementsAre("a down", "a up", "b down", "b up"));
}

TEST(SdlAdapter, AGamepadAloneInspectsAndTheGameIsLeftWithNoButtonDown) {
    static_assert(int{VISOR_GAMEPAD_RIGHT} == SDL_GAMEPAD_BUTTON_DPAD_RIGHT);
    const UndrawnOverlay overlay;
    Player<SdlGame> player;
    ASSERT_TRUE(SDL_InitSubSystem(SDL_INIT_GAMEPAD)) << SDL_GetError();
    SDL_VirtualJoystickDesc description;
    SDL_INIT_INTERFACE(&description);
    description.type = SDL_JOYSTICK_TYPE_GAMEPAD;
    description.nbuttons = SDL_GAMEPAD_BUTTON_DPAD_RIGHT + 1;
    const SDL_JoystickID id = SDL_AttachVirtualJoystick(&description);
    SDL_Gamepad* const gamepad = SDL_OpenGamepad(id);
    ASSERT_NE(gamepad, nullptr) << SDL_GetError();
    const auto set = [&](SDL_GamepadButton button, bool down) {
        SDL_SetJoystickVirtualButton(SDL_GetGamepadJoystick(gamepad), button, down);
        EXPECT_TRUE(player.play_until([&] { return SDL_GetGamepadButton(gamepad, button) == down; }));
    };
    const auto tap = [&](SDL_GamepadButton button) {
        set(button, true);
        set(button, false);
    };
    tap(SDL_GAMEPAD_BUTTON_NORTH);
    set(SDL_GAMEPAD_BUTTON_BACK, true);
    tap(SDL_GAMEPAD_BUTTON_NORTH);
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
    tap(SDL_GAMEPAD_BUTTON_SOUTH);
    EXPECT_TRUE(VISOR_OVERLAY_INSPECTING());
    tap(SDL_GAMEPAD_BUTTON_RIGHT_SHOULDER);
    SDL_DetachVirtualJoystick(id);
    ASSERT_TRUE(player.play_until_seen("back up"));
    EXPECT_THAT(seen, ElementsAre("y down", "y up", "back down", "back up"));
}

TEST(GlfwAdapter, TheCameraDoesNotJumpAfterInspection) {
    const UndrawnOverlay overlay;
    Player<GlfwGame> player;
    GLFWwindow* window = player.game->window;
    player.game->lock_mouse();
    player.game->poll();
    glfwSetCursorPos(window, 5000, -700);
    for (const bool inspecting : {true, false}) {
        VISOR_OVERLAY_SET_INSPECTING(inspecting);
        VISOR_GLFW_UPDATE(window);
        EXPECT_EQ(player.game->mouse_locked(), !inspecting);
    }
    std::array<double, 2> position{};
    glfwGetCursorPos(window, &position[0], &position[1]);
    EXPECT_THAT(position, ElementsAre(5000, -700));
}

TEST(GlfwAdapter, HidesTheGamepadButtonsThatVisorTookAndHeedsNoneWithoutTheFocus) {
    const UndrawnOverlay overlay;
    Player<GlfwGame> player;
    // Returns those that the game sees.
    const auto poll = [&](std::vector<int> down) {
        GLFWgamepadstate state{};
        for (const int button : down) {
            state.buttons[button] = GLFW_PRESS;
        }
        VISOR_GLFW_FILTER_GAMEPAD(player.game->window, GLFW_JOYSTICK_LAST, &state);
        std::erase_if(down, [&](int button) { return state.buttons[button] == GLFW_RELEASE; });
        return down;
    };
    for (int frame = 0; frame < 2; ++frame) {
        EXPECT_THAT(poll({GLFW_GAMEPAD_BUTTON_BACK, GLFW_GAMEPAD_BUTTON_Y}), ElementsAre(GLFW_GAMEPAD_BUTTON_BACK));
    }
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
    poll({});
    EXPECT_THAT(poll({GLFW_GAMEPAD_BUTTON_Y}), ElementsAre(GLFW_GAMEPAD_BUTTON_Y));
    poll({});

    player.desktop.focus(player.desktop.open_other_window());
    ASSERT_TRUE(player.play_until([&] { return !player.game->focused(); }));
    poll({GLFW_GAMEPAD_BUTTON_BACK, GLFW_GAMEPAD_BUTTON_Y});
    EXPECT_EQ(VISOR_OVERLAY_MODE(), VISOR_OVERLAY_HUD);
}

// All the keys of a US keyboard by their X keycodes, the modifiers last.
template <typename Game>
std::vector<std::uint32_t> usages_of_all_keys() {
    const std::vector<int> modifiers{37, 50, 62, 64, 105, 108, 133, 134};
    const std::vector<int> absent{92, 93, 97, 98, 99, 100, 101, 102, 103, 109};
    std::vector<int> codes{127};
    for (int code = 10; code <= 119; ++code) {
        if (std::ranges::count(modifiers, code) + std::ranges::count(absent, code) == 0) codes.push_back(code);
    }
    codes.insert(codes.end(), modifiers.begin(), modifiers.end());
    Player<Game> player;
    player.desktop.key_down("Escape");
    // One by one, since a long chord overruns a buffer in xdotool.
    for (const int code : codes) {
        player.desktop.key_down(std::to_string(code));
    }
    EXPECT_TRUE(player.play_until([&] { return pressed_keys.size() > codes.size(); })) << pressed_keys.size();
    return pressed_keys;
}

TEST(GlfwAdapter, NumbersTheKeysAsSdlDoes) {
    visor_stay_dormant();
    visor_stop();
    EXPECT_EQ(usages_of_all_keys<GlfwGame>(), usages_of_all_keys<SdlGame>());
}

}  // namespace
}  // namespace visor::test

#include "samples/vulkan/window.hpp"

#include <cstdio>
#include <stdexcept>

#include <visor/sdl3.h>
#include <visor/visor.hpp>

namespace sample {
namespace {

constexpr const char* title = "Visor sample   |   WASD: fly   Mouse: shoot   1-4: hitches   F7: profiler";
constexpr float dead_zone = 0.25f;

}  // namespace

Window::Window(int width, int height) {
    VISOR_ZONE("Open window");
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD)) {
        window_ = SDL_CreateWindow(title, width, height,
                                   SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
    }
    if (window_ == nullptr) throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
}

Window::~Window() {
    SDL_DestroyWindow(window_);
    SDL_Quit();
}

SDL_Point Window::size_in_pixels() const {
    SDL_Point size{};
    SDL_GetWindowSizeInPixels(window_, &size.x, &size.y);
    return size;
}

bool Window::minimised() const {
    return (SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) != 0;
}

bool Window::read_input(Game& game) {
    VISOR_ZONE("Input");
    clicked_ = false;
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (!VISOR_SDL3_EVENT(window_, &event)) handle_event(event, game);
    }
    VISOR_SDL3_UPDATE(window_);
    game.steer(controls(game));
    return open_;
}

void Window::show_statistics() {
    if (SDL_GetTicks() < title_due_ms_) return;
    title_due_ms_ = SDL_GetTicks() + 500;
    VisorFrameStats frames{};
    VisorZoneStats swarm{};
    if (!VISOR_FRAME_STATS(&frames) || !VISOR_ZONE_STATS("Swarm", &swarm)) return;
    VISOR_ZONE("Set title");
    std::array<char, 200> text;
    std::snprintf(text.data(), text.size(), "%s   |   %.1f ms a frame, swarm %.2f ms", title, frames.mean_ms,
                  swarm.ms_per_frame);
    SDL_SetWindowTitle(window_, text.data());
}

// The frames of a minimised game say nothing about it.
void Window::update_recording() {
    wants_recording_ && !minimised() ? VISOR_RESUME() : VISOR_PAUSE();
}

void Window::handle_event(const SDL_Event& event, Game& game) {
    switch (event.type) {
        case SDL_EVENT_QUIT:
            open_ = false;
            break;
        case SDL_EVENT_KEY_DOWN:
        case SDL_EVENT_KEY_UP:
            keys_[event.key.scancode] = event.key.down;
            if (event.key.down && !event.key.repeat) press(event.key.scancode, game);
            break;
        case SDL_EVENT_MOUSE_BUTTON_DOWN:
        case SDL_EVENT_MOUSE_BUTTON_UP:
            if (event.button.button != SDL_BUTTON_LEFT) break;
            button_ = event.button.down;
            clicked_ = clicked_ || button_;
            break;
        case SDL_EVENT_MOUSE_MOTION:
            pointer_ = {event.motion.x, event.motion.y};
            break;
        case SDL_EVENT_GAMEPAD_ADDED:
            SDL_OpenGamepad(event.gdevice.which);
            break;
        case SDL_EVENT_GAMEPAD_REMOVED:
            SDL_CloseGamepad(SDL_GetGamepadFromID(event.gdevice.which));
            axes_ = {};
            break;
        case SDL_EVENT_GAMEPAD_AXIS_MOTION:
            axes_.at(event.gaxis.axis) = static_cast<float>(event.gaxis.value) / SDL_JOYSTICK_AXIS_MAX;
            break;
        case SDL_EVENT_WINDOW_MINIMIZED:
        case SDL_EVENT_WINDOW_MAXIMIZED:
        case SDL_EVENT_WINDOW_RESTORED:
            update_recording();
            break;
        default:
            break;
    }
}

void Window::press(SDL_Scancode key, Game& game) {
    if (key == SDL_SCANCODE_Q) open_ = false;
    if (key == SDL_SCANCODE_H) game.enter_next_sector();
    if (key == SDL_SCANCODE_P) game.toggle_pause();
    if (key == SDL_SCANCODE_C) game.toggle_detail_zones();
    if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_4) game.request(static_cast<Hitch>(key - SDL_SCANCODE_1));
    if (key == SDL_SCANCODE_M) VISOR_HITCH();
    if (key == SDL_SCANCODE_R) {
        wants_recording_ = !wants_recording_;
        update_recording();
    }
}

Controls Window::controls(const Game& game) const {
    const auto held = [this](SDL_Scancode one, SDL_Scancode other) { return keys_[one] || keys_[other] ? 1.0f : 0.0f; };
    SDL_Point whole{};
    SDL_GetWindowSize(window_, &whole.x, &whole.y);
    const Vec2 size = {static_cast<float>(std::max(whole.x, 1)), static_cast<float>(std::max(whole.y, 1))};
    Controls controls{.move = {held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
                               held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP)},
                      .target = (pointer_ - size * 0.5f) * (1 / pixels_per_unit(size)),
                      .fire = button_ || clicked_ || keys_[SDL_SCANCODE_SPACE]};
    const Vec2 left = {axes_[SDL_GAMEPAD_AXIS_LEFTX], axes_[SDL_GAMEPAD_AXIS_LEFTY]};
    const Vec2 right = {axes_[SDL_GAMEPAD_AXIS_RIGHTX], axes_[SDL_GAMEPAD_AXIS_RIGHTY]};
    if (left.length() > dead_zone) controls.move = left;
    if (right.length() > dead_zone) controls = {controls.move, game.ship_position() + right * 10, true};
    return controls;
}

}  // namespace sample

#include "samples/vulkan/window.hpp"

#include <stdexcept>

#include <visor/sdl3.h>
#include <visor/visor.hpp>

namespace sample {
namespace {

constexpr float dead_zone = 0.25f;

}  // namespace

Window::Window(int width, int height) {
    VISOR_ZONE("Open window");
    if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD)) {
        window_ = SDL_CreateWindow(Commands::title, width, height,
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
    return !commands_.has_quit;
}

void Window::show_statistics() {
    if (const auto title = commands_.new_title()) {
        VISOR_ZONE("Set title");
        SDL_SetWindowTitle(window_, title->c_str());
    }
}

void Window::handle_event(const SDL_Event& event, Game& game) {
    switch (event.type) {
        case SDL_EVENT_QUIT:
            commands_.has_quit = true;
            break;
        case SDL_EVENT_KEY_DOWN:
        case SDL_EVENT_KEY_UP:
            keys_[event.key.scancode] = event.key.down;
            if (const std::string_view name = SDL_GetScancodeName(event.key.scancode); name.size() == 1) {
                if (event.key.down && !event.key.repeat) commands_.press(name[0], game);
            }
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
            commands_.set_minimised(minimised());
            break;
        default:
            break;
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

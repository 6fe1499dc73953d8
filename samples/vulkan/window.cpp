#include "samples/vulkan/window.hpp"

#include <stdexcept>

#include <visor/sdl3.h>
#include <visor/visor.hpp>

namespace sample {

Window::Window(int width, int height) {
    VISOR_ZONE("Open window");
    if (SDL_Init(SDL_INIT_VIDEO)) {
        window_ = SDL_CreateWindow("Visor sample   |   WASD: fly   Mouse: shoot   H: hitch   F7: profiler", width,
                                   height, SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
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
    game.steer(controls());
    return open_;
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
        default:
            break;
    }
}

void Window::press(SDL_Scancode key, Game& game) {
    if (key == SDL_SCANCODE_Q) open_ = false;
    if (key == SDL_SCANCODE_H) game.enter_next_sector();
    if (key == SDL_SCANCODE_P) game.toggle_pause();
    if (key == SDL_SCANCODE_C) game.toggle_detail_zones();
}

Controls Window::controls() const {
    const auto held = [this](SDL_Scancode one, SDL_Scancode other) { return keys_[one] || keys_[other] ? 1.0f : 0.0f; };
    SDL_Point whole{};
    SDL_GetWindowSize(window_, &whole.x, &whole.y);
    const Vec2 size = {static_cast<float>(std::max(whole.x, 1)), static_cast<float>(std::max(whole.y, 1))};
    return {.move = {held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
                     held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP)},
            .target = (pointer_ - size * 0.5f) * (1 / pixels_per_unit(size)),
            .fire = button_ || clicked_ || keys_[SDL_SCANCODE_SPACE]};
}

}  // namespace sample

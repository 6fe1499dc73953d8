/* Feeds the overlay from SDL3 (C99, header only). On the main thread, every frame:
 *
 *     SDL_Event event;
 *     while (SDL_PollEvent(&event)) {
 *         if (VISOR_SDL3_EVENT(window, &event)) continue;
 *         ...
 *     }
 *     VISOR_SDL3_UPDATE(window);
 *
 * SDL_GetKeyboardState, SDL_GetMouseState and SDL_GetGamepadButton still show what Visor took: a game
 * that polls them should pass over them while VISOR_OVERLAY_INSPECTING(). Visor hears the gamepads that
 * the game has opened. */
#ifndef VISOR_SDL3_H
#define VISOR_SDL3_H

#include <visor/overlay.h>

#define VISOR_SDL3_EVENT(window, event) VISOR_DETAIL_ASK(visor_sdl3_event(window, event), false)
#define VISOR_SDL3_UPDATE(window) VISOR_DETAIL_CALL(visor_sdl3_update(window))

#ifdef VISOR_ENABLE

#include <SDL3/SDL.h>

/* What the overlay has borrowed, and how it was before. The bits live in a property of the window. */
enum {
    VISOR_DETAIL_SDL3_WAS_RELATIVE = 1,
    VISOR_DETAIL_SDL3_WAS_GRABBED = 2,
    VISOR_DETAIL_SDL3_WAS_HIDDEN = 4,
    VISOR_DETAIL_SDL3_TEXT = 8
};

static inline uint32_t visor_detail_sdl3_modifiers(SDL_Keymod held) {
    return (uint32_t)(((held & SDL_KMOD_CTRL) ? VISOR_MODIFIER_CTRL : 0) |
                      ((held & SDL_KMOD_SHIFT) ? VISOR_MODIFIER_SHIFT : 0) |
                      ((held & SDL_KMOD_ALT) ? VISOR_MODIFIER_ALT : 0) |
                      ((held & SDL_KMOD_GUI) ? VISOR_MODIFIER_SUPER : 0));
}

static inline uint32_t visor_detail_sdl3_button(uint32_t button) {
    if (button == SDL_BUTTON_RIGHT) return VISOR_MOUSE_RIGHT;
    if (button == SDL_BUTTON_MIDDLE) return VISOR_MOUSE_MIDDLE;
    return button - 1;
}

static inline bool visor_detail_sdl3_move(SDL_Window* window, float x, float y) {
    int width = 0;
    int height = 0;
    SDL_GetWindowSize(window, &width, &height);
    return visor_input_mouse_move(x, y, (float)width, (float)height);
}

/* `window` is the one that shows the overlay. Returns true if Visor took the event. */
static inline bool visor_sdl3_event(SDL_Window* window, const SDL_Event* event) {
    /* An event has no window once the focus has gone, as with the releases that SDL then makes up. */
    SDL_Window* const addressee = SDL_GetWindowFromEvent(event);
    if (addressee && addressee != window) return false;
    switch (event->type) {
        case SDL_EVENT_KEY_DOWN:
        case SDL_EVENT_KEY_UP:
            return visor_input_key((uint32_t)event->key.scancode, event->key.down,
                                   visor_detail_sdl3_modifiers(event->key.mod));
        case SDL_EVENT_TEXT_INPUT:
            return visor_input_text(event->text.text);
        case SDL_EVENT_MOUSE_MOTION:
            return visor_detail_sdl3_move(window, event->motion.x, event->motion.y);
        case SDL_EVENT_MOUSE_BUTTON_DOWN:
        case SDL_EVENT_MOUSE_BUTTON_UP:
            visor_detail_sdl3_move(window, event->button.x, event->button.y);
            return visor_input_mouse_button(visor_detail_sdl3_button(event->button.button), event->button.down);
        case SDL_EVENT_MOUSE_WHEEL:
            return visor_input_mouse_wheel(event->wheel.x, event->wheel.y);
        case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
        case SDL_EVENT_GAMEPAD_BUTTON_UP:
            return visor_input_gamepad_button(event->gbutton.which, event->gbutton.button, event->gbutton.down);
        case SDL_EVENT_WINDOW_FOCUS_LOST:
            visor_input_focus_lost();
            return false;
        default:
            return false;
    }
}

static inline Sint64 visor_detail_sdl3_lend_cursor(SDL_Window* window, Sint64 borrowed) {
    if (visor_overlay_wants_cursor()) {
        /* Checked every frame, since many games lock the cursor every frame. */
        if (SDL_GetWindowRelativeMouseMode(window) && SDL_SetWindowRelativeMouseMode(window, false)) {
            borrowed |= VISOR_DETAIL_SDL3_WAS_RELATIVE;
        }
        if (SDL_GetWindowMouseGrab(window) && SDL_SetWindowMouseGrab(window, false)) {
            borrowed |= VISOR_DETAIL_SDL3_WAS_GRABBED;
        }
        if (!SDL_CursorVisible() && SDL_ShowCursor()) borrowed |= VISOR_DETAIL_SDL3_WAS_HIDDEN;
        return borrowed;
    }
    if (borrowed & VISOR_DETAIL_SDL3_WAS_HIDDEN) SDL_HideCursor();
    if (borrowed & VISOR_DETAIL_SDL3_WAS_GRABBED) SDL_SetWindowMouseGrab(window, true);
    if (borrowed & VISOR_DETAIL_SDL3_WAS_RELATIVE) SDL_SetWindowRelativeMouseMode(window, true);
    return borrowed & VISOR_DETAIL_SDL3_TEXT;
}

static inline Sint64 visor_detail_sdl3_lend_text(SDL_Window* window, Sint64 borrowed) {
    if (visor_overlay_wants_text()) {
        return !SDL_TextInputActive(window) && SDL_StartTextInput(window) ? borrowed | VISOR_DETAIL_SDL3_TEXT
                                                                          : borrowed;
    }
    if (borrowed & VISOR_DETAIL_SDL3_TEXT) SDL_StopTextInput(window);
    return borrowed & ~(Sint64)VISOR_DETAIL_SDL3_TEXT;
}

/* Frees the cursor and starts text input while the overlay wants them, then puts both back. */
static inline void visor_sdl3_update(SDL_Window* window) {
    const SDL_PropertiesID properties = SDL_GetWindowProperties(window);
    const Sint64 before = SDL_GetNumberProperty(properties, "visor.borrowed", 0);
    const Sint64 after = visor_detail_sdl3_lend_text(window, visor_detail_sdl3_lend_cursor(window, before));
    if (after != before) SDL_SetNumberProperty(properties, "visor.borrowed", after);
    visor_input_text(""); /* Visor's layer, if it is loaded, now leaves the input to the game */
}

#endif
#endif

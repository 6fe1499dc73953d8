/* Controls the overlay and feeds it input, whatever the graphics API and the window system (C99).
 * <visor/sdl3.h> and <visor/glfw.h> make the input calls for those libraries.
 *
 * Any thread may call at any time. While nothing is being recorded, the overlay is hidden, cannot be
 * shown and takes no input. Without VISOR_ENABLE the macros do nothing and yield false or hidden. */
#ifndef VISOR_OVERLAY_H
#define VISOR_OVERLAY_H

#include "visor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What the hotkeys do; the other two are visor_save and visor_bookmark ---- */

VISOR_API VisorOverlayMode visor_overlay_mode(void);
/* Also ends inspection. */
VISOR_API void visor_overlay_set_mode(VisorOverlayMode mode);
/* Hidden, HUD, timeline, hidden. During inspection it only ends that. */
VISOR_API void visor_overlay_cycle(void);

/* Inspection freezes the view and takes the mouse and the keyboard. It needs something that draws
 * the overlay, and ends with it, so that input never goes to an overlay that nobody can see. */
VISOR_API bool visor_overlay_inspecting(void);
VISOR_API void visor_overlay_set_inspecting(bool inspecting);

/* Whether the game should show the cursor and let it move freely. */
VISOR_API bool visor_overlay_wants_cursor(void);
/* Whether a text field has the keyboard, so that the game should turn text input on. */
VISOR_API bool visor_overlay_wants_text(void);

/* The size of the UI: 1 suits 1920x1080 on a desk. At 0, the default, it follows the target's size. */
VISOR_API void visor_overlay_set_scale(float scale);

/* ---- Input ----
 *
 * Each call returns true if Visor took the event, which the game should then ignore. Visor takes its
 * hotkeys and, during inspection, everything else. A release goes to whoever got the press. */

/* A key by its place on a US keyboard, whatever the layout. The values are the USB HID usages, as are
 * SDL's scancodes. Pass keys that have no name here too, as any usage up to 511. */
/* clang-format off */
enum {
    VISOR_KEY_A = 4,   /* to Z, in order */
    VISOR_KEY_1 = 30,  /* to 9, in order */
    VISOR_KEY_0 = 39,
    VISOR_KEY_ENTER, VISOR_KEY_ESCAPE, VISOR_KEY_BACKSPACE, VISOR_KEY_TAB, VISOR_KEY_SPACE,
    VISOR_KEY_MINUS, VISOR_KEY_EQUAL, VISOR_KEY_LEFT_BRACKET, VISOR_KEY_RIGHT_BRACKET, VISOR_KEY_BACKSLASH,
    VISOR_KEY_SEMICOLON = 51,
    VISOR_KEY_APOSTROPHE, VISOR_KEY_GRAVE, VISOR_KEY_COMMA, VISOR_KEY_PERIOD, VISOR_KEY_SLASH, VISOR_KEY_CAPS_LOCK,
    VISOR_KEY_F1,      /* to F12, in order */
    VISOR_KEY_PRINT_SCREEN = 70,
    VISOR_KEY_SCROLL_LOCK, VISOR_KEY_PAUSE, VISOR_KEY_INSERT, VISOR_KEY_HOME, VISOR_KEY_PAGE_UP, VISOR_KEY_DELETE,
    VISOR_KEY_END, VISOR_KEY_PAGE_DOWN, VISOR_KEY_RIGHT, VISOR_KEY_LEFT, VISOR_KEY_DOWN, VISOR_KEY_UP,
    VISOR_KEY_NUM_LOCK, VISOR_KEY_PAD_DIVIDE, VISOR_KEY_PAD_MULTIPLY, VISOR_KEY_PAD_MINUS, VISOR_KEY_PAD_PLUS,
    VISOR_KEY_PAD_ENTER,
    VISOR_KEY_PAD_1,   /* to 9, in order */
    VISOR_KEY_PAD_0 = 98,
    VISOR_KEY_PAD_PERIOD,
    VISOR_KEY_F13 = 104, /* to F24, in order */
    VISOR_KEY_LEFT_CTRL = 224,
    VISOR_KEY_LEFT_SHIFT, VISOR_KEY_LEFT_ALT, VISOR_KEY_LEFT_SUPER,
    VISOR_KEY_RIGHT_CTRL, VISOR_KEY_RIGHT_SHIFT, VISOR_KEY_RIGHT_ALT, VISOR_KEY_RIGHT_SUPER
};
/* clang-format on */

enum { VISOR_MODIFIER_CTRL = 1, VISOR_MODIFIER_SHIFT = 2, VISOR_MODIFIER_ALT = 4, VISOR_MODIFIER_SUPER = 8 };

/* Further buttons are numbered on, up to 31. */
enum { VISOR_MOUSE_LEFT, VISOR_MOUSE_RIGHT, VISOR_MOUSE_MIDDLE };

/* A button by its place on an Xbox pad. The values are SDL3's. Further buttons are numbered on, up to 31. */
/* clang-format off */
enum {
    VISOR_GAMEPAD_A, VISOR_GAMEPAD_B, VISOR_GAMEPAD_X, VISOR_GAMEPAD_Y,
    VISOR_GAMEPAD_BACK, VISOR_GAMEPAD_GUIDE, VISOR_GAMEPAD_START,
    VISOR_GAMEPAD_LEFT_STICK, VISOR_GAMEPAD_RIGHT_STICK, VISOR_GAMEPAD_LEFT_BUMPER, VISOR_GAMEPAD_RIGHT_BUMPER,
    VISOR_GAMEPAD_UP, VISOR_GAMEPAD_DOWN, VISOR_GAMEPAD_LEFT, VISOR_GAMEPAD_RIGHT
};
/* clang-format on */

/* `modifiers` are those held at the time. A press of a key that is down already is a repeat. */
VISOR_API bool visor_input_key(uint32_t key, bool down, uint32_t modifiers);
/* Typed characters, in UTF-8. */
VISOR_API bool visor_input_text(const char* text);
/* The position from the top left of the area in which the overlay is shown, usually the window, and
 * that area's size. Any one unit will do: it need not be the render target's pixel. */
VISOR_API bool visor_input_mouse_move(float x, float y, float width, float height);
VISOR_API bool visor_input_mouse_button(uint32_t button, bool down);
/* In notches. */
VISOR_API bool visor_input_mouse_wheel(float right, float up);
/* `gamepad` is any number that tells it from the others. A game that polls may pass the same state in every
 * frame. Release the buttons of one that is unplugged. Sticks and triggers always stay with the game. */
VISOR_API bool visor_input_gamepad_button(uint32_t gamepad, uint32_t button, bool down);
/* The window lost the keyboard, so the releases of keys that are down may never come. */
VISOR_API void visor_input_focus_lost(void);

#ifdef __cplusplus
}
#endif

#ifdef VISOR_ENABLE
#define VISOR_DETAIL_ASK(call, otherwise) call
#else
#define VISOR_DETAIL_ASK(call, otherwise) otherwise
#endif

#define VISOR_OVERLAY_MODE() VISOR_DETAIL_ASK(visor_overlay_mode(), VISOR_OVERLAY_HIDDEN)
#define VISOR_OVERLAY_SET_MODE(mode) VISOR_DETAIL_CALL(visor_overlay_set_mode(mode))
#define VISOR_OVERLAY_CYCLE() VISOR_DETAIL_CALL(visor_overlay_cycle())
#define VISOR_OVERLAY_INSPECTING() VISOR_DETAIL_ASK(visor_overlay_inspecting(), false)
#define VISOR_OVERLAY_SET_INSPECTING(inspecting) VISOR_DETAIL_CALL(visor_overlay_set_inspecting(inspecting))
#define VISOR_OVERLAY_WANTS_CURSOR() VISOR_DETAIL_ASK(visor_overlay_wants_cursor(), false)
#define VISOR_OVERLAY_WANTS_TEXT() VISOR_DETAIL_ASK(visor_overlay_wants_text(), false)
#define VISOR_OVERLAY_SET_SCALE(scale) VISOR_DETAIL_CALL(visor_overlay_set_scale(scale))

#define VISOR_INPUT_KEY(key, down, modifiers) VISOR_DETAIL_ASK(visor_input_key(key, down, modifiers), false)
#define VISOR_INPUT_TEXT(text) VISOR_DETAIL_ASK(visor_input_text(text), false)
#define VISOR_INPUT_MOUSE_MOVE(x, y, width, height) VISOR_DETAIL_ASK(visor_input_mouse_move(x, y, width, height), false)
#define VISOR_INPUT_MOUSE_BUTTON(button, down) VISOR_DETAIL_ASK(visor_input_mouse_button(button, down), false)
#define VISOR_INPUT_MOUSE_WHEEL(right, up) VISOR_DETAIL_ASK(visor_input_mouse_wheel(right, up), false)
#define VISOR_INPUT_GAMEPAD_BUTTON(gamepad, button, down) \
    VISOR_DETAIL_ASK(visor_input_gamepad_button(gamepad, button, down), false)
#define VISOR_INPUT_FOCUS_LOST() VISOR_DETAIL_CALL(visor_input_focus_lost())

#endif

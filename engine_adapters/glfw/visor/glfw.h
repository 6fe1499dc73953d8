/* Feeds the overlay from GLFW 3.3 or later (C99, header only). On the main thread:
 *
 *     VISOR_GLFW_ATTACH(window);  // once, after the game has set its callbacks
 *     ...
 *     glfwPollEvents();
 *     VISOR_GLFW_UPDATE(window);  // every frame
 *
 * The game's callbacks then get only what Visor did not take. glfwGetKey, glfwGetMouseButton and
 * glfwGetCursorPos still show everything: a game that polls them should pass over them while
 * VISOR_OVERLAY_INSPECTING(). It serves one window at a time: destroy that before attaching another.
 *
 * The update also reads the gamepads. To keep the buttons that Visor takes from the game:
 *
 *     if (glfwGetGamepadState(joystick, &state)) VISOR_GLFW_FILTER_GAMEPAD(window, joystick, &state); */
#ifndef VISOR_GLFW_H
#define VISOR_GLFW_H

#include <visor/overlay.h>

#define VISOR_GLFW_ATTACH(window) VISOR_DETAIL_CALL(visor_glfw_attach(window))
#define VISOR_GLFW_UPDATE(window) VISOR_DETAIL_CALL(visor_glfw_update(window))
#define VISOR_GLFW_FILTER_GAMEPAD(window, joystick, state) \
    VISOR_DETAIL_CALL(visor_glfw_filter_gamepad(window, joystick, state))

#ifdef VISOR_ENABLE

#include <GLFW/glfw3.h>

/* The window's user pointer is the game's, so the state is static, and each source file has its own.
 * Attaching and updating share no member, so that they may be in different files. */
typedef struct VisorDetailGlfw {
    GLFWkeyfun key;
    GLFWcharfun character;
    GLFWcursorposfun cursor;
    GLFWmousebuttonfun button;
    GLFWscrollfun scroll;
    GLFWwindowfocusfun focus;

    int lent_mode; /* the cursor's mode before the overlay freed it, or 0 */
    double lent_x;
    double lent_y;
    unsigned gamepads; /* a bit for each joystick that was one at the last update */
} VisorDetailGlfw;

static inline VisorDetailGlfw* visor_detail_glfw(void) {
    static VisorDetailGlfw state;
    return &state;
}

/* 0 for a key that has no usage. */
static inline uint32_t visor_detail_glfw_usage(int key) {
    /* Keys that are in the same order in both numberings: GLFW's first and last, and our first. */
    static const short runs[][3] = {
        {GLFW_KEY_A, GLFW_KEY_Z, VISOR_KEY_A},
        {GLFW_KEY_1, GLFW_KEY_9, VISOR_KEY_1},
        {GLFW_KEY_0, GLFW_KEY_0, VISOR_KEY_0},
        {GLFW_KEY_ENTER, GLFW_KEY_ENTER, VISOR_KEY_ENTER},
        {GLFW_KEY_ESCAPE, GLFW_KEY_ESCAPE, VISOR_KEY_ESCAPE},
        {GLFW_KEY_BACKSPACE, GLFW_KEY_BACKSPACE, VISOR_KEY_BACKSPACE},
        {GLFW_KEY_TAB, GLFW_KEY_TAB, VISOR_KEY_TAB},
        {GLFW_KEY_SPACE, GLFW_KEY_SPACE, VISOR_KEY_SPACE},
        {GLFW_KEY_MINUS, GLFW_KEY_MINUS, VISOR_KEY_MINUS},
        {GLFW_KEY_EQUAL, GLFW_KEY_EQUAL, VISOR_KEY_EQUAL},
        {GLFW_KEY_LEFT_BRACKET, GLFW_KEY_LEFT_BRACKET, VISOR_KEY_LEFT_BRACKET},
        {GLFW_KEY_RIGHT_BRACKET, GLFW_KEY_RIGHT_BRACKET, VISOR_KEY_RIGHT_BRACKET},
        {GLFW_KEY_BACKSLASH, GLFW_KEY_BACKSLASH, VISOR_KEY_BACKSLASH},
        {GLFW_KEY_SEMICOLON, GLFW_KEY_SEMICOLON, VISOR_KEY_SEMICOLON},
        {GLFW_KEY_APOSTROPHE, GLFW_KEY_APOSTROPHE, VISOR_KEY_APOSTROPHE},
        {GLFW_KEY_GRAVE_ACCENT, GLFW_KEY_GRAVE_ACCENT, VISOR_KEY_GRAVE},
        {GLFW_KEY_COMMA, GLFW_KEY_COMMA, VISOR_KEY_COMMA},
        {GLFW_KEY_PERIOD, GLFW_KEY_SLASH, VISOR_KEY_PERIOD},
        {GLFW_KEY_CAPS_LOCK, GLFW_KEY_CAPS_LOCK, VISOR_KEY_CAPS_LOCK},
        {GLFW_KEY_F1, GLFW_KEY_F12, VISOR_KEY_F1},
        {GLFW_KEY_PRINT_SCREEN, GLFW_KEY_PRINT_SCREEN, VISOR_KEY_PRINT_SCREEN},
        {GLFW_KEY_SCROLL_LOCK, GLFW_KEY_SCROLL_LOCK, VISOR_KEY_SCROLL_LOCK},
        {GLFW_KEY_PAUSE, GLFW_KEY_PAUSE, VISOR_KEY_PAUSE},
        {GLFW_KEY_INSERT, GLFW_KEY_INSERT, VISOR_KEY_INSERT},
        {GLFW_KEY_HOME, GLFW_KEY_HOME, VISOR_KEY_HOME},
        {GLFW_KEY_PAGE_UP, GLFW_KEY_PAGE_UP, VISOR_KEY_PAGE_UP},
        {GLFW_KEY_DELETE, GLFW_KEY_DELETE, VISOR_KEY_DELETE},
        {GLFW_KEY_END, GLFW_KEY_END, VISOR_KEY_END},
        {GLFW_KEY_PAGE_DOWN, GLFW_KEY_PAGE_DOWN, VISOR_KEY_PAGE_DOWN},
        {GLFW_KEY_RIGHT, GLFW_KEY_UP, VISOR_KEY_RIGHT},
        {GLFW_KEY_NUM_LOCK, GLFW_KEY_NUM_LOCK, VISOR_KEY_NUM_LOCK},
        {GLFW_KEY_KP_DIVIDE, GLFW_KEY_KP_ENTER, VISOR_KEY_PAD_DIVIDE},
        {GLFW_KEY_KP_1, GLFW_KEY_KP_9, VISOR_KEY_PAD_1},
        {GLFW_KEY_KP_0, GLFW_KEY_KP_0, VISOR_KEY_PAD_0},
        {GLFW_KEY_KP_DECIMAL, GLFW_KEY_KP_DECIMAL, VISOR_KEY_PAD_PERIOD},
        {GLFW_KEY_WORLD_1, GLFW_KEY_WORLD_1, 100},
        {GLFW_KEY_MENU, GLFW_KEY_MENU, 101},
        {GLFW_KEY_KP_EQUAL, GLFW_KEY_KP_EQUAL, 103},
        {GLFW_KEY_F13, GLFW_KEY_F24, VISOR_KEY_F13},
        {GLFW_KEY_LEFT_CONTROL, GLFW_KEY_LEFT_CONTROL, VISOR_KEY_LEFT_CTRL},
        {GLFW_KEY_LEFT_SHIFT, GLFW_KEY_LEFT_SHIFT, VISOR_KEY_LEFT_SHIFT},
        {GLFW_KEY_LEFT_ALT, GLFW_KEY_LEFT_SUPER, VISOR_KEY_LEFT_ALT},
        {GLFW_KEY_RIGHT_CONTROL, GLFW_KEY_RIGHT_CONTROL, VISOR_KEY_RIGHT_CTRL},
        {GLFW_KEY_RIGHT_SHIFT, GLFW_KEY_RIGHT_SHIFT, VISOR_KEY_RIGHT_SHIFT},
        {GLFW_KEY_RIGHT_ALT, GLFW_KEY_RIGHT_SUPER, VISOR_KEY_RIGHT_ALT},
    };
    size_t run = 0;
    while (run < sizeof(runs) / sizeof(runs[0]) && (key < runs[run][0] || key > runs[run][1]))
        ++run;
    return run < sizeof(runs) / sizeof(runs[0]) ? (uint32_t)(runs[run][2] + key - runs[run][0]) : 0;
}

static inline void visor_detail_glfw_key(GLFWwindow* window, int key, int scancode, int action, int held) {
    const uint32_t modifiers = (uint32_t)(((held & GLFW_MOD_CONTROL) ? VISOR_MODIFIER_CTRL : 0) |
                                          ((held & GLFW_MOD_SHIFT) ? VISOR_MODIFIER_SHIFT : 0) |
                                          ((held & GLFW_MOD_ALT) ? VISOR_MODIFIER_ALT : 0) |
                                          ((held & GLFW_MOD_SUPER) ? VISOR_MODIFIER_SUPER : 0));
    if (visor_input_key(visor_detail_glfw_usage(key), action != GLFW_RELEASE, modifiers)) return;
    if (visor_detail_glfw()->key) visor_detail_glfw()->key(window, key, scancode, action, held);
}

static inline void visor_detail_glfw_character(GLFWwindow* window, unsigned int code) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char utf8[5] = {0};
    int byte;
    utf8[0] = (char)(leads[tail] | code >> 6 * tail);
    for (byte = 1; byte <= tail; ++byte) {
        utf8[byte] = (char)(0x80 | (code >> 6 * (tail - byte) & 0x3F));
    }
    if (visor_input_text(utf8)) return;
    if (visor_detail_glfw()->character) visor_detail_glfw()->character(window, code);
}

static inline bool visor_detail_glfw_move(GLFWwindow* window, double x, double y) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    return visor_input_mouse_move((float)x, (float)y, (float)width, (float)height);
}

static inline void visor_detail_glfw_cursor(GLFWwindow* window, double x, double y) {
    /* Asking X11 for the size is a round trip, too slow for every motion during play. */
    if (visor_overlay_inspecting() && visor_detail_glfw_move(window, x, y)) return;
    if (visor_detail_glfw()->cursor) visor_detail_glfw()->cursor(window, x, y);
}

static inline void visor_detail_glfw_button(GLFWwindow* window, int button, int action, int held) {
    if (visor_input_mouse_button((uint32_t)button, action != GLFW_RELEASE)) return;
    if (visor_detail_glfw()->button) visor_detail_glfw()->button(window, button, action, held);
}

static inline void visor_detail_glfw_scroll(GLFWwindow* window, double left, double up) {
    if (visor_input_mouse_wheel((float)-left, (float)up)) return;
    if (visor_detail_glfw()->scroll) visor_detail_glfw()->scroll(window, left, up);
}

static inline void visor_detail_glfw_focus(GLFWwindow* window, int focused) {
    if (!focused) visor_input_focus_lost();
    if (visor_detail_glfw()->focus) visor_detail_glfw()->focus(window, focused);
}

#define VISOR_DETAIL_GLFW_CHAIN(member, Type, set)                                      \
    {                                                                                   \
        const Type before = set(window, visor_detail_glfw_##member);                    \
        if (before != visor_detail_glfw_##member) visor_detail_glfw()->member = before; \
    }

/* Puts Visor's callbacks before the game's. Call it again after replacing one of those. */
static inline void visor_glfw_attach(GLFWwindow* window) {
    VISOR_DETAIL_GLFW_CHAIN(key, GLFWkeyfun, glfwSetKeyCallback)
    VISOR_DETAIL_GLFW_CHAIN(character, GLFWcharfun, glfwSetCharCallback)
    VISOR_DETAIL_GLFW_CHAIN(cursor, GLFWcursorposfun, glfwSetCursorPosCallback)
    VISOR_DETAIL_GLFW_CHAIN(button, GLFWmousebuttonfun, glfwSetMouseButtonCallback)
    VISOR_DETAIL_GLFW_CHAIN(scroll, GLFWscrollfun, glfwSetScrollCallback)
    VISOR_DETAIL_GLFW_CHAIN(focus, GLFWwindowfocusfun, glfwSetWindowFocusCallback)
}

/* Tells Visor of a gamepad's buttons, and shows those that it took as released. */
static inline void visor_glfw_filter_gamepad(GLFWwindow* window, int joystick, GLFWgamepadstate* state) {
    /* GLFW's and ours. Of buttons that went down between two polls, those that chords usually hold come first. */
    static const unsigned char buttons[][2] = {
        {GLFW_GAMEPAD_BUTTON_BACK, VISOR_GAMEPAD_BACK},
        {GLFW_GAMEPAD_BUTTON_GUIDE, VISOR_GAMEPAD_GUIDE},
        {GLFW_GAMEPAD_BUTTON_START, VISOR_GAMEPAD_START},
        {GLFW_GAMEPAD_BUTTON_LEFT_THUMB, VISOR_GAMEPAD_LEFT_STICK},
        {GLFW_GAMEPAD_BUTTON_RIGHT_THUMB, VISOR_GAMEPAD_RIGHT_STICK},
        {GLFW_GAMEPAD_BUTTON_LEFT_BUMPER, VISOR_GAMEPAD_LEFT_BUMPER},
        {GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER, VISOR_GAMEPAD_RIGHT_BUMPER},
        {GLFW_GAMEPAD_BUTTON_DPAD_UP, VISOR_GAMEPAD_UP},
        {GLFW_GAMEPAD_BUTTON_DPAD_DOWN, VISOR_GAMEPAD_DOWN},
        {GLFW_GAMEPAD_BUTTON_DPAD_LEFT, VISOR_GAMEPAD_LEFT},
        {GLFW_GAMEPAD_BUTTON_DPAD_RIGHT, VISOR_GAMEPAD_RIGHT},
        {GLFW_GAMEPAD_BUTTON_A, VISOR_GAMEPAD_A},
        {GLFW_GAMEPAD_BUTTON_B, VISOR_GAMEPAD_B},
        {GLFW_GAMEPAD_BUTTON_X, VISOR_GAMEPAD_X},
        {GLFW_GAMEPAD_BUTTON_Y, VISOR_GAMEPAD_Y},
    };
    const size_t count = sizeof(buttons) / sizeof(buttons[0]);
    bool any_down = false;
    size_t at;
    for (at = 0; at < count; ++at) {
        const bool down = state->buttons[buttons[at][0]] == GLFW_PRESS;
        if (!down) visor_input_gamepad_button((uint32_t)joystick, buttons[at][1], false);
        any_down = any_down || down;
    }
    /* GLFW reads gamepads whichever window has the focus. */
    if (!any_down || !glfwGetWindowAttrib(window, GLFW_FOCUSED)) return;
    for (at = 0; at < count; ++at) {
        unsigned char* const button = &state->buttons[buttons[at][0]];
        if (*button == GLFW_PRESS && visor_input_gamepad_button((uint32_t)joystick, buttons[at][1], true)) {
            *button = GLFW_RELEASE;
        }
    }
}

static inline void visor_detail_glfw_gamepads(GLFWwindow* window) {
    unsigned present = 0;
    int joystick;
    for (joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; ++joystick) {
        GLFWgamepadstate state = {{0}, {0}};
        if (glfwGetGamepadState(joystick, &state)) present |= 1U << joystick;
        /* One that has just been unplugged has all its buttons released. */
        if ((present | visor_detail_glfw()->gamepads) >> joystick & 1)
            visor_glfw_filter_gamepad(window, joystick, &state);
    }
    visor_detail_glfw()->gamepads = present;
}

/* Reads the gamepads. Frees the cursor while the overlay wants it, then puts it back. */
static inline void visor_glfw_update(GLFWwindow* window) {
    VisorDetailGlfw* const state = visor_detail_glfw();
    visor_input_text(""); /* Visor's layer, if it is loaded, now leaves the input to the game */
    visor_detail_glfw_gamepads(window);
    if (visor_overlay_wants_cursor()) {
        /* Checked every frame, since many games lock the cursor every frame. */
        const int mode = glfwGetInputMode(window, GLFW_CURSOR);
        double x = 0;
        double y = 0;
        if (state->lent_mode && mode == GLFW_CURSOR_NORMAL) return;
        if (!state->lent_mode) glfwGetCursorPos(window, &state->lent_x, &state->lent_y);
        state->lent_mode = mode;
        glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_NORMAL);
        glfwGetCursorPos(window, &x, &y);
        visor_detail_glfw_move(window, x, y);
    } else if (state->lent_mode) {
        if (state->lent_mode != GLFW_CURSOR_NORMAL) glfwSetInputMode(window, GLFW_CURSOR, state->lent_mode);
        /* Games turn the camera by the difference from the last position, so that must not jump. */
        if (state->lent_mode == GLFW_CURSOR_DISABLED) glfwSetCursorPos(window, state->lent_x, state->lent_y);
        state->lent_mode = 0;
    }
}

#endif
#endif

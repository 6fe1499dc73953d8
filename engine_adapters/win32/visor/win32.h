/* Feeds the overlay from a window procedure (C99, header only). As its first line:
 *
 *     if (VISOR_WIN32_MESSAGE(window, message, wparam, lparam)) return 0;
 *
 * It hears legacy messages and WM_INPUT, and frees the cursor during inspection. GetAsyncKeyState,
 * GetRawInputBuffer and DirectInput still show what Visor took, and SetCursorPos still moves the cursor: a
 * game that uses them should leave that out while VISOR_OVERLAY_INSPECTING(). Use it in one source file. */
#ifndef VISOR_WIN32_H
#define VISOR_WIN32_H

#include <visor/overlay.h>

#define VISOR_WIN32_MESSAGE(window, message, wparam, lparam) \
    VISOR_DETAIL_ASK(visor_win32_message(window, message, wparam, lparam), false)

#ifdef VISOR_ENABLE

#include <windows.h>

/* Visor's Vulkan layer has its own. */
#ifndef VISOR_DETAIL_WIN32_INPUT
#define VISOR_DETAIL_WIN32_INPUT(call, ...) visor_input_##call(__VA_ARGS__)
#define VISOR_DETAIL_WIN32_FOCUS_LOST() visor_input_focus_lost()
#define VISOR_DETAIL_WIN32_SHOWS_CURSOR true
#endif

#include "detail/win32_cursor.h"
#include "detail/win32_keys.h"

/* What can come both raw and as a legacy message: a key by its usage, five buttons, and two wheels. */
enum { VISOR_DETAIL_WIN32_BUTTONS = 256, VISOR_DETAIL_WIN32_WHEELS = 261, VISOR_DETAIL_WIN32_CONTROLS = 263 };

typedef struct VisorWin32Echo {
    DWORD time;
    int raw_ahead; /* by how many events; negative if the legacy messages are ahead */
    bool taken;
} VisorWin32Echo;

/* A game that reads raw input may also get a legacy message for each event, or none. Whichever comes
 * first goes to the overlay, and the other gets the same answer. `value` is a key's modifiers or a wheel's turn. */
static inline bool visor_detail_win32_feed(bool raw, uint32_t control, bool down, int value) {
    static VisorWin32Echo echoes[VISOR_DETAIL_WIN32_CONTROLS][2];
    VisorWin32Echo* const echo = &echoes[control][down];
    const DWORD time = (DWORD)GetMessageTime();
    const float notches = (float)value / WHEEL_DELTA;
    const int step = raw ? 1 : -1;
    bool is_echo;
    if (time - echo->time + 100 > 200) echo->raw_ahead = 0;
    is_echo = echo->raw_ahead * step < 0;
    echo->raw_ahead += step;
    echo->time = time;
    if (is_echo) return echo->taken;
    if (control < VISOR_DETAIL_WIN32_BUTTONS) {
        echo->taken = VISOR_DETAIL_WIN32_INPUT(key, control, down, (uint32_t)value);
    } else if (control < VISOR_DETAIL_WIN32_WHEELS) {
        echo->taken = VISOR_DETAIL_WIN32_INPUT(mouse_button, control - VISOR_DETAIL_WIN32_BUTTONS, down);
    } else if (control == VISOR_DETAIL_WIN32_WHEELS) {
        echo->taken = VISOR_DETAIL_WIN32_INPUT(mouse_wheel, 0, notches);
    } else {
        echo->taken = VISOR_DETAIL_WIN32_INPUT(mouse_wheel, notches, 0);
    }
    return echo->taken;
}

static inline bool visor_detail_win32_key(bool raw, uint32_t key, bool down, uint32_t modifiers) {
    if (key == VISOR_KEY_F1 + 3 && (modifiers & VISOR_MODIFIER_ALT)) return false; /* it closes the window */
    return visor_detail_win32_feed(raw, key, down, (int)modifiers);
}

static inline bool visor_detail_win32_character(HWND window, WPARAM code) {
    static WCHAR units[2];
    char text[8] = {0};
    int count = 1;
    if (!IsWindowUnicode(window)) {
        const char narrow = (char)code;
        MultiByteToWideChar(CP_ACP, 0, &narrow, 1, units, 1);
    } else if (IS_LOW_SURROGATE(code)) {
        units[count++] = (WCHAR)code;
    } else {
        units[0] = (WCHAR)code;
        if (IS_HIGH_SURROGATE(code)) return visor_overlay_inspecting();
    }
    WideCharToMultiByte(CP_UTF8, 0, units, count, text, (int)sizeof text - 1, NULL, NULL);
    return VISOR_DETAIL_WIN32_INPUT(text, text);
}

static inline bool visor_detail_win32_move(HWND window, int x, int y) {
    RECT area = {0, 0, 0, 0};
    GetClientRect(window, &area);
    return VISOR_DETAIL_WIN32_INPUT(mouse_move, (float)x, (float)y, (float)area.right, (float)area.bottom);
}

static inline bool visor_detail_win32_button(HWND window, uint32_t button, bool down, WPARAM held, LPARAM place) {
    const WPARAM buttons = MK_LBUTTON | MK_RBUTTON | MK_MBUTTON | MK_XBUTTON1 | MK_XBUTTON2;
    visor_detail_win32_move(window, (short)LOWORD(place), (short)HIWORD(place));
    if (!visor_detail_win32_feed(false, VISOR_DETAIL_WIN32_BUTTONS + button, down, 0)) return false;
    /* So that a drag may end outside the window. */
    if (down) SetCapture(window);
    if (!down && (held & buttons) == 0) ReleaseCapture();
    return true;
}

/* One packet can hold a move and several changes. It stays with the game if any change is the game's. */
static inline bool visor_detail_win32_raw_mouse(HWND window, const RAWMOUSE* mouse) {
    const int wheel = (short)mouse->usButtonData;
    const bool swapped = GetSystemMetrics(SM_SWAPBUTTON) != 0;
    POINT place = {0, 0};
    bool taken;
    GetCursorPos(&place);
    ScreenToClient(window, &place);
    taken = visor_detail_win32_move(window, place.x, place.y);
    /* Two flags for each button, press then release, and then one for each wheel. */
    for (uint32_t flag = 0; flag < 12; ++flag) {
        const uint32_t button = swapped && flag < 4 ? 1 - flag / 2 : flag / 2;
        const uint32_t control =
            flag < 10 ? VISOR_DETAIL_WIN32_BUTTONS + button : VISOR_DETAIL_WIN32_WHEELS + flag - 10;
        if ((mouse->usButtonFlags >> flag & 1) == 0) continue;
        if (!visor_detail_win32_feed(true, control, flag >= 10 || flag % 2 == 0, wheel)) taken = false;
    }
    return taken;
}

/* `held` has a bit for each of the eight modifier keys, since GetKeyState follows only legacy messages. */
static inline bool visor_detail_win32_raw(HWND window, WPARAM wparam, LPARAM lparam, uint32_t* held) {
    RAWINPUT input;
    UINT size = sizeof input;
    bool taken = false;
    if (GET_RAWINPUT_CODE_WPARAM(wparam) != RIM_INPUT) return false; /* the window is in the background */
    if (GetRawInputData((HRAWINPUT)lparam, RID_INPUT, &input, &size, sizeof input.header) == (UINT)-1) return false;
    if (input.header.dwType == RIM_TYPEMOUSE) taken = visor_detail_win32_raw_mouse(window, &input.data.mouse);
    if (input.header.dwType == RIM_TYPEKEYBOARD) {
        const RAWKEYBOARD* const event = &input.data.keyboard;
        const uint32_t key = visor_detail_win32_usage(event->VKey, event->MakeCode, (event->Flags & RI_KEY_E0) != 0);
        const bool down = (event->Flags & RI_KEY_BREAK) == 0;
        const uint32_t bit = key >= VISOR_KEY_LEFT_CTRL ? 1u << (key - VISOR_KEY_LEFT_CTRL) : 0;
        *held = down ? *held | bit : *held & ~bit;
        taken = visor_detail_win32_key(true, key, down, (*held | *held >> 4) & 15);
    }
    if (taken) DefWindowProcW(window, WM_INPUT, wparam, lparam); /* which frees the input */
    return taken;
}

static inline bool visor_detail_win32_input(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    static uint32_t raw_modifiers;
    const WORD high = HIWORD(lparam);
    switch (message) {
        case WM_KEYDOWN:
        case WM_KEYUP:
        case WM_SYSKEYDOWN:
        case WM_SYSKEYUP:
            return visor_detail_win32_key(
                false, visor_detail_win32_usage((UINT)wparam, high & 0xFFu, (high & KF_EXTENDED) != 0),
                message == WM_KEYDOWN || message == WM_SYSKEYDOWN, visor_detail_win32_modifiers());
        case WM_CHAR:
            return visor_detail_win32_character(window, wparam);
        case WM_MOUSEMOVE:
            return visor_detail_win32_move(window, (short)LOWORD(lparam), (short)high);
        case WM_LBUTTONDOWN:
        case WM_LBUTTONDBLCLK:
        case WM_LBUTTONUP:
            return visor_detail_win32_button(window, VISOR_MOUSE_LEFT, message != WM_LBUTTONUP, wparam, lparam);
        case WM_RBUTTONDOWN:
        case WM_RBUTTONDBLCLK:
        case WM_RBUTTONUP:
            return visor_detail_win32_button(window, VISOR_MOUSE_RIGHT, message != WM_RBUTTONUP, wparam, lparam);
        case WM_MBUTTONDOWN:
        case WM_MBUTTONDBLCLK:
        case WM_MBUTTONUP:
            return visor_detail_win32_button(window, VISOR_MOUSE_MIDDLE, message != WM_MBUTTONUP, wparam, lparam);
        case WM_XBUTTONDOWN:
        case WM_XBUTTONDBLCLK:
        case WM_XBUTTONUP:
            return visor_detail_win32_button(window, HIWORD(wparam) == XBUTTON1 ? 3 : 4, message != WM_XBUTTONUP,
                                             wparam, lparam);
        case WM_MOUSEWHEEL:
            return visor_detail_win32_feed(false, VISOR_DETAIL_WIN32_WHEELS, true, (short)HIWORD(wparam));
        case WM_MOUSEHWHEEL:
            return visor_detail_win32_feed(false, VISOR_DETAIL_WIN32_WHEELS + 1, true, (short)HIWORD(wparam));
        case WM_INPUT:
            return visor_detail_win32_raw(window, wparam, lparam, &raw_modifiers);
        case WM_KILLFOCUS:
            raw_modifiers = 0;
            VISOR_DETAIL_WIN32_FOCUS_LOST();
            return false;
        default:
            return false;
    }
}

/* `window` is the one that shows the overlay. Returns true if Visor took the message. */
static inline bool visor_win32_message(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    const bool taken = visor_detail_win32_input(window, message, wparam, lparam);
    const bool has_cursor = visor_detail_win32_lend_cursor(window);
    return taken ||
           (has_cursor && message == WM_SETCURSOR && LOWORD(lparam) == HTCLIENT && visor_detail_win32_set_cursor());
}

#endif
#endif

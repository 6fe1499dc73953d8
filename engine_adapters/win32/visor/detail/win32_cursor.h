/* For win32.h: lends the cursor to the overlay, and gives it back as it was. */
#ifndef VISOR_DETAIL_WIN32_CURSOR_H
#define VISOR_DETAIL_WIN32_CURSOR_H

typedef struct VisorWin32Cursor {
    bool is_lent;
    bool was_confined;
    RECT confines;
    int times_shown;
    HCURSOR shape;
} VisorWin32Cursor;

static inline bool visor_detail_win32_set_cursor(void) {
    SetCursor(VISOR_DETAIL_WIN32_SHOWS_CURSOR ? LoadCursor(NULL, IDC_ARROW) : NULL);
    return true;
}

static inline void visor_detail_win32_free_cursor(VisorWin32Cursor* cursor) {
    RECT confines;
    int count;
    if (GetClipCursor(&confines) && (confines.right - confines.left < GetSystemMetrics(SM_CXVIRTUALSCREEN) ||
                                     confines.bottom - confines.top < GetSystemMetrics(SM_CYVIRTUALSCREEN))) {
        cursor->was_confined = true;
        cursor->confines = confines;
        ClipCursor(NULL);
    }
    /* The count can be read only by changing it, and the cursor shows from 0 up. */
    for (count = ShowCursor(TRUE); count < 1; count = ShowCursor(TRUE)) {
        ++cursor->times_shown;
    }
    ShowCursor(FALSE);
}

/* Returns whether the overlay has it. It looks at each message, since many games lock the cursor every frame. */
static inline bool visor_detail_win32_lend_cursor(HWND window) {
    static VisorWin32Cursor cursor;
    const bool was_lent = cursor.is_lent;
    cursor.is_lent = visor_overlay_wants_cursor();
    if (cursor.is_lent && !was_lent) {
        cursor.shape = GetCursor();
        visor_detail_win32_set_cursor();
    }
    if (cursor.is_lent && GetFocus() == window) visor_detail_win32_free_cursor(&cursor);
    if (cursor.is_lent || !was_lent) return cursor.is_lent;
    for (; cursor.times_shown > 0; --cursor.times_shown) {
        ShowCursor(FALSE);
    }
    SetCursor(cursor.shape);
    if (cursor.was_confined && GetFocus() == window) ClipCursor(&cursor.confines);
    cursor.was_confined = false;
    return false;
}

#endif

/* For win32.h: the keys of overlay.h by their scan codes, which name places whatever the layout. */
#ifndef VISOR_DETAIL_WIN32_KEYS_H
#define VISOR_DETAIL_WIN32_KEYS_H

/* 0 for a key that has none. */
static inline uint32_t visor_detail_win32_usage(UINT virtual_key, UINT scan_code, bool is_extended) {
    /* clang-format off */
    static const unsigned char plain[128] = {
          0,  41,  30,  31,  32,  33,  34,  35,  36,  37,  38,  39,  45,  46,  42,  43,
         20,  26,   8,  21,  23,  28,  24,  12,  18,  19,  47,  48,  40, 224,   4,  22,
          7,   9,  10,  11,  13,  14,  15,  51,  52,  53, 225,  49,  29,  27,   6,  25,
          5,  17,  16,  54,  55,  56, 229,  85, 226,  44,  57,  58,  59,  60,  61,  62,
         63,  64,  65,  66,  67,  83,  71,  95,  96,  97,  86,  92,  93,  94,  87,  89,
         90,  91,  98,  99,  70,   0, 100,  68,  69,   0,   0,   0,   0,   0,   0,   0,
          0,   0,   0,   0, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114,   0,
          0,   0,   0,   0,   0,   0, 115,   0,   0,   0,   0,   0,   0,   0,   0,   0,
    };
    static const unsigned char extended[][2] = {
        {0x1C, VISOR_KEY_PAD_ENTER}, {0x1D, VISOR_KEY_RIGHT_CTRL}, {0x35, VISOR_KEY_PAD_DIVIDE},
        {0x36, VISOR_KEY_RIGHT_SHIFT}, {0x37, VISOR_KEY_PRINT_SCREEN}, {0x38, VISOR_KEY_RIGHT_ALT},
        {0x47, VISOR_KEY_HOME}, {0x48, VISOR_KEY_UP}, {0x49, VISOR_KEY_PAGE_UP},
        {0x4B, VISOR_KEY_LEFT}, {0x4D, VISOR_KEY_RIGHT}, {0x4F, VISOR_KEY_END},
        {0x50, VISOR_KEY_DOWN}, {0x51, VISOR_KEY_PAGE_DOWN}, {0x52, VISOR_KEY_INSERT},
        {0x53, VISOR_KEY_DELETE}, {0x5B, VISOR_KEY_LEFT_SUPER}, {0x5C, VISOR_KEY_RIGHT_SUPER},
    };
    /* clang-format on */
    /* These two share a code, and the third is filler that a keyboard sends around some keys. */
    if (virtual_key == VK_PAUSE) return VISOR_KEY_PAUSE;
    if (virtual_key == VK_NUMLOCK) return VISOR_KEY_NUM_LOCK;
    if (virtual_key == 0xFF) return 0;
    if (scan_code == 0) scan_code = MapVirtualKeyW(virtual_key, MAPVK_VK_TO_VSC); /* a program made it up */
    if (!is_extended) return scan_code < sizeof plain ? plain[scan_code] : 0;
    /* NOLINTNEXTLINE(modernize-loop-convert): it is C too */
    for (size_t index = 0; index < sizeof extended / sizeof extended[0]; ++index) {
        if (extended[index][0] == scan_code) return extended[index][1];
    }
    return 0;
}

/* As they were at the present legacy message. */
static inline uint32_t visor_detail_win32_modifiers(void) {
    return (uint32_t)((GetKeyState(VK_CONTROL) < 0 ? VISOR_MODIFIER_CTRL : 0) |
                      (GetKeyState(VK_SHIFT) < 0 ? VISOR_MODIFIER_SHIFT : 0) |
                      (GetKeyState(VK_MENU) < 0 ? VISOR_MODIFIER_ALT : 0) |
                      (GetKeyState(VK_LWIN) < 0 || GetKeyState(VK_RWIN) < 0 ? VISOR_MODIFIER_SUPER : 0));
}

#endif

// <visor/win32.h> in a real window, with input that the system delivers.
#include <gmock/gmock.h>

#include <visor/d3d12_overlay.h>
#include <visor/win32.h>

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

enum class Reading { legacy, both, raw };
constexpr WORD scan_w = 0x11;
constexpr WORD scan_shift = 0x2A;
constexpr WORD scan_f7 = 0x41;

// What has reached the game, in the form in which it reads its input.
std::vector<std::string> heard;
bool reads_raw = false;

void hear_raw(LPARAM lparam) {
    RAWINPUT input{};
    UINT size = sizeof input;
    GetRawInputData(reinterpret_cast<HRAWINPUT>(lparam), RID_INPUT, &input, &size, sizeof input.header);
    const RAWKEYBOARD& key = input.data.keyboard;
    if (input.header.dwType == RIM_TYPEMOUSE) {
        heard.emplace_back(input.data.mouse.usButtonFlags != 0 ? "button" : "move");
    } else if (key.MakeCode != scan_shift) {
        heard.push_back(std::string(key.MakeCode == scan_w ? "w" : "F7") +
                        (key.Flags & RI_KEY_BREAK ? " up" : " down"));
    }
}

LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    if (VISOR_WIN32_MESSAGE(window, message, wparam, lparam)) return 0;
    if (message == WM_INPUT) hear_raw(lparam);
    if (!reads_raw && (message == WM_KEYDOWN || message == WM_KEYUP) && wparam != VK_SHIFT) {
        heard.push_back(std::string(wparam == 'W' ? "w" : "F7") + (message == WM_KEYUP ? " up" : " down"));
    }
    if (!reads_raw && (message == WM_LBUTTONDOWN || message == WM_LBUTTONUP)) heard.emplace_back("button");
    if (!reads_raw && message == WM_MOUSEMOVE) heard.emplace_back("move");
    return DefWindowProcW(window, message, wparam, lparam);
}

void pump() {
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
}

// SendInput returns once the input is in the queue.
std::vector<std::string> settle() {
    pump();
    return std::exchange(heard, {});
}

// The X server reports a placing of the cursor as a move, when it likes. Only inspection keeps that from the game.
std::vector<std::string> settle_without_moves() {
    std::vector<std::string> events = settle();
    std::erase(events, "move");
    return events;
}

void key(WORD scan_code, bool down) {
    INPUT input{.type = INPUT_KEYBOARD};
    input.ki = {static_cast<WORD>(MapVirtualKeyW(scan_code, MAPVK_VSC_TO_VK)), scan_code,
                down ? 0 : DWORD{KEYEVENTF_KEYUP}};
    SendInput(1, &input, sizeof input);
}

void tap(WORD scan_code) {
    key(scan_code, true);
    key(scan_code, false);
}

void shift_f7() {
    key(scan_shift, true);
    tap(scan_f7);
    key(scan_shift, false);
}

void move_and_click() {
    for (const DWORD flags : {MOUSEEVENTF_MOVE, MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_LEFTUP}) {
        INPUT input{.type = INPUT_MOUSE};
        input.mi = {flags == MOUSEEVENTF_MOVE ? 3 : 0, 0, 0, flags};
        SendInput(1, &input, sizeof input);
    }
}

int cursor_count() {
    ShowCursor(TRUE);
    return ShowCursor(FALSE);
}

LONG confined_width() {
    RECT confines{};
    GetClipCursor(&confines);
    return confines.right - confines.left;
}

class Win32Adapter : public testing::TestWithParam<Reading> {
protected:
    void SetUp() override {
        // Inspection needs something that could draw.
        ID3D12Device* device = nullptr;
        ASSERT_HRESULT_SUCCEEDED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)));
        const VisorD3D12Target target = VISOR_D3D12_TARGET(DXGI_FORMAT_R8G8B8A8_UNORM);
        ASSERT_NE(VISOR_D3D12_OVERLAY_CREATE(VISOR_D3D12_CREATE(device, nullptr), &target), nullptr);

        const WNDCLASSW kind{.lpfnWndProc = procedure, .lpszClassName = L"game"};
        RegisterClassW(&kind);
        window = CreateWindowW(L"game", L"", WS_POPUP | WS_VISIBLE, 0, 0, 400, 300, nullptr, nullptr, nullptr, nullptr);
        SetForegroundWindow(window);
        SetCursorPos(150, 150);
        reads_raw = GetParam() != Reading::legacy;
        const DWORD flags = GetParam() == Reading::raw ? RIDEV_NOLEGACY : 0;
        const RAWINPUTDEVICE mouse_and_keyboard[] = {{1, 2, flags, window}, {1, 6, flags, window}};
        ASSERT_TRUE(!reads_raw || RegisterRawInputDevices(mouse_and_keyboard, 2, sizeof(RAWINPUTDEVICE)));
        settle();
        ASSERT_EQ(GetFocus(), window);
    }

    void TearDown() override {
        ClipCursor(nullptr);
        DestroyWindow(window);
    }

    HWND window = nullptr;
};

INSTANTIATE_TEST_SUITE_P(, Win32Adapter, testing::Values(Reading::legacy, Reading::both, Reading::raw),
                         [](const auto& each) {
                             return each.param == Reading::legacy ? "Legacy"
                                    : each.param == Reading::both ? "RawAndLegacy"
                                                                  : "RawOnly";
                         });

TEST_P(Win32Adapter, AHotkeyActsOnceForEachPressAndOnlyOtherInputReachesTheGame) {
    tap(scan_f7);
    EXPECT_THAT(settle_without_moves(), IsEmpty());
    EXPECT_EQ(visor_overlay_mode(), VISOR_OVERLAY_HUD);
    for (int repeat = 0; repeat < 5; ++repeat) {
        key(scan_f7, true);
    }
    key(scan_f7, false);
    tap(scan_w);
    move_and_click();
    std::vector<std::string> events = settle();
    EXPECT_GT(std::erase(events, "move"), 0U);
    EXPECT_THAT(events, ElementsAre("w down", "w up", "button", "button"));
    EXPECT_EQ(visor_overlay_mode(), VISOR_OVERLAY_TIMELINE);
}

TEST_P(Win32Adapter, InspectionTakesAllButTheReleaseOfAHeldKeyAndBorrowsTheCursor) {
    const RECT lock{100, 100, 200, 200};
    ClipCursor(&lock);
    ShowCursor(FALSE);
    ShowCursor(FALSE);
    settle();
    key(scan_w, true);
    shift_f7();
    EXPECT_THAT(settle_without_moves(), ElementsAre("w down"));
    ASSERT_TRUE(visor_overlay_inspecting());
    EXPECT_EQ(cursor_count(), 0);
    EXPECT_GT(confined_width(), 400);

    key(scan_w, false);
    move_and_click();
    tap(scan_w);
    EXPECT_THAT(settle(), ElementsAre("w up"));

    shift_f7();
    EXPECT_THAT(settle_without_moves(), IsEmpty());
    EXPECT_FALSE(visor_overlay_inspecting());
    EXPECT_EQ(cursor_count(), -2);
    EXPECT_EQ(confined_width(), 100);
    tap(scan_w);
    EXPECT_THAT(settle_without_moves(), ElementsAre("w down", "w up"));
}

TEST(Win32Keys, EachScanCodeIsTheKeyOfItsPlace) {
    const auto usage = [](UINT key, bool is_extended = false) {
        return visor_detail_win32_usage(key, MapVirtualKeyW(key, MAPVK_VK_TO_VSC), is_extended);
    };
    for (UINT index = 0; index < 26; ++index) {
        EXPECT_EQ(usage('A' + index), VISOR_KEY_A + index);
        EXPECT_EQ(usage('1' + index % 9), VISOR_KEY_1 + index % 9);
        EXPECT_EQ(usage(VK_F1 + index % 12), VISOR_KEY_F1 + index % 12);
    }
    for (const auto& [key, meant] : std::initializer_list<std::pair<UINT, UINT>>{{VK_RETURN, VISOR_KEY_ENTER},
                                                                                 {VK_ESCAPE, VISOR_KEY_ESCAPE},
                                                                                 {VK_OEM_MINUS, VISOR_KEY_MINUS},
                                                                                 {VK_OEM_3, VISOR_KEY_GRAVE},
                                                                                 {VK_OEM_2, VISOR_KEY_SLASH},
                                                                                 {VK_ADD, VISOR_KEY_PAD_PLUS},
                                                                                 {VK_RSHIFT, VISOR_KEY_RIGHT_SHIFT},
                                                                                 {VK_PAUSE, VISOR_KEY_PAUSE}}) {
        EXPECT_EQ(usage(key), meant) << key;
    }
    EXPECT_EQ(usage(VK_HOME, true), UINT{VISOR_KEY_HOME});
    EXPECT_EQ(usage(VK_HOME, false), VISOR_KEY_PAD_1 + 6U);
    EXPECT_EQ(usage(VK_LEFT, true), UINT{VISOR_KEY_LEFT});
    EXPECT_EQ(visor_detail_win32_usage(VK_F7, 0, false), VISOR_KEY_F1 + 6U);
}

}  // namespace

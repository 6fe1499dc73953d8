#include "samples/d3d12/window.hpp"

#include <stdexcept>
#include <utility>

#include <visor/win32.h>
#include <visor/visor.hpp>

namespace sample {

Window::Window(int width, int height) {
    VISOR_ZONE("Open window");
    SetProcessDPIAware();
    const WNDCLASSW kind{.lpfnWndProc = procedure,
                         .hInstance = GetModuleHandleW(nullptr),
                         .hCursor = LoadCursor(nullptr, IDC_CROSS),
                         .lpszClassName = L"Visor sample"};
    RegisterClassW(&kind);
    RECT frame{0, 0, width, height};
    AdjustWindowRect(&frame, WS_OVERLAPPEDWINDOW, FALSE);
    window_ = CreateWindowW(kind.lpszClassName, kind.lpszClassName, WS_OVERLAPPEDWINDOW | WS_VISIBLE, CW_USEDEFAULT,
                            CW_USEDEFAULT, frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr,
                            kind.hInstance, nullptr);
    if (window_ == nullptr) throw std::runtime_error("cannot open a window");
    SetWindowTextA(window_, Commands::title);
    SetWindowLongPtrW(window_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
}

Window::~Window() {
    DestroyWindow(window_);
}

LRESULT CALLBACK Window::procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    if (VISOR_WIN32_MESSAGE(window, message, wparam, lparam)) return 0;
    if (auto* const self = reinterpret_cast<Window*>(GetWindowLongPtrW(window, GWLP_USERDATA))) {
        self->handle_message(message, wparam, lparam);
    }
    return message == WM_CLOSE ? 0 : DefWindowProcW(window, message, wparam, lparam);
}

void Window::handle_message(UINT message, WPARAM wparam, LPARAM lparam) {
    switch (message) {
        case WM_CLOSE:
            commands_.has_quit = true;
            break;
        case WM_KEYDOWN:
        case WM_KEYUP:
            // The codes of letters and digits are their characters.
            if (message == WM_KEYDOWN && !keys_[wparam & 255] && wparam <= 'Z') pressed_ += static_cast<char>(wparam);
            keys_[wparam & 255] = message == WM_KEYDOWN;
            break;
        case WM_KILLFOCUS:
            keys_.reset();
            button_ = false;
            break;
        case WM_LBUTTONDOWN:
        case WM_LBUTTONUP:
            button_ = message == WM_LBUTTONDOWN;
            clicked_ = clicked_ || button_;
            break;
        case WM_MOUSEMOVE:
            pointer_ = {static_cast<float>(MAKEPOINTS(lparam).x), static_cast<float>(MAKEPOINTS(lparam).y)};
            break;
        case WM_SIZE:
            commands_.set_minimised(wparam == SIZE_MINIMIZED);
            break;
        default:
            break;
    }
}

SIZE Window::size_in_pixels() const {
    RECT area{};
    GetClientRect(window_, &area);
    return {std::max(area.right, 1L), std::max(area.bottom, 1L)};
}

bool Window::read_input(Game& game) {
    VISOR_ZONE("Input");
    clicked_ = false;
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    for (const char key : std::exchange(pressed_, {})) {
        commands_.press(key, game);
    }
    game.steer(controls());
    return !commands_.has_quit;
}

void Window::show_statistics() {
    if (const auto title = commands_.new_title()) {
        VISOR_ZONE("Set title");
        SetWindowTextA(window_, title->c_str());
    }
}

Controls Window::controls() const {
    const auto held = [this](int one, int other) { return keys_[one] || keys_[other] ? 1.0f : 0.0f; };
    const SIZE pixels = size_in_pixels();
    const Vec2 size = {static_cast<float>(pixels.cx), static_cast<float>(pixels.cy)};
    return {.move = {held('D', VK_RIGHT) - held('A', VK_LEFT), held('S', VK_DOWN) - held('W', VK_UP)},
            .target = (pointer_ - size * 0.5f) * (1 / pixels_per_unit(size)),
            .fire = button_ || clicked_ || keys_[VK_SPACE]};
}

}  // namespace sample

#include "plugin/vulkan_layer/x11/pointer_lock.hpp"

#include <utility>

namespace visor::layer::x11 {

// X does not tell a grab's terms. These are SDL's, and as good as GLFW's.
xcb_grab_pointer_cookie_t PointerLock::grab(const Xcb& xcb) const {
    constexpr std::uint16_t mouse_events =
        XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_BUTTON_RELEASE | XCB_EVENT_MASK_POINTER_MOTION;
    return xcb.grab_pointer(connection_, 0, window_, mouse_events, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC, window_,
                            XCB_NONE, XCB_CURRENT_TIME);
}

void PointerLock::set_free(bool is_free) {
    const bool was_free = std::exchange(is_free_, is_free);
    if ((!was_free && !is_free) || connection_ == nullptr) return;
    const Xcb& xcb = xcb_functions();
    if (!was_free) {
        // A client may grab again what it has grabbed, and no other may.
        xcb_generic_error_t* failure = nullptr;
        const Reply<xcb_grab_pointer_reply_t> reply(xcb.grab_pointer_reply(connection_, grab(xcb), &failure));
        const Reply<xcb_generic_error_t> error(failure);
        was_the_games_ = reply && reply->status == XCB_GRAB_STATUS_SUCCESS;
    }
    if (!was_the_games_) return;
    // In each frame, since SDL grabs again whenever the pointer enters its window.
    if (is_free) xcb.ungrab_pointer(connection_, XCB_CURRENT_TIME);
    if (!is_free) xcb.discard_reply(connection_, grab(xcb).sequence);
    xcb.flush(connection_);
}

}  // namespace visor::layer::x11

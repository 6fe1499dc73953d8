#include "plugin/vulkan_layer/x11/shield.hpp"

#include <array>

namespace visor::layer::x11 {
namespace {

// The game's window clips it, so it need not follow a resize.
constexpr std::uint16_t side = 16'384;

constexpr std::uint32_t pointer_events = XCB_EVENT_MASK_ENTER_WINDOW;
constexpr std::uint32_t all_events = pointer_events | XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_KEY_RELEASE;

xcb_cursor_t make_blank_cursor(const Xcb& xcb, xcb_connection_t* connection, xcb_window_t window) {
    const xcb_pixmap_t mask = xcb.generate_id(connection);
    xcb.create_pixmap(connection, 1, mask, window, 1, 1);
    // A new pixmap holds anything, and a new context draws zeros.
    const xcb_gcontext_t context = xcb.generate_id(connection);
    const xcb_point_t origin{};
    xcb.create_gc(connection, context, mask, 0, nullptr);
    xcb.poly_point(connection, XCB_COORD_MODE_ORIGIN, mask, context, 1, &origin);
    xcb.free_gc(connection, context);

    const xcb_cursor_t cursor = xcb.generate_id(connection);
    xcb.create_cursor(connection, cursor, mask, mask, 0, 0, 0, 0, 0, 0, 0, 0);
    xcb.free_pixmap(connection, mask);
    return cursor;
}

}  // namespace

Shield::Shield(const Connection& connection, xcb_window_t game_window)
    : connection_(connection), game_window_(game_window), window_(connection.xcb.generate_id(connection.get())) {
    const Xcb& xcb = connection.xcb;
    const xcb_cursor_t cursor = make_blank_cursor(xcb, connection.get(), game_window);
    // Or a game that manages its window's children, as Godot does, would be asked to map it.
    constexpr std::uint32_t overrides_redirect = 1;
    const std::array<std::uint32_t, 3> values{overrides_redirect, pointer_events, cursor};
    xcb.create_window(connection.get(), 0, window_, game_window, 0, 0, side, side, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                      XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT | XCB_CW_EVENT_MASK | XCB_CW_CURSOR,
                      values.data());
    xcb.free_cursor(connection.get(), cursor);
    connection.select_pointer(window_);
    xcb.map_window(connection.get(), window_);
}

Shield::~Shield() {
    const Xcb& xcb = connection_.xcb;
    if (earlier_focus_ != XCB_NONE && connection_.focus() == window_) {
        xcb.set_input_focus(connection_.get(), XCB_INPUT_FOCUS_PARENT, earlier_focus_, XCB_CURRENT_TIME);
    }
    xcb.destroy_window(connection_.get(), window_);
    xcb.flush(connection_.get());
}

// The two requests go together, so that a debugger cannot stop the game between them.
bool Shield::is_pointer_grabbed() const {
    const Xcb& xcb = connection_.xcb;
    const xcb_grab_pointer_cookie_t request =
        xcb.grab_pointer(connection_.get(), 0, window_, 0, XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE,
                         XCB_CURRENT_TIME);
    xcb.ungrab_pointer(connection_.get(), XCB_CURRENT_TIME);
    const Reply<xcb_grab_pointer_reply_t> reply(xcb.grab_pointer_reply(connection_.get(), request, nullptr));
    return reply && reply->status == XCB_GRAB_STATUS_ALREADY_GRABBED;
}

void Shield::take_keyboard() {
    connection_.xcb.change_window_attributes(connection_.get(), window_, XCB_CW_EVENT_MASK, &all_events);
    const xcb_window_t focus = connection_.focus();
    // Where the focus follows the pointer, the keys come here as it is.
    if (focus == window_ || focus == XCB_INPUT_FOCUS_POINTER_ROOT || !connection_.has_focus(game_window_)) return;
    earlier_focus_ = focus;
    connection_.xcb.set_input_focus(connection_.get(), XCB_INPUT_FOCUS_PARENT, window_, XCB_CURRENT_TIME);
}

}  // namespace visor::layer::x11

// The layer's own connection to the X server, so that the game's and its events are left alone.
// xcb is opened at run time: the library must load where there is none.
#pragma once

#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include <cstdlib>
#include <memory>
#include <optional>

namespace visor::layer::x11 {

// clang-format off
#define VISOR_XCB_FUNCTIONS(X) \
    X(change_window_attributes) X(discard_reply) X(grab_pointer) X(grab_pointer_reply) X(ungrab_pointer) \
    X(connect) X(connection_has_error) X(create_cursor) X(create_gc) X(create_pixmap) X(create_window) \
    X(destroy_window) X(disconnect) X(flush) X(free_cursor) X(free_gc) X(free_pixmap) X(generate_id) \
    X(get_extension_data) X(get_file_descriptor) X(get_geometry) X(get_geometry_reply) X(get_input_focus) \
    X(get_input_focus_reply) X(get_keyboard_mapping) X(get_keyboard_mapping_keysyms) \
    X(get_keyboard_mapping_keysyms_length) X(get_keyboard_mapping_reply) X(get_setup) X(map_window) \
    X(poll_for_event) X(poll_for_queued_event) X(poly_point) X(query_pointer) X(query_pointer_reply) \
    X(query_tree) X(query_tree_reply) X(send_request) X(set_input_focus) X(setup_roots_iterator) X(wait_for_reply)
// clang-format on

// xcb's functions, without their prefix.
struct Xcb {
#define VISOR_XCB_MEMBER(name) decltype(&xcb_##name) name;  // NOLINT(bugprone-macro-parentheses)
    VISOR_XCB_FUNCTIONS(VISOR_XCB_MEMBER)
#undef VISOR_XCB_MEMBER
};

// The first call may throw std::runtime_error.
const Xcb& xcb_functions();

struct Free {
    void operator()(void* memory) const { std::free(memory); }
};

// Null if the request failed, as it does for a window that is gone.
template <typename Type>
using Reply = std::unique_ptr<Type, Free>;

struct RawKey {
    std::uint32_t code;  // the kernel's
    bool down;
};

struct PointerEvent {
    float x = 0;
    float y = 0;
    std::uint32_t button = 0;  // X's; 0 for motion
    bool down = false;
};

// One thread at a time.
class Connection {
public:
    // To the server that DISPLAY names. Throws std::runtime_error, with the cause.
    Connection();

    xcb_connection_t* get() const { return connection_.get(); }

    // Asks for every key's press and release, without repeats. Unlike events selected on the game's
    // window, raw ones come despite its grabs and its own use of XInput, and take nothing from it.
    // Throws std::runtime_error if the server cannot.
    void select_raw_keys();
    std::optional<RawKey> raw_key(const xcb_generic_event_t& event) const;

    // Through XInput and for every device. A core selection would let the events of each physical mouse pass on to the
    // window's parent, where SDL 3 asks for them. select_raw_keys() comes first.
    void select_pointer(xcb_window_t window) const;
    std::optional<PointerEvent> pointer_event(const xcb_generic_event_t& event) const;

    xcb_window_t focus() const;
    // Whether keys go to the top-level window that holds this one.
    bool has_focus(xcb_window_t window) const;
    Reply<xcb_get_geometry_reply_t> geometry(xcb_window_t window) const;
    Reply<xcb_query_pointer_reply_t> pointer(xcb_window_t window) const;

    const Xcb& xcb;

private:
    template <typename Request>
    unsigned send_xinput(std::uint8_t opcode, bool has_reply, Request& request) const;
    void select_events(xcb_window_t window, std::uint16_t devices, std::initializer_list<int> types) const;
    xcb_window_t top_level_of(xcb_window_t window) const;

    std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> connection_;
    xcb_window_t root_ = XCB_NONE;
    std::uint8_t xinput_opcode_ = 0;
};

}  // namespace visor::layer::x11

#include "plugin/vulkan_layer/x11/connection.hpp"

#include <dlfcn.h>
#include <sys/uio.h>

#include <array>
#include <stdexcept>
#include <string>

#include <X11/extensions/XI2proto.h>

namespace visor::layer::x11 {
namespace {

// XInput's two requests are sent through xcb itself, since many systems lack libxcb-xinput.
constinit xcb_extension_t xinput{"XInputExtension", 0};

Xcb open_xcb() {
    void* const library = dlopen("libxcb.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error("libxcb.so.1 cannot be loaded");
    const auto find = [&](const char* name) {
        void* const function = dlsym(library, name);
        if (function == nullptr) throw std::runtime_error(std::string("libxcb.so.1 has no ") + name);
        return function;
    };
#define VISOR_XCB_FIND(name) reinterpret_cast<decltype(&xcb_##name)>(find("xcb_" #name)),
    return {VISOR_XCB_FUNCTIONS(VISOR_XCB_FIND)};
#undef VISOR_XCB_FIND
}

}  // namespace

Connection::Connection() : xcb(open_xcb()), connection_(xcb.connect(nullptr, nullptr), xcb.disconnect) {
    if (xcb.connection_has_error(get()) != 0) throw std::runtime_error("DISPLAY names no X server that can be reached");
    root_ = xcb.setup_roots_iterator(xcb.get_setup(get())).data->root;
}

// xcb fills in the request's header, and needs two spare places before its parts.
template <typename Request>
unsigned Connection::send_xinput(std::uint8_t opcode, bool has_reply, Request& request) {
    std::array<iovec, 3> parts{{{}, {}, {&request, sizeof request}}};
    const xcb_protocol_request_t kind{.count = 1, .ext = &xinput, .opcode = opcode, .isvoid = !has_reply};
    return xcb.send_request(get(), has_reply ? XCB_REQUEST_CHECKED : 0, &parts[2], &kind);
}

void Connection::select_raw_keys() {
    const char* const too_old = "the X server lacks XInput 2.1";
    const xcb_query_extension_reply_t* const extension = xcb.get_extension_data(get(), &xinput);
    if (extension == nullptr || extension->present == 0) throw std::runtime_error(too_old);
    xinput_opcode_ = extension->major_opcode;

    xXIQueryVersionReq query{.major_version = 2, .minor_version = 1};
    const Reply<xXIQueryVersionReply> version(static_cast<xXIQueryVersionReply*>(
        xcb.wait_for_reply(get(), send_xinput(X_XIQueryVersion, true, query), nullptr)));
    if (!version || std::pair(version->major_version, version->minor_version) <
                        std::pair(query.major_version, query.minor_version)) {
        throw std::runtime_error(too_old);
    }

    struct {
        xXISelectEventsReq header;
        xXIEventMask device;
        std::array<unsigned char, 4> events;
    } select{{.win = root_, .num_masks = 1}, {.deviceid = XIAllMasterDevices, .mask_len = 1}, {}};
    XISetMask(select.events.data(), XI_RawKeyPress);
    XISetMask(select.events.data(), XI_RawKeyRelease);
    send_xinput(X_XISelectEvents, false, select);
}

std::optional<RawKey> Connection::raw_key(const xcb_generic_event_t& event) const {
    if (event.response_type != XCB_GE_GENERIC) return std::nullopt;
    const auto& raw = reinterpret_cast<const xXIRawEvent&>(event);
    const bool is_key = raw.evtype == XI_RawKeyPress || raw.evtype == XI_RawKeyRelease;
    if (raw.extension != xinput_opcode_ || !is_key || raw.detail > UINT8_MAX) return std::nullopt;
    return RawKey{static_cast<xcb_keycode_t>(raw.detail), raw.evtype == XI_RawKeyPress};
}

xcb_window_t Connection::focus() const {
    const Reply<xcb_get_input_focus_reply_t> reply(
        xcb.get_input_focus_reply(get(), xcb.get_input_focus(get()), nullptr));
    return reply ? reply->focus : XCB_NONE;
}

bool Connection::has_focus(xcb_window_t window) const {
    xcb_window_t focused = focus();
    // With no window manager, keys go to the window under the pointer.
    if (focused == XCB_INPUT_FOCUS_POINTER_ROOT || focused == root_) {
        const auto under = pointer(root_);
        focused = under ? under->child : XCB_NONE;
    }
    if (focused == XCB_NONE || window == XCB_NONE) return false;
    return focused == window || top_level_of(focused) == top_level_of(window);
}

xcb_window_t Connection::top_level_of(xcb_window_t window) const {
    for (;;) {
        const Reply<xcb_query_tree_reply_t> tree(xcb.query_tree_reply(get(), xcb.query_tree(get(), window), nullptr));
        if (!tree || tree->parent == tree->root || tree->parent == XCB_NONE) return window;
        window = tree->parent;
    }
}

Reply<xcb_get_geometry_reply_t> Connection::geometry(xcb_window_t window) const {
    return Reply<xcb_get_geometry_reply_t>(xcb.get_geometry_reply(get(), xcb.get_geometry(get(), window), nullptr));
}

Reply<xcb_query_pointer_reply_t> Connection::pointer(xcb_window_t window) const {
    return Reply<xcb_query_pointer_reply_t>(xcb.query_pointer_reply(get(), xcb.query_pointer(get(), window), nullptr));
}

}  // namespace visor::layer::x11

#include "plugin/vulkan_layer/x11/connection.hpp"

#include <sys/uio.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include <X11/extensions/XI2proto.h>

#include "plugin/vulkan_layer/shared_library.hpp"

namespace visor::layer::x11 {
namespace {

// XInput's two requests are sent through xcb itself, since many systems lack libxcb-xinput.
constinit xcb_extension_t xinput{"XInputExtension", 0};

// X servers on Linux, Xwayland among them, number keys as the kernel does, plus this.
constexpr std::uint32_t code_offset = 8;

}  // namespace

const Xcb& xcb_functions() {
    static const Xcb functions = [] {
        const SharedLibrary library("libxcb.so.1");
#define VISOR_XCB_FIND(name) library.find<decltype(&xcb_##name)>("xcb_" #name),
        return Xcb{VISOR_XCB_FUNCTIONS(VISOR_XCB_FIND)};
#undef VISOR_XCB_FIND
    }();
    return functions;
}

Connection::Connection() : xcb(xcb_functions()), connection_(xcb.connect(nullptr, nullptr), xcb.disconnect) {
    if (xcb.connection_has_error(get()) != 0) throw std::runtime_error("DISPLAY names no X server that can be reached");
    root_ = xcb.setup_roots_iterator(xcb.get_setup(get())).data->root;
}

// xcb fills in the request's header, and needs two spare places before its parts.
template <typename Request>
unsigned Connection::send_xinput(std::uint8_t opcode, bool has_reply, Request& request) const {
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
    select_events(root_, XIAllMasterDevices, {XI_RawKeyPress, XI_RawKeyRelease});
}

void Connection::select_events(xcb_window_t window, std::uint16_t devices, std::initializer_list<int> types) const {
    struct {
        xXISelectEventsReq header;
        xXIEventMask device;
        std::array<unsigned char, 4> events;
    } select{{.win = window, .num_masks = 1}, {.deviceid = devices, .mask_len = 1}, {}};
    for (const int type : types) {
        select.events[type / 8] |= static_cast<unsigned char>(1 << type % 8);
    }
    send_xinput(X_XISelectEvents, false, select);
}

void Connection::select_pointer(xcb_window_t window) const {
    select_events(window, XIAllDevices, {XI_ButtonPress, XI_ButtonRelease, XI_Motion});
}

std::optional<PointerEvent> Connection::pointer_event(const xcb_generic_event_t& event) const {
    const auto& generic = reinterpret_cast<const xcb_ge_generic_event_t&>(event);
    const bool is_button = generic.event_type == XI_ButtonPress || generic.event_type == XI_ButtonRelease;
    if (event.response_type != XCB_GE_GENERIC || generic.extension != xinput_opcode_) return std::nullopt;
    if (!is_button && generic.event_type != XI_Motion) return std::nullopt;
    // xcb puts a field of its own after the first 32 bytes.
    constexpr std::size_t head = 32;
    xXIDeviceEvent device;
    std::memcpy(&device, &event, head);
    std::memcpy(reinterpret_cast<char*>(&device) + head, &event + 1, sizeof device - head);
    // A button comes from its mouse, and again from the master pointer.
    if (is_button && device.deviceid == device.sourceid) return std::nullopt;
    return PointerEvent{static_cast<float>(device.event_x >> 16), static_cast<float>(device.event_y >> 16),
                        is_button ? device.detail : 0, generic.event_type == XI_ButtonPress};
}

std::optional<RawKey> Connection::raw_key(const xcb_generic_event_t& event) const {
    if (event.response_type != XCB_GE_GENERIC) return std::nullopt;
    const auto& raw = reinterpret_cast<const xXIRawEvent&>(event);
    const bool is_key = raw.evtype == XI_RawKeyPress || raw.evtype == XI_RawKeyRelease;
    if (raw.extension != xinput_opcode_ || !is_key || raw.detail < code_offset) return std::nullopt;
    return RawKey{raw.detail - code_offset, raw.evtype == XI_RawKeyPress};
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

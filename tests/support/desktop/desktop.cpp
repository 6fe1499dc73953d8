#include "tests/support/desktop/desktop.hpp"

#include <xcb/xcb.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <thread>

namespace visor {
namespace {

template <typename Reply>
auto owned(Reply* reply) {
    return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

void check(xcb_connection_t* connection, xcb_void_cookie_t request) {
    if (const auto error = owned(xcb_request_check(connection, request))) {
        throw std::runtime_error("X request " + std::to_string(error->major_code) + " failed with error " +
                                 std::to_string(error->error_code));
    }
}

std::string announced_display(const Process& server) {
    wait_until([&] { return server.out().ends_with('\n') || !server.running(); });
    const std::string number = server.out();
    if (!number.ends_with('\n')) throw std::runtime_error("Xvfb did not start: " + server.err());
    return ":" + number.substr(0, number.size() - 1);
}

std::vector<WindowId> visible_windows(xcb_connection_t* connection, xcb_window_t root) {
    const auto tree = owned(xcb_query_tree_reply(connection, xcb_query_tree(connection, root), nullptr));
    if (!tree) throw std::runtime_error("the X server is gone");
    std::vector<WindowId> windows;
    for (const xcb_window_t child :
         std::span(xcb_query_tree_children(tree.get()), xcb_query_tree_children_length(tree.get()))) {
        const auto attributes =
            owned(xcb_get_window_attributes_reply(connection, xcb_get_window_attributes(connection, child), nullptr));
        if (attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE &&
            attributes->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT) {
            windows.push_back(WindowId{child});
        }
    }
    return windows;
}

xcb_window_t id_of(WindowId window) {
    return static_cast<xcb_window_t>(window);
}

xcb_atom_t atom_named(xcb_connection_t* connection, const std::string& name) {
    const auto request = xcb_intern_atom(connection, 0, static_cast<std::uint16_t>(name.size()), name.c_str());
    const auto reply = owned(xcb_intern_atom_reply(connection, request, nullptr));
    if (!reply) throw std::runtime_error("the X server is gone");
    return reply->atom;
}

template <typename Event>
void send_event(xcb_connection_t* connection, xcb_window_t window, const Event& event) {
    std::array<char, 32> bytes{};
    std::memcpy(bytes.data(), &event, sizeof event);
    check(connection, xcb_send_event_checked(connection, 0, window, XCB_EVENT_MASK_NO_EVENT, bytes.data()));
}

std::string number_of(MouseButton button) {
    return std::to_string(static_cast<int>(button));
}

}  // namespace

Desktop::Desktop(int width, int height)
    : width_(width),
      height_(height),
      server_({"Xvfb", "-nolisten", "tcp", "-noreset", "-displayfd", "1", "-screen", "0",
               std::to_string(width) + "x" + std::to_string(height) + "x24"}),
      display_(announced_display(server_)),
      connection_(xcb_connect(display_.c_str(), nullptr), xcb_disconnect) {
    if (xcb_connection_has_error(connection_.get()) != 0) throw std::runtime_error("cannot connect to " + display_);
    root_ = xcb_setup_roots_iterator(xcb_get_setup(connection_.get())).data->root;
}

Desktop::~Desktop() {
    // Asked to end, the server removes its socket.
    server_.signal(SIGTERM);
    wait_until([&] { return !server_.running(); }, std::chrono::seconds(10));
}

std::vector<std::string> Desktop::variables(const std::vector<std::string>& more) const {
    std::vector<std::string> all = more;
    const auto add = [&](const std::vector<std::string>& variables) {
        for (const std::string& variable : variables) {
            const std::string name = variable.substr(0, variable.find('=') + 1);
            const auto replaces = [&](const std::string& given) { return given.starts_with(name); };
            if (std::ranges::none_of(more, replaces)) all.push_back(variable);
        }
    };
    add({"DISPLAY=" + display_, "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=x11", "SDL_VIDEO_DRIVER=x11"});
    add(lavapipe_variables());
    add(validation_variables());
    return all;
}

WindowId Desktop::wait_for_window(const Process& program) {
    std::optional<WindowId> found;
    wait_until([&] {
        for (const WindowId window : visible_windows(connection_.get(), root_)) {
            if (std::ranges::count(known_windows_, window) == 0) found = window;
        }
        return found || !program.running();
    });
    if (!found) throw std::runtime_error("the program showed no window:\n" + program.out() + program.err());
    known_windows_.push_back(*found);
    focus(*found);
    return *found;
}

WindowId Desktop::open_other_window() {
    constexpr int size = 16;
    xcb_connection_t* connection = connection_.get();
    const xcb_window_t window = xcb_generate_id(connection);
    check(connection,
          xcb_create_window_checked(connection, XCB_COPY_FROM_PARENT, window, root_,
                                    static_cast<std::int16_t>(width_ - size), static_cast<std::int16_t>(height_ - size),
                                    size, size, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, 0, nullptr));
    known_windows_.push_back(WindowId{window});
    set_visible(WindowId{window}, true);
    return WindowId{window};
}

void Desktop::focus(WindowId window) {
    check(connection_.get(),
          xcb_set_input_focus_checked(connection_.get(), XCB_INPUT_FOCUS_PARENT, id_of(window), XCB_CURRENT_TIME));
}

WindowId Desktop::focused() const {
    xcb_connection_t* connection = connection_.get();
    const auto reply = owned(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), nullptr));
    if (!reply) throw std::runtime_error("the X server is gone");
    return WindowId{reply->focus};
}

Area Desktop::area_of(WindowId window) const {
    xcb_connection_t* connection = connection_.get();
    const auto geometry =
        owned(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, id_of(window)), nullptr));
    if (!geometry) throw std::runtime_error("the window is gone");
    return {geometry->x + geometry->border_width, geometry->y + geometry->border_width, geometry->width,
            geometry->height};
}

std::string Desktop::title_of(WindowId window) const {
    xcb_connection_t* connection = connection_.get();
    const auto request =
        xcb_get_property(connection, 0, id_of(window), atom_named(connection, "_NET_WM_NAME"), XCB_ATOM_ANY, 0, 1024);
    const auto reply = owned(xcb_get_property_reply(connection, request, nullptr));
    if (!reply) return {};
    return {static_cast<const char*>(xcb_get_property_value(reply.get())),
            static_cast<std::size_t>(xcb_get_property_value_length(reply.get()))};
}

void Desktop::place(WindowId window, Area area) {
    const std::array<std::int32_t, 4> values{area.x, area.y, area.width, area.height};
    const auto fields = XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT;
    check(connection_.get(), xcb_configure_window_checked(connection_.get(), id_of(window), fields, values.data()));
}

void Desktop::set_visible(WindowId window, bool visible) {
    const auto request = visible ? xcb_map_window_checked : xcb_unmap_window_checked;
    check(connection_.get(), request(connection_.get(), id_of(window)));
}

void Desktop::press(const std::string& chord, int held_ms) {
    xdotool(
        {"keydown", "--delay", "0", chord, "sleep", std::to_string(held_ms / 1000.0), "keyup", "--delay", "0", chord});
}

void Desktop::key_down(const std::string& key) {
    xdotool({"keydown", key});
}

void Desktop::key_up(const std::string& key) {
    xdotool({"keyup", key});
}

void Desktop::type(const std::string& text) {
    xdotool({"type", "--", text});
}

void Desktop::move_mouse(int x, int y) {
    xdotool({"mousemove", std::to_string(x), std::to_string(y)});
}

void Desktop::click(MouseButton button) {
    xdotool({"click", "--delay", "0", number_of(button)});
}

void Desktop::button_down(MouseButton button) {
    xdotool({"mousedown", number_of(button)});
}

void Desktop::button_up(MouseButton button) {
    xdotool({"mouseup", number_of(button)});
}

void Desktop::drop_file(WindowId window, const std::string& path) {
    xcb_connection_t* connection = connection_.get();
    const auto atom = [&](const char* name) { return atom_named(connection, name); };
    const xcb_window_t source = id_of(open_other_window());
    check(connection, xcb_set_selection_owner_checked(connection, source, atom("XdndSelection"), XCB_CURRENT_TIME));
    const auto tell = [&](const char* step, xcb_client_message_data_t data) {
        send_event(connection, id_of(window),
                   xcb_client_message_event_t{XCB_CLIENT_MESSAGE, 32, 0, id_of(window), atom(step), data});
    };
    constexpr std::uint32_t version = 5;
    tell("XdndEnter", {.data32 = {source, version << 24, atom("text/uri-list")}});
    tell("XdndPosition", {.data32 = {source, 0, 100 << 16 | 100, XCB_CURRENT_TIME, atom("XdndActionCopy")}});
    tell("XdndDrop", {.data32 = {source}});

    xcb_selection_request_event_t asked{};
    const bool is_asked = wait_until([&] {
        const auto event = owned(xcb_poll_for_event(connection));
        if (!event || (event->response_type & 0x7F) != XCB_SELECTION_REQUEST) return false;
        std::memcpy(&asked, event.get(), sizeof asked);
        return true;
    });
    if (!is_asked) throw std::runtime_error("the window does not take files");
    const std::string uris = "file://" + path + "\r\n";
    check(connection,
          xcb_change_property_checked(connection, XCB_PROP_MODE_REPLACE, asked.requestor, asked.property, asked.target,
                                      8, static_cast<std::uint32_t>(uris.size()), uris.data()));
    send_event(connection, asked.requestor,
               xcb_selection_notify_event_t{XCB_SELECTION_NOTIFY, 0, 0, asked.time, asked.requestor, asked.selection,
                                            asked.target, asked.property});
    set_visible(WindowId{source}, false);
}

Picture Desktop::screenshot() const {
    xcb_connection_t* connection = connection_.get();
    const auto request =
        xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, root_, 0, 0, static_cast<std::uint16_t>(width_),
                      static_cast<std::uint16_t>(height_), 0xFFFFFF);
    const auto image = owned(xcb_get_image_reply(connection, request, nullptr));
    if (!image) throw std::runtime_error("the X server is gone");
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(xcb_get_image_data(image.get()));
    return {width_, height_, {pixels, pixels + width_ * height_}};
}

bool Desktop::wait_for_picture(const std::function<bool(const Picture&)>& wanted, std::chrono::seconds limit) {
    return wait_until(
        [&] {
            last_picture_ = screenshot();
            if (wanted(last_picture_)) return true;
            // Screenshots take the processor from the program that is to draw the picture.
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
            return false;
        },
        limit);
}

void Desktop::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = run(arguments, {"DISPLAY=" + display_});
    if (outcome.status != 0) throw std::runtime_error("xdotool failed: " + outcome.err);
}

}  // namespace visor

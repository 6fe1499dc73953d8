#include "plugin/vulkan_layer/x11/listener.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "plugin/overlay/input.hpp"
#include "plugin/session.hpp"
#include "plugin/vulkan_layer/window.hpp"
#include "plugin/vulkan_layer/x11/window_input.hpp"

namespace visor::layer::x11 {
namespace {

// Events wake the thread at once. This is for what sends none, such as the overlay's own close button.
constexpr int look_interval_ms = 100;
constexpr int idle_look_interval_ms = 1000;

std::atomic<xcb_window_t> current_window = XCB_NONE;
std::atomic<bool> lacks_pointer = false;

class Listener {
public:
    ~Listener() {
        {
            const std::lock_guard lock(mutex_);
            stopping_ = true;
            // This ends a wait for a reply too. The server then removes the shield.
            if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);
        }
        thread_.join();
    }

private:
    void run() noexcept {
        become_own_thread("visor input");
        std::optional<Connection> connection;
        try {
            connection.emplace();
            if (set_socket(connection->xcb.get_file_descriptor(connection->get()))) listen(*connection);
        } catch (const std::exception& error) {
            if (set_socket(-1)) guarded([&] { report_no_hotkeys(error.what()); });
        }
        lacks_pointer = false;
        set_socket(-1);
    }

    // Returns false once the thread should end.
    bool set_socket(int socket) {
        const std::lock_guard lock(mutex_);
        socket_ = socket;
        return !stopping_;
    }

    static void listen(Connection& connection) {
        const Xcb& xcb = connection.xcb;
        WindowInput input(connection);
        while (xcb.connection_has_error(connection.get()) == 0 && !game_feeds_input()) {
            input.update(current_window);
            lacks_pointer = input.found_pointer_grabbed();
            // A reply comes after any error. A request that fails each time must not keep the thread awake with those.
            connection.focus();
            bool has_news = false;
            for (Reply<xcb_generic_event_t> event(xcb.poll_for_event(connection.get())); event;
                 event.reset(xcb.poll_for_queued_event(connection.get()))) {
                has_news = has_news || event->response_type != 0;
                input.handle(*event);
            }
            pollfd socket{xcb.get_file_descriptor(connection.get()), POLLIN};
            if (!has_news) poll(&socket, 1, visor_overlay_inspecting() ? look_interval_ms : idle_look_interval_ms);
        }
    }

    std::mutex mutex_;
    int socket_ = -1;
    bool stopping_ = false;
    std::thread thread_{&Listener::run, this};
};

std::mutex listener_mutex;
Listener* listener = nullptr;  // it owns; raw so that exit destroys nothing
bool attempted = false;        // in this recording

void stop_listener() {
    const std::lock_guard lock(listener_mutex);
    delete std::exchange(listener, nullptr);
    attempted = false;
}

void start_listener() {
    [[maybe_unused]] static const bool watching_stops = (call_at_stop(stop_listener), true);
    const std::lock_guard lock(listener_mutex);
    // With no session, a stop may have called stop_listener already.
    if (attempted || !current_session()) return;
    attempted = true;
    listener = new Listener;
}

}  // namespace

void follow_window(xcb_window_t window) {
    current_window = window;
    if (window != XCB_NONE) start_listener();
}

bool inspection_lacks_pointer() noexcept {
    return lacks_pointer;
}

}  // namespace visor::layer::x11

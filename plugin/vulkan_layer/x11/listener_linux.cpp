// The thread that talks to the X server, so that no thread of the game ever waits for it.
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

namespace visor::layer {
namespace {

// Events wake the thread at once. This is for what sends none, such as the overlay's own close button.
constexpr int look_interval_ms = 100;

std::atomic<WindowHandle> current_window = WindowHandle::none;

void report_no_hotkeys(const std::string& cause) {
    log_line("there are no hotkeys, and recording goes on: " + cause);
}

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
        become_own_thread("visor-input");
        std::optional<x11::Connection> connection;
        try {
            connection.emplace();
            if (set_socket(connection->xcb.get_file_descriptor(connection->get()))) listen(*connection);
        } catch (const std::exception& error) {
            if (set_socket(-1)) guarded([&] { report_no_hotkeys(error.what()); });
        }
        set_socket(-1);
    }

    // Returns false once the thread should end.
    bool set_socket(int socket) {
        const std::lock_guard lock(mutex_);
        socket_ = socket;
        return !stopping_;
    }

    static void listen(x11::Connection& connection) {
        const x11::Xcb& xcb = connection.xcb;
        x11::WindowInput input(connection);
        while (xcb.connection_has_error(connection.get()) == 0 && !game_feeds_input()) {
            input.update(static_cast<xcb_window_t>(current_window.load()));
            xcb.flush(connection.get());
            x11::Reply<xcb_generic_event_t> event(xcb.poll_for_event(connection.get()));
            if (!event) {
                pollfd socket{xcb.get_file_descriptor(connection.get()), POLLIN};
                poll(&socket, 1, look_interval_ms);
            }
            for (; event; event.reset(xcb.poll_for_queued_event(connection.get()))) {
                input.handle(*event);
            }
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

void listen_to(WindowHandle window) noexcept {
    if (game_feeds_input()) return;
    current_window = window;
    if (window != WindowHandle::none) return guarded(start_listener);
    static constinit std::atomic<bool> reported = false;
    if (!reported.exchange(true)) guarded([] { report_no_hotkeys("the game's window is not an X11 one"); });
}

void stop_listening_to(WindowHandle window) noexcept {
    current_window.compare_exchange_strong(window, WindowHandle::none);
}

}  // namespace visor::layer

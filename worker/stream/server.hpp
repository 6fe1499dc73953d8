// Serves a running history to viewers. It has a thread and a socket only while it listens.
#pragma once

#include <mutex>

#include "worker/file/announce.hpp"
#include "worker/history/history.hpp"
#include "worker/stream/address.hpp"

namespace visor {

namespace tracy_wire {
class TracyServer;
}

// What a viewer can make the game do. Called on the server's thread.
struct GameControls {
    std::function<void(std::string_view name, std::int32_t value)> set_parameter;
    std::function<void(bool paused)> set_paused;
    std::function<void(std::uint32_t hz)> set_sampling;
};

// Any thread may call.
class Server {
public:
    Server(std::shared_ptr<History> history, std::string token, GameControls controls, Announce announce);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    // In place of any earlier address; port 0 takes a free one. With no address it stays where it is, or takes
    // a free port on loopback. Returns where a viewer on this machine finds it. Throws std::runtime_error.
    Address listen(const std::optional<Address>& address);
    // For Tracy's viewers, on loopback. The same holds for the port, which it returns, and for a failure.
    std::uint16_t listen_for_tracy(std::uint16_t port);
    // Viewers get what has been published and the end of the stream. It does not wait for one that is stuck.
    void close();
    // The same without the end, for a process that may die at any moment.
    void flush();

private:
    class Listener;

    const std::shared_ptr<History> history_;
    const std::string token_;
    const GameControls controls_;
    const Announce announce_;
    std::mutex mutex_;
    std::unique_ptr<Listener> listener_;
    std::unique_ptr<tracy_wire::TracyServer> tracy_;
};

}  // namespace visor

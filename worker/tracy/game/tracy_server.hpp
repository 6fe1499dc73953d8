// Serves a running history to Tracy's own viewers, one at a time, on loopback. It has a thread of its own.
#pragma once

#include <memory>

#include "worker/stream/server.hpp"

namespace visor::tracy_wire {

class TracyServer {
public:
    // The arguments must outlive it. Port 0 takes a free one. Throws std::system_error.
    TracyServer(std::uint16_t port, History& history, const GameControls& controls, const Announce& announce);
    // The viewer gets what has been published and the end of the stream. It does not wait for one that is stuck.
    ~TracyServer();
    TracyServer(const TracyServer&) = delete;
    TracyServer& operator=(const TracyServer&) = delete;

    std::uint16_t port() const;
    // Ends the viewer's session in the same way, for a process that may die at any moment.
    void flush();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor::tracy_wire

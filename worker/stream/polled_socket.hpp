// One TCP connection at a time, which never blocks for longer than asked.
#pragma once

#include <chrono>
#include <cstring>
#include <functional>
#include <memory>

#include "worker/blocks/block.hpp"
#include "worker/stream/address.hpp"

namespace visor {

struct ConnectionLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// For one thread, but for post() and wake().
class PolledSocket {
public:
    using Clock = std::chrono::steady_clock;

    PolledSocket();
    ~PolledSocket();
    PolledSocket(const PolledSocket&) = delete;
    PolledSocket& operator=(const PolledSocket&) = delete;

    // On loopback; 0 takes a free port. Returns the port, or throws std::system_error.
    std::uint16_t listen(std::uint16_t port);
    // Each ends the connection that there is, and begins to make another.
    void accept();
    void connect(const Address& address);
    bool is_connected() const;

    // Until something has been connected, read or written. Returns false at the deadline or after wake().
    // Throws ConnectionLost, or std::runtime_error if no connection can be made.
    bool wait(Clock::time_point deadline);

    // Valid until the next wait().
    ByteSpan unread() const;
    void take(std::size_t count);
    template <typename Plain>
    std::optional<Plain> peek() const {
        if (unread().size() < sizeof(Plain)) return std::nullopt;
        Plain plain{};
        std::memcpy(static_cast<void*>(&plain), unread().data(), sizeof plain);
        return plain;
    }
    template <typename Plain>
    std::optional<Plain> take() {
        const std::optional<Plain> plain = peek<Plain>();
        if (plain) take(sizeof(Plain));
        return plain;
    }
    std::uint64_t received_bytes() const;

    void send(ByteSpan bytes);
    std::size_t unsent_bytes() const;

    // It runs within a wait().
    void post(std::function<void()> task);
    void wake();

private:
    struct Link;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

// A viewer's socket, which gives the game's greeting and then whole blocks, and never blocks for longer than asked.
#pragma once

#include <chrono>
#include <memory>

#include "worker/stream/address.hpp"
#include "worker/stream/protocol.hpp"

namespace visor {

// For one thread, but for send() and wake().
class BlockSocket {
public:
    using Deadline = std::chrono::steady_clock::time_point;

    // Begins to connect, and will greet.
    explicit BlockSocket(const Address& address);
    ~BlockSocket();
    BlockSocket(const BlockSocket&) = delete;
    BlockSocket& operator=(const BlockSocket&) = delete;

    // Null at the deadline or after wake(). Throws std::runtime_error.
    BlockPtr receive(Deadline deadline);
    std::uint64_t received_bytes() const;

    // It is dropped if the game has not been reading.
    void send(const BlockPtr& block);
    void wake();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

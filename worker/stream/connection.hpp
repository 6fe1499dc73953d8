// A viewer's end of the stream: it keeps a History up to date with the game's.
#pragma once

#include <functional>

#include "worker/history/history.hpp"
#include "worker/stream/address.hpp"

namespace visor {

struct TokenRefused : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// For one thread, but for the calls that say otherwise. The text of what it throws names the cause.
class Connection {
public:
    enum class Event : std::uint8_t {
        none,    // the time is up, or wake() was called
        block,   // the history has a new one
        update,  // with the tails, it is complete up to updated_to()
        end,     // the same, and no more will come
    };

    // Begins to connect. `history` must outlive it. `on_block` gets each block that the history has accepted.
    Connection(const Address& address, const std::string& token, History& history,
               std::function<void(const BlockPtr&)> on_block = {});
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    // Throws TokenRefused, or std::runtime_error if the game cannot be reached, is lost or breaks the rules.
    Event next(Time patience);

    bool is_welcomed() const;
    // The game's blocks that are still being filled, as of the last update, less those that have been sealed since.
    std::vector<BlockPtr> tails() const;
    Time updated_to() const;
    // Whether the game sent the last update because it was crashing, so that nothing is missing if it is lost.
    bool is_last_update() const;

    std::uint64_t history_bytes() const;
    std::uint64_t received_bytes() const;
    std::uint64_t missed_events() const;

    // An update comes once for each call, when the game has something newer than at the call.
    void want_update();

    // ---- For any thread ----

    void wake();
    void set_parameter(const std::string& name, std::int32_t value);
    void set_paused(bool paused);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

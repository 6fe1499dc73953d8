// A viewer's end of a stream: it keeps a History up to date with the game's.
#pragma once

#include <functional>

#include "worker/history/history.hpp"
#include "worker/stream/polled_socket.hpp"

namespace visor {

struct TokenRefused : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// For one thread, but for the calls that say otherwise. The text of what it throws names the cause.
class Connection {
public:
    using BlockObserver = std::function<void(const BlockPtr&)>;

    enum class Event : std::uint8_t {
        none,    // the time is up, or wake() was called
        block,   // the history has a new one
        update,  // with the tails, it is complete up to updated_to()
        end,     // the same, and no more will come
    };

    // Begins to connect. `history` must outlive it. `on_block` gets each block that the history has accepted.
    static std::unique_ptr<Connection> open(const Address& address, const std::string& token, History& history,
                                            BlockObserver on_block = {});
    virtual ~Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    // Throws TokenRefused, or std::runtime_error if the game cannot be reached, is lost or breaks the rules.
    Event next(Time patience);

    bool is_welcomed() const { return is_welcomed_; }
    // The game's blocks that are still being filled, as of the last update, less those that have been sealed since.
    std::vector<BlockPtr> tails() const;
    Time updated_to() const { return updated_to_; }
    // Whether the game sent the last update because it was crashing, so that nothing is missing if it is lost.
    bool is_last_update() const { return is_last_; }

    // 0 if the game does not say.
    std::uint64_t history_bytes() const { return history_bytes_; }
    std::uint64_t received_bytes() const { return socket_.received_bytes(); }
    std::uint64_t missed_events() const { return missed_events_; }

    // An update comes once for each call, when the game has something newer than at the call.
    virtual void want_update() = 0;

    // ---- For any thread ----

    void wake() { socket_.wake(); }
    virtual void set_parameter(const std::string& name, std::int32_t value) = 0;
    // A program with Tracy can do neither.
    virtual void set_paused(bool /*paused*/) {}
    virtual void set_sampling(std::uint32_t /*hz*/) {}

protected:
    using Clock = PolledSocket::Clock;
    using Tails = std::map<Series, BlockPtr>;

    Connection(History& history, BlockObserver on_block) : history_(history), on_block_(std::move(on_block)) {}

    // May throw FormatError too.
    virtual Event receive(Clock::time_point deadline) = 0;
    void keep(const BlockPtr& block);
    static bool can_be_tail(const Block& block) {
        return is_events(block.series().type) || block.series().type == BlockType::code;
    }

    PolledSocket socket_;
    History& history_;
    const BlockObserver on_block_;
    bool is_welcomed_ = false;
    Tails tails_;
    Time updated_to_ = 0;
    bool is_last_ = false;
    std::uint64_t history_bytes_ = 0;
    std::uint64_t missed_events_ = 0;

private:
    static constexpr std::chrono::seconds time_to_answer{10};

    const Clock::time_point answer_due_ = Clock::now() + time_to_answer;
};

}  // namespace visor

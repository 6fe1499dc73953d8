// A running game's history, kept up to date over the network by a thread of its own. Any thread may call.
#pragma once

#include <functional>

#include "worker/history/snapshot_source.hpp"
#include "worker/stream/address.hpp"

namespace visor {

struct RemoteStatus {
    enum class Phase : std::uint8_t {
        connecting,
        catching_up,  // with the history from before it joined
        live,
        ended,        // the game ended its recording
        lost,         // the game died, or the stream broke; the snapshot has what came before, as truncated
        failed,       // nothing was received
        wrong_token,  // or none, where one is needed
    };

    Phase phase{};
    std::string problem;  // for the last three; it may hold the game's own bytes
    std::uint64_t received_bytes = 0;
    std::uint64_t history_bytes = 0;  // about what catching up takes
    std::uint64_t missed_events = 0;  // that this viewer was too slow for; they are gaps in the snapshot too
};

class RemoteGame final : public SnapshotSource {
public:
    struct Options {
        std::string token;
        std::size_t history_bytes = std::size_t{2048} << 20;  // beyond it, the oldest detail goes
        // Called on the game's thread with each new snapshot or phase: up to about 30 times a second.
        std::function<void()> on_change;
    };

    // Returns at once.
    RemoteGame(const Address& address, Options options);
    ~RemoteGame() override;

    RemoteStatus status() const;

    // While nobody calls this, the snapshot is renewed less often, and the game has less to do.
    SnapshotPtr latest() override;
    // The same snapshot: all of it, on top of the budget for as long as it is held.
    SnapshotPtr freeze() override { return latest(); }
    std::size_t cache_bytes() const override;

    // These are passed on to the game, if it is still there.
    void set_parameter(const std::string& name, std::int32_t value);
    void set_paused(bool paused);
    void set_sampling(std::uint32_t hz);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

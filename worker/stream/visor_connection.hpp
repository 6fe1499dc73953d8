// A connection to a game with Visor, which sends the blocks of its history as they are.
#pragma once

#include "worker/stream/connection.hpp"

namespace visor {

class VisorConnection final : public Connection {
public:
    VisorConnection(const Address& address, const std::string& token, History& history, BlockObserver on_block);

    void want_update() override;
    void set_parameter(const std::string& name, std::int32_t value) override;
    void set_paused(bool paused) override;
    void set_sampling(std::uint32_t hz) override;

private:
    Event receive(Clock::time_point deadline) override;
    void send(const BlockPtr& request);

    bool take_greeting();
    BlockPtr take_block();
    void take_answer(const Block& block);
    Event take(const BlockPtr& block);
    Event take_tail(const BlockPtr& block);
    Event finish_update();

    bool is_greeted_ = false;

    // The update that is arriving.
    std::uint64_t awaited_tails_ = 0;
    Tails next_tails_;
    std::size_t next_bytes_ = 0;
    Time next_time_ = 0;
    bool next_is_last_ = false;
};

}  // namespace visor

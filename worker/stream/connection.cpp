#include "worker/stream/connection.hpp"

#include <fmt/core.h>

#include "worker/stream/visor_connection.hpp"
#include "worker/tracy/viewer/tracy_connection.hpp"

namespace visor {

std::unique_ptr<Connection> Connection::open(const Address& address, const std::string& token, History& history,
                                             BlockObserver on_block) {
    if (address.is_tracy) return tracy_wire::connect(address, history, std::move(on_block));
    return std::make_unique<VisorConnection>(address, token, history, std::move(on_block));
}

Connection::Event Connection::next(Time patience) {
    const auto deadline = Clock::now() + std::chrono::nanoseconds(patience);
    Event event = Event::none;
    try {
        event = receive(is_welcomed_ ? deadline : std::min(deadline, answer_due_));
    } catch (const FormatError& error) {
        throw std::runtime_error(fmt::format("the stream is damaged: {}", error.what()));
    }
    if (!is_welcomed_ && Clock::now() >= answer_due_) {
        throw std::runtime_error(fmt::format("there was no answer in {} s", time_to_answer.count()));
    }
    return event;
}

std::vector<BlockPtr> Connection::tails() const {
    std::vector<BlockPtr> tails;
    for (const auto& [series, tail] : tails_) {
        tails.push_back(tail);
    }
    return tails;
}

void Connection::keep(const BlockPtr& block) {
    history_.add(block);
    tails_.erase(block->series());
    if (on_block_) on_block_(block);
}

}  // namespace visor

#include "worker/stream/connection.hpp"

#include <utility>

#include <fmt/core.h>

#include "worker/blocks/records.hpp"
#include "worker/stream/block_socket.hpp"

namespace visor {

struct Connection::State {
    using Clock = std::chrono::steady_clock;
    using Tails = std::map<Series, BlockPtr>;

    static constexpr std::chrono::seconds time_to_answer{10};

    State(const Address& address, History& kept, std::function<void(const BlockPtr&)> observer)
        : socket(address), history(kept), on_block(std::move(observer)) {}

    void take_answer(const Block& block) {
        ByteReader in(block.payload());
        if (protocol::message_of(block) == protocol::Message::refusal) {
            const bool is_about_token = in.number() == raw(protocol::Refusal::token);
            const std::string text = "the game refused this viewer: " + in.text().substr(0, 200);
            if (is_about_token) throw TokenRefused(text);
            throw std::runtime_error(text);
        }
        if (protocol::message_of(block) != protocol::Message::welcome) throw FormatError("it has no welcome");
        history_bytes = in.number();
        is_welcomed = true;
    }

    Event take(const BlockPtr& block) {
        if (awaited_tails > 0) return take_tail(block);
        ByteReader in(block->payload());
        if (protocol::message_of(*block) == protocol::Message::update) {
            awaited_tails = in.number();
            next_is_last = in.number() != 0;
            next_time = block->range().end;
            next_bytes = 0;
            return finish_update();
        }
        if (protocol::message_of(*block) == protocol::Message::missed) {
            const Gap gap{.start = block->range().start, .end = block->range().end, .events = in.number()};
            missed_events += gap.events;
            return keep(encode_records<Gap>({BlockType::gaps}, {gap}));
        }
        if (block->series().type == BlockType::end) return Event::end;
        return raw(block->series().type) < raw(protocol::Message::hello) ? keep(block) : Event::none;
    }

    Event keep(const BlockPtr& block) {
        history.add(block);
        tails.erase(block->series());
        if (on_block) on_block(block);
        return Event::block;
    }

    Event take_tail(const BlockPtr& block) {
        --awaited_tails;
        next_bytes += block->memory_bytes();
        if (next_bytes > protocol::max_update_bytes) throw FormatError("an update has over 256 MB");
        if (is_events(block->series().type)) next_tails[block->series()] = block;
        return finish_update();
    }

    Event finish_update() {
        if (awaited_tails > 0) return Event::none;
        tails = std::exchange(next_tails, {});
        updated_to = next_time;
        is_last = next_is_last;
        return Event::update;
    }

    BlockSocket socket;
    History& history;
    const std::function<void(const BlockPtr&)> on_block;
    const Clock::time_point answer_due = Clock::now() + time_to_answer;
    bool is_welcomed = false;
    std::uint64_t history_bytes = 0;
    std::uint64_t missed_events = 0;

    Tails tails;
    Time updated_to = 0;
    bool is_last = false;

    // The update that is arriving.
    std::uint64_t awaited_tails = 0;
    Tails next_tails;
    std::size_t next_bytes = 0;
    Time next_time = 0;
    bool next_is_last = false;
};

Connection::Connection(const Address& address, const std::string& token, History& history,
                       std::function<void(const BlockPtr&)> on_block)
    : state_(std::make_unique<State>(address, history, std::move(on_block))) {
    ByteWriter hello;
    // One that is too long is still sent, as a wrong one.
    hello.text(std::string_view(token).substr(0, protocol::max_token_bytes + 1));
    state_->socket.send(protocol::encode(protocol::Message::hello, hello));
}

Connection::~Connection() = default;

Connection::Event Connection::next(Time patience) {
    State& state = *state_;
    const auto deadline = State::Clock::now() + std::chrono::nanoseconds(patience);
    try {
        while (const BlockPtr block =
                   state.socket.receive(state.is_welcomed ? deadline : std::min(deadline, state.answer_due))) {
            if (!state.is_welcomed) {
                state.take_answer(*block);
            } else if (const Event event = state.take(block); event != Event::none) {
                return event;
            }
        }
    } catch (const FormatError& error) {
        throw std::runtime_error(fmt::format("the stream is damaged: {}", error.what()));
    }
    if (!state.is_welcomed && State::Clock::now() >= state.answer_due) {
        throw std::runtime_error(fmt::format("there was no answer in {} s", State::time_to_answer.count()));
    }
    return Event::none;
}

bool Connection::is_welcomed() const {
    return state_->is_welcomed;
}

std::vector<BlockPtr> Connection::tails() const {
    std::vector<BlockPtr> tails;
    for (const auto& [series, tail] : state_->tails) {
        tails.push_back(tail);
    }
    return tails;
}

Time Connection::updated_to() const {
    return state_->updated_to;
}

bool Connection::is_last_update() const {
    return state_->is_last;
}

std::uint64_t Connection::history_bytes() const {
    return state_->history_bytes;
}

std::uint64_t Connection::received_bytes() const {
    return state_->socket.received_bytes();
}

std::uint64_t Connection::missed_events() const {
    return state_->missed_events;
}

void Connection::want_update() {
    state_->socket.send(protocol::encode(protocol::Message::want_update));
}

void Connection::wake() {
    state_->socket.wake();
}

void Connection::set_parameter(const std::string& name, std::int32_t value) {
    ByteWriter payload;
    payload.text(name);
    payload.signed_number(value);
    state_->socket.send(protocol::encode(protocol::Message::parameter, payload));
}

void Connection::set_paused(bool paused) {
    state_->socket.send(protocol::encode(protocol::Message::pause, paused ? 1 : 0));
}

}  // namespace visor

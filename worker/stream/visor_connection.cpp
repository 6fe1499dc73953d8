#include "worker/stream/visor_connection.hpp"

#include <utility>

#include <fmt/core.h>

#include "worker/blocks/records.hpp"
#include "worker/stream/protocol.hpp"

namespace visor {

VisorConnection::VisorConnection(const Address& address, const std::string& token, History& history,
                                 BlockObserver on_block)
    : Connection(history, std::move(on_block)) {
    socket_.connect(address);
    socket_.send(protocol::greeting());
    ByteWriter hello;
    // One that is too long is still sent, as a wrong one.
    hello.text(std::string_view(token).substr(0, protocol::max_token_bytes + 1));
    send(protocol::encode(protocol::Message::hello, hello));
}

// ---- To the game ----

// It is dropped if the game has not been reading.
void VisorConnection::send(const BlockPtr& request) {
    socket_.post([this, request] {
        if (socket_.unsent_bytes() < std::size_t{1} << 20) socket_.send(request->stored());
    });
}

void VisorConnection::want_update() {
    send(protocol::encode(protocol::Message::want_update));
}

void VisorConnection::set_parameter(const std::string& name, std::int32_t value) {
    ByteWriter payload;
    payload.text(name);
    payload.signed_number(value);
    send(protocol::encode(protocol::Message::parameter, payload));
}

void VisorConnection::set_paused(bool paused) {
    send(protocol::encode(protocol::Message::pause, paused ? 1 : 0));
}

void VisorConnection::set_sampling(std::uint32_t hz) {
    send(protocol::encode(protocol::Message::sample, hz));
}

// ---- From the game ----

Connection::Event VisorConnection::receive(Clock::time_point deadline) {
    do {
        while (const BlockPtr block = take_block()) {
            if (!is_welcomed_) {
                take_answer(*block);
            } else if (const Event event = take(block); event != Event::none) {
                return event;
            }
        }
    } while (socket_.wait(deadline));
    return Event::none;
}

bool VisorConnection::take_greeting() {
    if (!protocol::begins_greeting(socket_.unread()))
        throw std::runtime_error("what answers there is not a game with Visor");
    const auto greeting = socket_.take<protocol::Greeting>();
    if (!greeting) return false;
    const protocol::Versions theirs = protocol::versions_in(*greeting);
    if (theirs.overlap({})) return true;
    throw std::runtime_error(
        fmt::format("the game speaks stream {}, and this Visor {}", theirs.text(), protocol::Versions().text()));
}

BlockPtr VisorConnection::take_block() {
    is_greeted_ = is_greeted_ || take_greeting();
    const ByteSpan rest = socket_.unread();
    if (!is_greeted_ || rest.size() < BlockHeader::size) return nullptr;
    const std::size_t size = BlockHeader::size + BlockHeader::parse(rest).payload_size;
    if (rest.size() < size) return nullptr;
    socket_.take(size);
    return std::make_shared<const Block>(Bytes(rest.data(), rest.data() + size));
}

void VisorConnection::take_answer(const Block& block) {
    ByteReader in(block.payload());
    if (protocol::message_of(block) == protocol::Message::refusal) {
        const bool is_about_token = in.number() == raw(protocol::Refusal::token);
        const std::string text = "the game refused this viewer: " + in.text().substr(0, 200);
        if (is_about_token) throw TokenRefused(text);
        throw std::runtime_error(text);
    }
    if (protocol::message_of(block) != protocol::Message::welcome) throw FormatError("it has no welcome");
    history_bytes_ = in.number();
    is_welcomed_ = true;
}

Connection::Event VisorConnection::take(const BlockPtr& block) {
    if (awaited_tails_ > 0) return take_tail(block);
    ByteReader in(block->payload());
    if (protocol::message_of(*block) == protocol::Message::update) {
        awaited_tails_ = in.number();
        next_is_last_ = in.number() != 0;
        next_time_ = block->range().end;
        next_bytes_ = 0;
        return finish_update();
    }
    if (protocol::message_of(*block) == protocol::Message::missed) {
        const Gap gap{.start = block->range().start, .end = block->range().end, .events = in.number()};
        missed_events_ += gap.events;
        keep(encode_records<Gap>({BlockType::gaps}, {gap}));
        return Event::block;
    }
    if (block->series().type == BlockType::end) return Event::end;
    if (raw(block->series().type) >= raw(protocol::Message::hello)) return Event::none;
    keep(block);
    return Event::block;
}

Connection::Event VisorConnection::take_tail(const BlockPtr& block) {
    --awaited_tails_;
    next_bytes_ += block->memory_bytes();
    if (next_bytes_ > protocol::max_update_bytes) throw FormatError("an update has over 256 MB");
    if (can_be_tail(*block)) next_tails_[block->series()] = block;
    return finish_update();
}

Connection::Event VisorConnection::finish_update() {
    if (awaited_tails_ > 0) return Event::none;
    tails_ = std::exchange(next_tails_, {});
    updated_to_ = next_time_;
    is_last_ = next_is_last_;
    return Event::update;
}

}  // namespace visor

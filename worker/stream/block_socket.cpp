#include "worker/stream/block_socket.hpp"

#include <fmt/core.h>
#include <asio/connect.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/write.hpp>

#include "worker/stream/sockets.hpp"

namespace visor {

struct BlockSocket::State {
    using Tcp = asio::ip::tcp;

    static constexpr std::size_t piece_bytes = std::size_t{256} << 10;
    static constexpr std::size_t max_unsent_bytes = std::size_t{1} << 20;

    void connect(const Address& address) {
        const auto connected = [this](std::error_code error, const Tcp::endpoint& /*endpoint*/) {
            if (error) throw std::runtime_error("cannot connect: " + socket_error_text(error));
            keep_from_children(socket.native_handle());
            watch_for_dead_peer(socket.native_handle());
            socket.set_option(Tcp::no_delay(true), error);
            is_connected = true;
            write();
        };
        resolver.async_resolve(address.host, std::to_string(address.port), Tcp::resolver::numeric_service,
                               [this, connected](std::error_code error, const Tcp::resolver::results_type& found) {
                                   if (error)
                                       throw std::runtime_error("cannot find the host: " + socket_error_text(error));
                                   asio::async_connect(socket, found, connected);
                               });
    }

    // A failure is left for the reads to find, after what the game has sent.
    void write() {
        if (!is_connected || !writing.empty() || unsent.empty()) return;
        writing.swap(unsent);
        asio::async_write(socket, asio::buffer(writing), [this](std::error_code /*error*/, std::size_t /*size*/) {
            writing.clear();
            write();
        });
    }

    void read() {
        if (!is_connected || std::exchange(is_reading, true)) return;
        socket.async_read_some(asio::buffer(piece), [this](std::error_code error, std::size_t size) {
            is_reading = false;
            if (error == asio::error::eof) throw std::runtime_error("the connection was closed");
            if (error) throw std::runtime_error("the connection broke: " + socket_error_text(error));
            unread.erase(unread.begin(), unread.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken, 0)));
            unread.insert(unread.end(), piece.begin(), piece.begin() + static_cast<std::ptrdiff_t>(size));
            received += size;
        });
    }

    bool take_greeting() {
        if (!protocol::begins_greeting(unread)) throw std::runtime_error("what answers there is not a game with Visor");
        protocol::Greeting greeting{};
        if (unread.size() < greeting.size()) return false;
        std::copy_n(unread.begin(), greeting.size(), greeting.begin());
        taken = greeting.size();
        const protocol::Versions theirs = protocol::versions_in(greeting);
        if (theirs.overlap({})) return true;
        throw std::runtime_error(
            fmt::format("the game speaks stream {}, and this Visor {}", theirs.text(), protocol::Versions().text()));
    }

    BlockPtr take_block() {
        is_greeted = is_greeted || take_greeting();
        const ByteSpan rest = ByteSpan(unread).subspan(taken);
        if (!is_greeted || rest.size() < BlockHeader::size) return nullptr;
        const std::size_t size = BlockHeader::size + BlockHeader::parse(rest).payload_size;
        if (rest.size() < size) return nullptr;
        taken += size;
        return std::make_shared<const Block>(Bytes(rest.data(), rest.data() + size));
    }

    asio::io_context context{1};
    Tcp::resolver resolver{context};
    Tcp::socket socket{context};
    bool is_connected = false;
    bool is_reading = false;
    bool is_greeted = false;
    bool is_woken = false;
    Bytes piece = Bytes(piece_bytes);
    Bytes unread;
    std::size_t taken = 0;
    std::uint64_t received = 0;
    Bytes unsent;
    Bytes writing;
};

BlockSocket::BlockSocket(const Address& address) : state_(std::make_unique<State>()) {
    const protocol::Greeting greeting = protocol::greeting();
    state_->unsent.assign(greeting.begin(), greeting.end());
    state_->connect(address);
}

BlockSocket::~BlockSocket() = default;

BlockPtr BlockSocket::receive(Deadline deadline) {
    State& state = *state_;
    for (;;) {
        if (BlockPtr block = state.take_block()) return block;
        if (std::exchange(state.is_woken, false)) return nullptr;
        // It stops whenever it has nothing to wait for.
        state.context.restart();
        state.read();
        if (state.context.run_one_until(deadline) == 0 && !state.context.stopped()) return nullptr;
    }
}

std::uint64_t BlockSocket::received_bytes() const {
    return state_->received;
}

void BlockSocket::send(const BlockPtr& block) {
    asio::post(state_->context, [&state = *state_, block] {
        if (state.unsent.size() < State::max_unsent_bytes) protocol::append(state.unsent, block);
        state.write();
    });
}

void BlockSocket::wake() {
    asio::post(state_->context, [&state = *state_] { state.is_woken = true; });
}

}  // namespace visor

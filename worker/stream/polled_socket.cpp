#include "worker/stream/polled_socket.hpp"

#include <utility>

#include <asio/connect.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <asio/write.hpp>

#include "worker/stream/sockets.hpp"

namespace visor {

// Handlers keep it, and do nothing once it has been dropped.
struct PolledSocket::Link : std::enable_shared_from_this<Link> {
    using Tcp = asio::ip::tcp;

    static constexpr std::size_t piece_bytes = std::size_t{256} << 10;

    explicit Link(asio::io_context& context) : resolver(context), socket(context) {}

    auto then(auto step) {
        return [self = shared_from_this(), step](std::error_code error, const auto&... result) {
            if (!self->is_dropped) step(error, result...);
        };
    }

    void connect(const Address& address) {
        const auto found = [this](std::error_code error, const Tcp::resolver::results_type& endpoints) {
            if (error) throw std::runtime_error("cannot find the host: " + socket_error_text(error));
            asio::async_connect(socket, endpoints,
                                then([this](std::error_code outcome, const Tcp::endpoint&) { open(outcome); }));
        };
        resolver.async_resolve(address.host, std::to_string(address.port), Tcp::resolver::numeric_service, then(found));
    }

    void open(std::error_code error) {
        if (error) throw std::runtime_error("cannot connect: " + socket_error_text(error));
        keep_from_children(socket.native_handle());
        watch_for_dead_peer(socket.native_handle());
        socket.set_option(Tcp::no_delay(true), error);
        is_connected = true;
        write();
    }

    // A failure is left for the reads to find, after what the peer has sent.
    void write() {
        if (!is_connected || !writing.empty() || unsent.empty()) return;
        writing.swap(unsent);
        asio::async_write(socket, asio::buffer(writing), then([this](std::error_code /*error*/, std::size_t /*size*/) {
                              writing.clear();
                              write();
                          }));
    }

    void read() {
        if (!is_connected || std::exchange(is_reading, true)) return;
        piece.resize(piece_bytes);
        socket.async_read_some(asio::buffer(piece),
                               then([this](std::error_code error, std::size_t size) { finish_reading(error, size); }));
    }

    void finish_reading(std::error_code error, std::size_t size) {
        is_reading = false;
        if (error == asio::error::eof) throw ConnectionLost("the connection was closed");
        if (error) throw ConnectionLost("the connection broke: " + socket_error_text(error));
        unread.erase(unread.begin(), unread.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken, 0)));
        unread.insert(unread.end(), piece.begin(), piece.begin() + static_cast<std::ptrdiff_t>(size));
        received += size;
    }

    void drop() {
        is_dropped = true;
        std::error_code ignored;
        // Under Wine, closing alone leaves a stuck write waiting.
        socket.cancel(ignored);
        // A forked child's copy of the socket would keep it open.
        socket.shutdown(asio::socket_base::shutdown_both, ignored);
        socket.close(ignored);
    }

    Tcp::resolver resolver;
    Tcp::socket socket;
    bool is_connected = false;
    bool is_reading = false;
    bool is_dropped = false;
    Bytes piece;
    Bytes unread;
    std::size_t taken = 0;
    std::uint64_t received = 0;
    Bytes unsent;
    Bytes writing;
};

struct PolledSocket::State {
    Link& renew() {
        link->drop();
        link = std::make_shared<Link>(context);
        return *link;
    }

    asio::io_context context{1};
    asio::ip::tcp::acceptor acceptor{context};
    std::shared_ptr<Link> link = std::make_shared<Link>(context);
    bool is_woken = false;
};

PolledSocket::PolledSocket() : state_(std::make_unique<State>()) {}

PolledSocket::~PolledSocket() {
    if (state_->acceptor.is_open()) stop_accepting(state_->acceptor.native_handle());
    state_->link->drop();
}

std::uint16_t PolledSocket::listen(std::uint16_t port) {
    asio::ip::tcp::acceptor& acceptor = state_->acceptor;
    acceptor.open(asio::ip::tcp::v4());
    keep_from_children(acceptor.native_handle());
    allow_rebinding(acceptor.native_handle());
    acceptor.bind({asio::ip::address_v4::loopback(), port});
    acceptor.listen();
    return acceptor.local_endpoint().port();
}

void PolledSocket::accept() {
    Link& link = state_->renew();
    state_->acceptor.async_accept(link.socket, [next = link.then([&link](std::error_code error) { link.open(error); })](
                                                   std::error_code error) { next(error); });
}

void PolledSocket::connect(const Address& address) {
    state_->renew().connect(address);
}

bool PolledSocket::is_connected() const {
    return state_->link->is_connected;
}

bool PolledSocket::wait(Clock::time_point deadline) {
    State& state = *state_;
    if (std::exchange(state.is_woken, false)) return false;
    // It stops whenever it has nothing to wait for.
    state.context.restart();
    state.link->read();
    return state.context.poll_one() > 0 || state.context.run_one_until(deadline) > 0 || state.context.stopped();
}

ByteSpan PolledSocket::unread() const {
    return ByteSpan(state_->link->unread).subspan(state_->link->taken);
}

void PolledSocket::take(std::size_t count) {
    state_->link->taken += count;
}

std::uint64_t PolledSocket::received_bytes() const {
    return state_->link->received;
}

void PolledSocket::send(ByteSpan bytes) {
    Link& link = *state_->link;
    link.unsent.insert(link.unsent.end(), bytes.begin(), bytes.end());
    link.write();
}

std::size_t PolledSocket::unsent_bytes() const {
    return state_->link->unsent.size() + state_->link->writing.size();
}

void PolledSocket::post(std::function<void()> task) {
    asio::post(state_->context, std::move(task));
}

void PolledSocket::wake() {
    post([&state = *state_] { state.is_woken = true; });
}

}  // namespace visor

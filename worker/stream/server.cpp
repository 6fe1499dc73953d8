#include "worker/stream/server.hpp"

#include <future>
#include <list>
#include <set>
#include <thread>

#include <fmt/core.h>
#include <asio/post.hpp>

#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "worker/stream/discovery.hpp"
#include "worker/stream/sockets.hpp"
#include "worker/stream/viewer_link.hpp"
#include "worker/tracy/game/tracy_server.hpp"

namespace visor {
namespace {

using asio::ip::tcp;

// Connections that have yet to show their token. One more ends the oldest.
constexpr std::size_t max_strangers = 16;
// The most that viewers which are still reading can hold up the game's exit, and its crash.
constexpr std::chrono::milliseconds time_to_wind_up{2000};
constexpr std::chrono::milliseconds time_to_flush{500};
// Anyone who can reach the port could otherwise fill the game's log.
constexpr std::size_t max_complaints = 8;

// The game looks up no name, which could take seconds.
tcp::endpoint endpoint_for(const Address& address, const std::string& token) {
    std::error_code error;
    const auto host = asio::ip::make_address(address.host == "localhost" ? "127.0.0.1" : address.host, error);
    if (error) throw std::runtime_error("its host must be localhost or an IP address");
    if (!host.is_loopback() && token.empty()) throw std::runtime_error("any address but loopback needs VISOR_TOKEN");
    if (token.size() > protocol::max_token_bytes) {
        throw std::runtime_error(fmt::format("VISOR_TOKEN has over {} bytes", protocol::max_token_bytes));
    }
    return {host, address.port};
}

}  // namespace

class Server::Listener {
public:
    Listener(const Server& server, const tcp::endpoint& wanted)
        : announce_(server.announce_),
          host_{*server.history_, server.token_, server.controls_,
                [this](const std::string& text) { complain(text); }} {
        acceptor_.open(wanted.protocol());
        keep_from_children(acceptor_.native_handle());
        allow_rebinding(acceptor_.native_handle());
        acceptor_.bind(wanted);
        acceptor_.listen();
        endpoint_ = acceptor_.local_endpoint();
        list_game();
        accept();
        thread_ = std::thread([this] { run(); });
    }

    ~Listener() {
        listing_.reset();
        guarded([&] { wind_up(true); });
        context_.stop();
        thread_.join();
        stop_accepting(acceptor_.native_handle());
        for (const auto& link : links_) {
            guarded([&] { link->close(); });
        }
    }

    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    const tcp::endpoint& endpoint() const { return endpoint_; }

    Address local_address() const {
        const asio::ip::address host = endpoint_.address();
        return {!host.is_unspecified() ? host.to_string() : host.is_v4() ? "127.0.0.1" : "::1", endpoint_.port()};
    }

    void wind_up(bool ends) {
        const auto settled = std::make_shared<std::promise<void>>();
        const std::future<void> future = settled->get_future();
        asio::post(context_, [this, ends, settled] {
            for (const auto& link : links_) {
                link->wind_up(ends);
            }
            await_links(settled);
        });
        future.wait_for(ends ? time_to_wind_up : time_to_flush);
    }

private:
    void list_game() {
        const SnapshotPtr snapshot = host_.history.peek();
        try {
            listing_.emplace(ListeningGame{snapshot->info.program, snapshot->info.process_id, local_address().text(),
                                           !host_.token.empty()});
        } catch (const std::runtime_error& error) {
            announce_(fmt::format("viewers will need this game's address: {}", error.what()), true);
        }
    }

    void run() {
        become_own_thread("visor stream");
        try {
            context_.run();
        } catch (const std::exception& error) {
            announce_(fmt::format("the stream has failed: {}", error.what()), true);
        }
    }

    void accept() {
        acceptor_.async_accept([this](std::error_code error, tcp::socket socket) {
            if (!error) add_link(std::move(socket));
            // An error, such as a lack of descriptors, would come again at once.
            accept_timer_.expires_after(std::chrono::milliseconds(error ? 200 : 1));
            accept_timer_.async_wait([this](std::error_code /*error*/) { accept(); });
        });
    }

    void add_link(tcp::socket socket) {
        keep_from_children(socket.native_handle());
        watch_for_dead_peer(socket.native_handle());
        std::error_code ignored;
        socket.set_option(tcp::no_delay(true), ignored);
        links_.remove_if([](const auto& link) { return !link->is_open(); });
        if (links_.size() - host_.viewers >= max_strangers) {
            (*std::ranges::find(links_, false, &ViewerLink::is_viewer))->close();
        }
        links_.emplace_back(std::make_shared<ViewerLink>(std::move(socket), host_))->start();
    }

    void await_links(const std::shared_ptr<std::promise<void>>& settled) {
        if (std::ranges::all_of(links_, &ViewerLink::is_settled)) return settled->set_value();
        settle_timer_.expires_after(std::chrono::milliseconds(2));
        settle_timer_.async_wait([this, settled](std::error_code error) {
            if (!error) await_links(settled);
        });
    }

    void complain(const std::string& text) {
        if (complaints_.size() < max_complaints && complaints_.insert(text).second) announce_(text, true);
    }

    const Announce& announce_;
    ViewerLink::Host host_;
    std::set<std::string> complaints_;
    asio::io_context context_{1};
    tcp::acceptor acceptor_{context_};
    asio::steady_timer accept_timer_{context_};
    asio::steady_timer settle_timer_{context_};
    tcp::endpoint endpoint_;
    std::optional<GameListing> listing_;
    std::list<std::shared_ptr<ViewerLink>> links_;
    std::thread thread_;
};

Server::Server(std::shared_ptr<History> history, std::string token, GameControls controls, Announce announce)
    : history_(std::move(history)),
      token_(std::move(token)),
      controls_(std::move(controls)),
      announce_(std::move(announce)) {}

Server::~Server() = default;

Address Server::listen(const std::optional<Address>& address) {
    const std::lock_guard lock(mutex_);
    if (listener_ && !address) return listener_->local_address();
    const Address wanted = address.value_or(Address{"127.0.0.1"});
    try {
        const tcp::endpoint endpoint = endpoint_for(wanted, token_);
        if (listener_ && listener_->endpoint() == endpoint) return listener_->local_address();
        // Otherwise the earlier one stays if the new one fails.
        if (listener_ && listener_->endpoint().port() == endpoint.port()) listener_.reset();
        listener_ = std::make_unique<Listener>(*this, endpoint);
    } catch (const std::system_error& error) {
        throw std::runtime_error(
            fmt::format("cannot listen on {}: {}", wanted.text(), socket_error_text(error.code())));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("cannot listen on {}: {}", wanted.text(), error.what()));
    }
    const tcp::endpoint& endpoint = listener_->endpoint();
    announce_("listening on " + Address{endpoint.address().to_string(), endpoint.port()}.text(), false);
    return listener_->local_address();
}

std::uint16_t Server::listen_for_tracy(std::uint16_t port) {
    const std::lock_guard lock(mutex_);
    try {
        tracy_ = std::make_unique<tracy_wire::TracyServer>(port, *history_, controls_, announce_);
    } catch (const std::system_error& error) {
        throw std::runtime_error(
            fmt::format("cannot listen for Tracy on 127.0.0.1:{}: {}", port, socket_error_text(error.code())));
    }
    announce_(fmt::format("listening for Tracy on 127.0.0.1:{}", tracy_->port()), false);
    return tracy_->port();
}

void Server::close() {
    const std::lock_guard lock(mutex_);
    listener_.reset();
    tracy_.reset();
}

void Server::flush() {
    // The thread that crashed may hold it.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && listener_) listener_->wind_up(false);
    if (lock && tracy_) tracy_->flush();
}

}  // namespace visor

// The game's end of one viewer's connection. For the server's thread.
#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "worker/stream/feed.hpp"
#include "worker/stream/protocol.hpp"
#include "worker/stream/server.hpp"

namespace visor {

class ViewerLink : public std::enable_shared_from_this<ViewerLink> {
public:
    struct Host {
        History& history;
        const std::string& token;
        const GameControls& controls;
        std::function<void(const std::string&)> complain;
        std::size_t viewers = 0;
    };

    ViewerLink(asio::ip::tcp::socket socket, Host& host);

    void start();
    void close();
    bool is_open() const { return socket_.is_open(); }
    bool is_viewer() const { return feed_.has_value(); }

    // Sends the rest of what is published, then the end of the stream, or else an update that may be the last.
    void wind_up(bool ends);
    // After wind_up(): whether the viewer has taken all of that, or is not worth waiting for.
    bool is_settled() const;

private:
    using Clock = std::chrono::steady_clock;
    using Step = void (ViewerLink::*)();

    auto then(Step step);
    void wait(Clock::duration time, Step step);

    void read_greeting();
    void read_header();
    void read_payload();
    void take_message();
    void admit(const std::string& token);
    void obey(const Block& block);
    void refuse(protocol::Refusal refusal, const std::string& why);

    void pump();
    void fill();
    void write();
    void finish_writing();
    void linger();

    Host& host_;
    asio::ip::tcp::socket socket_;
    asio::steady_timer timer_;
    asio::steady_timer read_timer_;
    std::optional<Feed> feed_;

    protocol::Greeting greeting_{};
    std::size_t greeting_size_ = 0;
    Bytes in_;
    Bytes out_;
    bool is_writing_ = false;
    bool is_last_write_ = false;
    Clock::time_point stirred_at_ = Clock::now();  // when a write last began or ended

    Clock::time_point may_die_until_;
    std::uint64_t fed_publication_ = 0;
    std::optional<std::uint64_t> wants_update_after_;  // a publication
    enum class Ending : std::uint8_t { none, last_update, awaits_answer, end } ending_{};
};

}  // namespace visor

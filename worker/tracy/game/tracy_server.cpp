#include "worker/tracy/game/tracy_server.hpp"

#include <condition_variable>
#include <set>
#include <thread>

#include <fmt/core.h>

#include "client/instrumentation.hpp"
#include "worker/stream/polled_socket.hpp"
#include "worker/tracy/game/history_feed.hpp"

namespace visor::tracy_wire {
namespace {

using namespace std::chrono_literals;
using Steady = PolledSocket::Clock;

// The most that a viewer which is still reading can hold up the game's exit, and its crash.
constexpr auto time_to_finish = 10s;
constexpr auto time_after_crash = 1s;

class Session {
public:
    Session(PolledSocket& socket, History& history, const GameControls& controls, const std::atomic<bool>& must_end)
        : socket_(socket), history_(history), controls_(controls), must_end_(must_end) {}

    // Returns when the viewer has left, or is not worth waiting for. Throws std::runtime_error.
    void run() {
        if (!shake_hands()) return;
        while (take_queries()) {
            if (socket_.unsent_bytes() < HistoryFeed::batch_bytes) write();
            const std::size_t unsent = socket_.unsent_bytes();
            const bool has_more = !is_caught_up_ && unsent < HistoryFeed::batch_bytes;
            socket_.wait(Steady::now() + (has_more ? 0ms : poll_interval));
            if (socket_.unsent_bytes() < unsent && !has_ended_) stirred_at_ = Steady::now();
            if (!must_end_ && !has_ended_) continue;
            if (!ending_since_) stirred_at_ = *(ending_since_ = Steady::now());
            // A viewer never leaves while a zone is open.
            if (Steady::now() - stirred_at_ > quiet_limit || Steady::now() - *ending_since_ > time_to_finish) return;
        }
    }

private:
    static constexpr auto handshake_limit = 2s;
    static constexpr auto poll_interval = 50ms;
    static constexpr auto keep_alive_interval = 100ms;
    static constexpr auto quiet_limit = 1s;
    static constexpr std::size_t max_unsent_bytes = std::size_t{256} << 20;

    bool shake_hands() {
        struct Hello {
            std::array<char, magic.size()> word;
            std::uint32_t version;
        };
        const auto deadline = Steady::now() + handshake_limit;
        while (socket_.unread().size() < sizeof(Hello)) {
            if (!socket_.wait(deadline)) return false;
        }
        const Hello hello = socket_.take<Hello>().value_or(Hello());
        if (!std::ranges::equal(hello.word, magic)) throw FormatError("it is not a Tracy viewer");
        const auto protocol = std::ranges::find(protocols(), hello.version, &Protocol::number);
        socket_.send(bytes_of(protocol != protocols().end() ? Answer::accepted : Answer::other_version));
        if (protocol == protocols().end()) {
            while (socket_.unsent_bytes() > 0 && socket_.wait(deadline)) {
            }
            throw FormatError(fmt::format("it speaks protocol {}, and Visor {}", hello.version, protocols_text()));
        }
        const SnapshotPtr snapshot = history_.peek();
        feed_ = std::make_unique<HistoryFeed>(*protocol, *snapshot);
        socket_.send(feed_->greeting(*snapshot));
        return true;
    }

    // Returns false if the viewer has said goodbye.
    bool take_queries() {
        if (socket_.unread().empty()) return true;
        const SnapshotPtr snapshot = history_.peek();
        while (const std::optional<Query> query = socket_.take<Query>()) {
            if (query->type == Query::Type::terminate) return false;
            if (query->type == Query::Type::disconnect) is_asked_to_end_ = true;
            if (query->type == Query::Type::parameter)
                controls_.set_parameter(feed_->parameter_name(query->key >> 32), static_cast<std::int32_t>(query->key));
            feed_->answer(*snapshot, *query);
            stirred_at_ = Steady::now();
        }
        send();
        if (socket_.unsent_bytes() > max_unsent_bytes) throw FormatError("it asks without reading the answers");
        return true;
    }

    void write() {
        // Before the snapshot, which then has all.
        const bool is_last = must_end_;
        const SnapshotPtr snapshot = history_.peek();
        if (!has_ended_) {
            const bool is_over = is_asked_to_end_ || feed_->is_too_long(*snapshot);
            is_caught_up_ = is_over || feed_->write_sealed(*snapshot);
            has_ended_ = is_over || (is_last && is_caught_up_);
            if (has_ended_) feed_->write_end(*snapshot);
            if (feed_->writer().size() > 0) stirred_at_ = Steady::now();
        }
        // The viewer sends the queries that it has queued only after a block.
        if (Steady::now() - sent_at_ >= keep_alive_interval) feed_->writer().put({.kind = Kind::keep_alive});
        send();
    }

    void send() {
        if (feed_->writer().size() == 0) return;
        socket_.send(feed_->writer().take());
        sent_at_ = Steady::now();
    }

    PolledSocket& socket_;
    History& history_;
    const GameControls& controls_;
    const std::atomic<bool>& must_end_;
    std::unique_ptr<HistoryFeed> feed_;
    bool is_caught_up_ = false;
    bool is_asked_to_end_ = false;
    bool has_ended_ = false;
    Steady::time_point sent_at_;
    Steady::time_point stirred_at_;  // when the viewer last took or asked for something
    std::optional<Steady::time_point> ending_since_;
};

}  // namespace

struct TracyServer::State {
    State(std::uint16_t wanted, History& served, const GameControls& game, const Announce& announcer)
        : history(served), controls(game), announce(announcer), port(socket.listen(wanted)) {}

    void run() {
        become_own_thread("visor tracy");
        while (!is_closing) {
            try {
                socket.accept();
                while (!socket.is_connected() && !is_closing) {
                    socket.wait(Steady::now() + 1h);
                }
                set_serving(true);
                if (socket.is_connected()) Session(socket, history, controls, must_end).run();
            } catch (const ConnectionLost&) {
                // That is how a viewer may leave.
            } catch (const std::exception& error) {
                complain(error.what());
                // An error such as a lack of descriptors would come again at once.
                std::this_thread::sleep_for(50ms);
            }
            set_serving(false);
        }
    }

    void set_serving(bool serving) {
        const std::lock_guard lock(mutex);
        is_serving = serving;
        must_end = is_closing.load();
        changed.notify_all();
    }

    void complain(const std::string& why) {
        if (complaints.size() < 8 && complaints.insert(why).second)
            announce("a Tracy viewer was disconnected: " + why, true);
    }

    History& history;
    const GameControls& controls;
    const Announce& announce;
    PolledSocket socket;
    const std::uint16_t port;
    std::set<std::string> complaints;

    std::mutex mutex;
    std::condition_variable changed;
    bool is_serving = false;
    std::atomic<bool> must_end{false};
    std::atomic<bool> is_closing{false};

    std::thread thread{[this] { run(); }};
};

TracyServer::TracyServer(std::uint16_t port, History& history, const GameControls& controls, const Announce& announce)
    : state_(std::make_unique<State>(port, history, controls, announce)) {}

TracyServer::~TracyServer() {
    {
        const std::lock_guard lock(state_->mutex);
        state_->is_closing = state_->must_end = true;
    }
    state_->socket.wake();
    state_->thread.join();
}

std::uint16_t TracyServer::port() const {
    return state_->port;
}

void TracyServer::flush() {
    std::unique_lock lock(state_->mutex);
    state_->must_end = true;
    state_->changed.wait_for(lock, time_after_crash, [this] { return !state_->is_serving; });
}

}  // namespace visor::tracy_wire

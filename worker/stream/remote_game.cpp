#include "worker/stream/remote_game.hpp"

#include <thread>

#include "client/clock.hpp"
#include "worker/stream/connection.hpp"

namespace visor {

struct RemoteGame::State {
    using Phase = RemoteStatus::Phase;

    // How often a snapshot is made while the history is arriving, or while nobody is looking.
    static constexpr Time slow_interval = 250 * millisecond;

    State(const Address& address, Options given)
        : options(std::move(given)),
          history(options.history_bytes),
          connection(Connection::open(address, options.token, history)) {}

    void run(const std::stop_token& stop) {
        try {
            follow(stop);
        } catch (const TokenRefused& error) {
            publish(Phase::wrong_token, nullptr, error.what());
        } catch (const std::exception& error) {
            lose(error.what());
        }
    }

    void follow(const std::stop_token& stop) {
        Phase phase = Phase::catching_up;
        Time published_at = 0;
        Time updated_at = 0;
        for (bool has_asked = false; !stop.stop_requested();) {
            const Time now = raw(read_os_time());
            if (!has_asked &&
                (is_wanted.exchange(false) || connection->is_last_update() || now - updated_at >= slow_interval)) {
                connection->want_update();
                has_asked = true;
            }
            const Connection::Event event = connection->next(slow_interval);
            if (event == Connection::Event::none) continue;
            if (event == Connection::Event::end) return publish(Phase::ended, make_snapshot());
            if (event == Connection::Event::update) {
                phase = Phase::live;
                has_asked = false;
                updated_at = raw(read_os_time());
            } else if (now - published_at < (phase == Phase::live ? 4 : 1) * slow_interval) {
                continue;
            }
            publish(phase, make_snapshot());
            published_at = raw(read_os_time());
        }
    }

    SnapshotPtr make_snapshot() {
        SnapshotPtr made = history.publish(connection->tails(), connection->updated_to(), {});
        // Eviction bounds all else.
        if (made->overhead.history_bytes > 2 * history.budget_bytes()) {
            throw std::runtime_error("the game's tables take more than twice the history's budget");
        }
        return made;
    }

    void lose(const std::string& problem) {
        if (!connection->is_welcomed()) return publish(Phase::failed, nullptr, problem);
        SnapshotPtr whole;
        try {
            whole = make_snapshot();
        } catch (const std::exception&) {
            whole = history.peek();
        }
        if (connection->is_last_update()) return publish(Phase::lost, whole, "the game crashed");
        const auto cut = std::make_shared<Snapshot>(*whole);
        cut->truncated = true;
        publish(Phase::lost, cut, problem);
    }

    void publish(Phase phase, SnapshotPtr next, const std::string& problem = {}) {
        {
            const std::lock_guard lock(mutex);
            status = {phase, problem, connection->received_bytes(), connection->history_bytes(),
                      connection->missed_events()};
            if (next) snapshot.swap(next);
        }
        if (options.on_change) options.on_change();
    }

    bool is_connected() {
        const std::lock_guard lock(mutex);
        return status.phase <= Phase::live;
    }

    const Options options;
    History history;
    const std::unique_ptr<Connection> connection;
    std::atomic<bool> is_wanted{true};

    std::mutex mutex;
    RemoteStatus status;
    SnapshotPtr snapshot = std::make_shared<const Snapshot>();

    std::jthread thread{[this](const std::stop_token& stop) { run(stop); }};
};

RemoteGame::RemoteGame(const Address& address, Options options)
    : state_(std::make_unique<State>(address, std::move(options))) {}

// Not by a std::stop_callback, whose destructor can miss its wake-up in GCC 12's library.
RemoteGame::~RemoteGame() {
    state_->thread.request_stop();
    state_->connection->wake();
}

RemoteStatus RemoteGame::status() const {
    const std::lock_guard lock(state_->mutex);
    return state_->status;
}

SnapshotPtr RemoteGame::latest() {
    if (!state_->is_wanted.exchange(true)) state_->connection->wake();
    const std::lock_guard lock(state_->mutex);
    return state_->snapshot;
}

std::size_t RemoteGame::cache_bytes() const {
    return state_->history.cache_bytes();
}

void RemoteGame::set_parameter(const std::string& name, std::int32_t value) {
    if (state_->is_connected()) state_->connection->set_parameter(name, value);
}

void RemoteGame::set_paused(bool paused) {
    if (state_->is_connected()) state_->connection->set_paused(paused);
}

void RemoteGame::set_sampling(std::uint32_t hz) {
    if (state_->is_connected()) state_->connection->set_sampling(hz);
}

}  // namespace visor

// Runs `zone_load game 4000` with a viewer that follows it at 60 Hz, with one that never reads, and with none.
// Prints how far the first is behind, and what the game takes in each case.

#include <thread>

#include <fmt/core.h>

#include "tests/support/process.hpp"
#include "tests/support/wire.hpp"
#include "worker/queries/frames.hpp"
#include "worker/stream/protocol.hpp"
#include "worker/stream/remote_game.hpp"

namespace visor {
namespace {

void with_game(const char* name, const std::function<void(const Process&, const Address&)>& watch) {
    const ScratchFolder data;
    Process game({ZONE_LOAD, "game", "4000"}, {"VISOR_LISTEN=0", "VISOR_HISTORY_MB=16", "XDG_DATA_HOME=" + data / ""});
    if (!wait_until([&] { return game.err().ends_with('\n'); })) throw std::runtime_error("the game does not listen");
    const std::string line = game.err();
    watch(game, {"127.0.0.1", static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)))});
    const Outcome outcome = game.wait();
    fmt::print("{0}_cpu_ns {1}\n{0}_peak_bytes {2}\n", name, outcome.cpu_ns, outcome.peak_kib * 1024);
}

void await_end(const Process& game) {
    wait_until([&] { return !game.running(); });
}

void follow(const Process& game, const Address& address) {
    RemoteGame viewer(address, {});
    std::vector<Time> lags;
    // Its last line comes before its exit, during which no frame ends.
    for (; game.out().empty() && game.running(); std::this_thread::sleep_for(std::chrono::microseconds(16'667))) {
        const SnapshotPtr seen = viewer.latest();
        const std::vector<Frame> newest = latest_frames(*seen, main_frames, 1);
        if (viewer.status().phase != RemoteStatus::Phase::live || newest.empty()) continue;
        const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
        lags.push_back(now.count() - (seen->info.started_unix_ns + newest[0].end));
    }
    await_end(game);
    if (lags.empty() || viewer.status().missed_events > 0) throw std::runtime_error("the viewer did not keep up");
    std::ranges::sort(lags);
    fmt::print("median_lag_ns {}\np99_lag_ns {}\n", lags[lags.size() / 2], lags[lags.size() * 99 / 100]);
}

void never_read(const Process& game, const Address& address) {
    const protocol::Greeting greeting = protocol::greeting();
    Bytes bytes(greeting.begin(), greeting.end());
    protocol::append(bytes, protocol::encode(protocol::Message::hello, 0));
    const Wire wire = Wire::to_port(address.port);
    wire.send(std::string(bytes.begin(), bytes.end()));
    await_end(game);
}

}  // namespace
}  // namespace visor

int main() {
    try {
        visor::with_game("alone", [](const visor::Process& /*game*/, const visor::Address& /*address*/) {});
        visor::with_game("stuck", visor::never_read);
        visor::with_game("followed", visor::follow);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

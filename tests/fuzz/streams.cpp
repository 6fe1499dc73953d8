// The targets that read from a socket. The input is all that the peer sends, over loopback.

#include <lz4.h>

#include <cstring>
#include <thread>

#include "tests/fuzz/targets.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/wire.hpp"
#include "worker/stream/connection.hpp"
#include "worker/stream/protocol.hpp"
#include "worker/stream/server.hpp"
#include "worker/tracy/event_reader.hpp"

namespace visor::fuzz {
namespace {

using tracy_wire::bytes_of;

// In an input, it parts a Tracy client's welcome and its blocks, which are not compressed there.
constexpr std::string_view block_mark = "|BLOCK|";

std::string text_in(ByteSpan bytes) {
    return {bytes.begin(), bytes.end()};
}

void view_game(const std::string& sent, bool is_tracy) {
    static const Port port;
    History history(std::size_t{16} << 20);
    std::jthread game([&] {
        const Wire wire = port.accept();
        wire.send(sent);
        wire.finish_sending();
        wire.receive();
    });
    const std::unique_ptr<Connection> connection =
        Connection::open({"127.0.0.1", port.number(), is_tracy}, "", history);
    SnapshotPtr snapshot;
    try {
        while (connection->next(one_second) != Connection::Event::end) {
        }
    } catch (const std::runtime_error&) {
        // What came before is still shown.
    }
    try {
        snapshot = history.publish(connection->tails(), connection->updated_to(), {});
    } catch (const FormatError&) {
        return;
    }
    ask_everything(snapshot);
}

// Serves the history of a small capture.
struct FuzzedGame {
    FuzzedGame() {
        set_variable("XDG_DATA_HOME", data.path().string());
        const std::string file = read_file(TESTS "/worker/file/version-1-code.visor");
        for (ByteSpan rest = bytes_in(file).subspan(12); !rest.empty();) {
            const std::size_t size = BlockHeader::size + BlockHeader::parse(rest).payload_size;
            if (size < rest.size()) history->add(std::make_shared<const Block>(Bytes(rest.data(), rest.data() + size)));
            rest = rest.subspan(size);
        }
        history->publish({}, 0, {});
    }

    ScratchFolder data;
    std::shared_ptr<History> history = std::make_shared<History>(std::size_t{16} << 20);
    Server server{history,
                  "secret",
                  {[](std::string_view, std::int32_t) {}, [](bool) {}, [](std::uint32_t) {}},
                  [](const std::string&, bool) {}};
};

void visit_game(std::uint16_t port, const std::string& sent) {
    const Wire wire = Wire::to_port(port);
    wire.send(sent);
    wire.finish_sending();
    wire.receive();
}

}  // namespace

void stream_from_game(std::string_view input) {
    view_game(with_mended_blocks(input, sizeof(protocol::Greeting)), false);
}

void stream_from_viewer(std::string_view input) {
    static FuzzedGame game;
    visit_game(game.server.listen(std::nullopt).port, with_mended_blocks(input, sizeof(protocol::Greeting)));
}

void tracy_from_game(std::string_view input) {
    std::string sent = text_in(bytes_of(tracy_wire::Answer::accepted));
    for (bool is_welcome = true; !input.empty(); is_welcome = false) {
        const std::string_view part = input.substr(0, input.find(block_mark));
        input.remove_prefix(std::min(input.size(), part.size() + block_mark.size()));
        std::string packed(LZ4_compressBound(static_cast<int>(part.size())), 0);
        packed.resize(LZ4_compress_default(part.data(), packed.data(), static_cast<int>(part.size()),
                                           static_cast<int>(packed.size())));
        sent += is_welcome ? std::string(part) : text_in(bytes_of(static_cast<std::uint32_t>(packed.size()))) + packed;
    }
    view_game(sent, true);
}

void tracy_from_viewer(std::string_view input) {
    static FuzzedGame game;
    static const std::uint16_t port = game.server.listen_for_tracy(0);
    visit_game(port, std::string(input));
}

std::vector<std::string> seeds_of_tracy_game() {
    std::vector<std::string> seeds;
    for (const tracy_wire::Protocol& protocol : tracy_wire::protocols()) {
        const std::string recorded =
            read_file(TESTS "/worker/tracy/recordings/basic-" + std::to_string(protocol.number) + ".client.bin");
        std::string& seed = seeds.emplace_back(recorded.substr(1, sizeof(tracy_wire::Welcome)));
        tracy_wire::Unpacker unpacker;
        std::uint32_t size = 0;
        for (ByteSpan rest = bytes_in(recorded).subspan(1 + seed.size()); !rest.empty();
             rest = rest.subspan(sizeof size + size)) {
            std::memcpy(&size, rest.data(), sizeof size);
            (seed += block_mark) += text_in(unpacker.unpack(rest.subspan(sizeof size, size)));
        }
    }
    return seeds;
}

std::vector<std::string> seeds_of_tracy_viewer() {
    using tracy_wire::Query;
    std::vector<std::string> seeds;
    for (const tracy_wire::Protocol& protocol : tracy_wire::protocols()) {
        std::string& seed = seeds.emplace_back(std::string(tracy_wire::magic) + text_in(bytes_of(protocol.number)));
        for (auto type = raw(Query::Type::string); type <= raw(Query::Type::upload_part); ++type) {
            seed += text_in(bytes_of(Query{Query::Type{type}, 3, 16}));
        }
    }
    return seeds;
}

}  // namespace visor::fuzz

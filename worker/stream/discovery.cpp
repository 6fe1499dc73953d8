#include "worker/stream/discovery.hpp"

#include <array>
#include <cstdio>

#include <fmt/core.h>

#include "worker/blocks/bytes.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/stream/sockets.hpp"

namespace visor {
namespace {

std::filesystem::path listing_folder() {
    const std::filesystem::path data = user_data_folder();
    return data.empty() ? data : data / "visor" / "games";
}

// Those of games that died are removed on the way.
std::vector<std::filesystem::path> live_listings() {
    std::vector<std::filesystem::path> paths;
    std::error_code error;
    for (std::filesystem::directory_iterator at(listing_folder(), error), end; at != end; at.increment(error)) {
        if (at->path().extension() != ".game") continue;
        if (is_claimed(at->path())) {
            paths.push_back(at->path());
        } else {
            std::filesystem::remove(at->path(), error);
        }
    }
    return paths;
}

// Throws FormatError.
ListeningGame read_listing(const std::filesystem::path& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::array<std::uint8_t, 4096> bytes{};
    ByteReader in({bytes.data(), file ? std::fread(bytes.data(), 1, bytes.size(), file.get()) : 0});
    return {in.text(), in.number(), in.text(), in.number() != 0};
}

}  // namespace

GameListing::GameListing(const ListeningGame& game) {
    const std::filesystem::path folder = listing_folder();
    if (folder.empty()) throw std::runtime_error("the user has no data folder");
    std::filesystem::create_directories(folder);
    live_listings();
    ByteWriter out;
    out.text(game.program);
    out.number(game.process_id);
    out.text(game.address);
    out.number(game.needs_token ? 1 : 0);
    // Games in different containers can have one process id.
    path_ = folder / fmt::format("{}-{}.game", game.process_id, game.address.substr(game.address.rfind(':') + 1));
    // It gets its name only once it is locked and written.
    if (!file_.open(std::filesystem::path(path_).concat(".part"), OutputFile::Mode::claim)) {
        throw std::runtime_error("another game writes " + path_.string());
    }
    file_.write(out.bytes());
    std::filesystem::rename(file_.path(), path_);
}

GameListing::~GameListing() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

std::vector<ListeningGame> listening_games() {
    std::vector<ListeningGame> games;
    for (const std::filesystem::path& path : live_listings()) {
        try {
            games.push_back(read_listing(path));
        } catch (const FormatError&) {
            continue;  // the game has just left
        }
    }
    std::ranges::sort(games, {}, &ListeningGame::process_id);
    return games;
}

}  // namespace visor

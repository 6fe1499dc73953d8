#include "worker/stream/discovery.hpp"

#include <fmt/core.h>

#include "client/path.hpp"
#include "worker/blocks/bytes.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/host/regular_file.hpp"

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
    const std::string bytes = read_regular_file(path, 4096).bytes;
    ByteReader in({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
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
        throw std::runtime_error("another game writes " + utf8_of(path_));
    }
    file_.write(out.bytes());
    move_over(file_.path(), path_);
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

// How a viewer finds the user's listening games on this machine: each holds a lock on a small file.
#pragma once

#include <filesystem>

#include "worker/file/output_file.hpp"

namespace visor {

struct ListeningGame {
    std::string program;
    std::uint64_t process_id = 0;
    std::string address;  // HOST:PORT
    bool needs_token = false;

    bool operator==(const ListeningGame&) const = default;
};

// Lists a game while it lives. Throws std::runtime_error.
class GameListing {
public:
    explicit GameListing(const ListeningGame& game);
    ~GameListing();
    GameListing(const GameListing&) = delete;
    GameListing& operator=(const GameListing&) = delete;

private:
    OutputFile file_;
    std::filesystem::path path_;
};

// In order of process id. It reads one small folder and opens no socket, so it can be called every second.
std::vector<ListeningGame> listening_games();

}  // namespace visor

// The part of process.hpp that is the same on every system.
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "tests/support/process.hpp"

namespace visor {

ScratchFolder::ScratchFolder() {
    do {
        path_ = std::filesystem::temp_directory_path() / ("visor-test-" + std::to_string(std::random_device()()));
    } while (!create_directory(path_));
    permissions(path_, std::filesystem::perms::owner_all);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
    std::ofstream(path, std::ios::binary) << contents;
}

bool wait_until(const std::function<bool()>& condition, std::chrono::seconds limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

Outcome run(const std::vector<std::string>& command, const std::vector<std::string>& variables) {
    return Process(command, variables).wait();
}

}  // namespace visor

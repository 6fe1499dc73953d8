// One libFuzzer program for all targets: FUZZ_TARGET=NAME fuzz CORPUS [FLAG...]. It first puts its seeds into CORPUS.

#include <csignal>

#include <fmt/core.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/process.hpp"

namespace visor::fuzz {
namespace {

using Seeds = std::vector<std::string>;

struct Target {
    std::string_view name;
    void (*run)(std::string_view);
    Seeds (*seeds)();
};

Seeds files_in(const char* folder, std::string_view ending) {
    Seeds seeds;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(TESTS) / folder)) {
        if (entry.path().extension() == ending) seeds.push_back(read_file(entry.path()));
    }
    return seeds;
}

const std::array targets{
    Target{"capture_file", capture_file, [] { return files_in("worker/file", ".visor"); }},
    Target{"stream_from_game", stream_from_game,
           [] { return Seeds{read_file(TESTS "/worker/stream/version-1-game.bin")}; }},
    Target{"stream_from_viewer", stream_from_viewer,
           [] { return Seeds{read_file(TESTS "/worker/stream/version-1-viewer.bin")}; }},
    Target{"tracy_from_game", tracy_from_game, seeds_of_tracy_game},
    Target{"tracy_from_viewer", tracy_from_viewer, seeds_of_tracy_viewer},
    Target{"chrome_trace", chrome_trace, [] { return files_in("fuzz", ".json"); }},
    Target{"fuchsia_trace", fuchsia_trace, [] { return Seeds{seed_of_fuchsia_trace()}; }},
};
const Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    const char* const name = std::getenv("FUZZ_TARGET");
    chosen = std::ranges::find(targets, name != nullptr ? name : "", &Target::name);
    if (chosen == targets.end()) {
        for (const Target& target : targets) {
            fmt::print("{}\n", target.name);
        }
        std::exit(name != nullptr ? 2 : 0);
    }
    if (*count > 1 && std::filesystem::is_directory((*arguments)[1])) {
        int number = 0;
        for (const std::string& seed : chosen->seeds()) {
            write_file(fmt::format("{}/seed-{}", (*arguments)[1], ++number), seed);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // libFuzzer's alarm must not fail the calls with which a target plays the other end of a socket.
    struct sigaction alarm {};
    sigaction(SIGALRM, nullptr, &alarm);
    alarm.sa_flags |= SA_RESTART;
    sigaction(SIGALRM, &alarm, nullptr);

    chosen->run({reinterpret_cast<const char*>(data), size});
    return 0;
}

}  // namespace visor::fuzz

// A program with no markup, which spends its time as its functions' names say.
//
//   hot_loops SECONDS [shares | switch | hitch | crash | modules LIBRARY...]

#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <thread>

#include <visor/visor.h>

namespace {

using Clock = std::chrono::steady_clock;

[[gnu::always_inline]] inline std::uint64_t scramble(std::uint64_t state, int rounds) {
    // clang-format off
    for (int round = 0; round < rounds; ++round) { state = state * 6364136223846793005 + (state >> 29); } // the hot loop
    // clang-format on
    return state;
}

std::atomic<std::uint64_t> result{1};
volatile int unit = 100'000;

}  // namespace

// They differ, so that the linker does not make them one.
[[gnu::noinline]] void three_parts() {
    result = scramble(result, 3 * unit);
}

[[gnu::noinline]] void one_part() {
    result = scramble(result + 1, unit);
}

[[gnu::noinline]] void share_time(Clock::time_point end) {
    while (Clock::now() < end) {
        three_parts();
        one_part();
    }
}

[[gnu::noinline]] void descend(int depth, Clock::time_point end) {
    volatile char frame[100] = {};
    depth > 0 ? descend(depth - 1, end) : share_time(end);
    frame[0] = frame[1];
}

[[gnu::noinline]] void fall_over() {
    *reinterpret_cast<volatile int*>(static_cast<std::uintptr_t>(unit) / 1000) = 0;
    ++result;
}

namespace {

void play_with_a_hitch() {
    for (int frame = 0; frame < 120; ++frame) {
        const Clock::time_point end = Clock::now() + std::chrono::milliseconds(frame == 90 ? 400 : 4);
        while (Clock::now() < end) {
            frame == 90 ? three_parts() : one_part();
        }
        VISOR_FRAME();
    }
}

int use_modules(char** paths, std::chrono::milliseconds length) {
    for (; *paths != nullptr; ++paths) {
        void* const module = dlopen(*paths, RTLD_NOW);
        if (module == nullptr) return 1;
        const auto work = reinterpret_cast<void (*)()>(dlsym(module, "work"));
        for (const Clock::time_point end = Clock::now() + length; Clock::now() < end;) {
            work();
        }
        dlclose(module);
    }
    return 0;
}

}  // namespace

int main(int /*argc*/, char** argv) {
    if (!visor_is_recording()) return 1;
    const std::chrono::milliseconds length(static_cast<int>(1000 * std::atof(argv[1])));
    const std::string_view mode = argv[2];
    if (mode == "modules") return use_modules(argv + 3, length);
    if (mode == "hitch") play_with_a_hitch();
    if (mode == "crash") fall_over();
    if (mode == "switch") {
        VISOR_SAMPLE(500);
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    const Clock::time_point end = Clock::now() + length;
    std::thread sleeper([&] {
        pthread_setname_np(pthread_self(), "sleeper");
        std::this_thread::sleep_until(end);
    });
    std::thread worker([&] {
        pthread_setname_np(pthread_self(), "worker");
        descend(20, end);
    });
    worker.join();
    sleeper.join();
}

// The cost of a pair of calls on the calling thread. It measures as `zone_load empty` does.
//
//   call_costs names | allocations | locks | stacks | interruptions

#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <visor/visor.hpp>

namespace {

constexpr int batch = 20'000;
constexpr int batches = 150;

double thread_ns() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <typename Step>
double ns_per_step(Step step) {
    const double start = thread_ns();
    for (int index = 0; index < batch; ++index) {
        step(index);
    }
    return (thread_ns() - start) / batch;
}

double median(std::vector<double>& values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

template <typename Step>
void measure(Step step, int pause_ms = 6) {
    std::vector<double> floor_ns;
    std::vector<double> step_ns;
    for (int done = 0; done < batches; ++done) {
        floor_ns.push_back(ns_per_step([](int) {
            __rdtsc();
            __rdtsc();
        }));
        step_ns.push_back(ns_per_step(step));
        std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
    }
    std::printf("floor_ns %.2f\nstep_ns %.2f\nsteps %d\nthread_ns %.0f\n", median(floor_ns), median(step_ns),
                batch * batches, thread_ns());
}

void measure_names() {
    // 13 + 6 + 14 = 33 bytes.
    const std::array<std::string, 4> names{"script: think", "script: steer", "script: shoot", "script: sleep"};
    const std::string function = "update";
    const std::string file = "scripts/ai.lua";
    const auto step = [&](int index) {
        const std::string& name = names[index % names.size()];
        VISOR_ZONE_END(visor_zone_begin_dynamic(name.data(), name.size(), function.data(), function.size(), file.data(),
                                                file.size(), 10));
    };
    measure(step);
}

void measure_allocations() {
    const auto step = [](int index) {
        VISOR_ALLOC(4096 + 64 * (index % 1000), 48 + index % 16);
        VISOR_FREE(4096 + 64 * (index % 1000));
    };
    measure(step);
}

void measure_locks() {
    VISOR_LOCKABLE(std::mutex, marked, "marked");
    measure([&](int) { const std::lock_guard lock(marked); });
}

// So many frames deep, of different functions.
template <int Depth>
[[gnu::noinline]] void nested(void (*innermost)()) {
    if constexpr (Depth == 0) {
        innermost();
    } else {
        nested<Depth - 1>(innermost);
    }
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

void measure_stacks() {
    nested<16>([] {
        measure(
            [](int) {
                VISOR_STACK(16);
                VISOR_ZONE("with a stack");
            },
            12);
    });
}

// How much of two seconds a busy thread is kept from its work. Other programs' long turns do not count.
void measure_interruptions() {
    VISOR_FRAME();
    nested<16>([] {
        using Clock = std::chrono::steady_clock;
        using namespace std::chrono_literals;
        Clock::duration worked{};
        Clock::duration lost{};
        for (Clock::time_point last = Clock::now(); worked < 2s;) {
            const Clock::time_point now = Clock::now();
            const Clock::duration step = now - std::exchange(last, now);
            if (step < 1ms) (step < 500ns ? worked : lost) += step;
        }
        std::printf("lost_percent %.3f\nthread_ns %.0f\n", 100 * std::chrono::duration<double>(lost) / worked,
                    thread_ns());
    });
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string_view, void (*)()> modes{{"names", measure_names},
                                                       {"allocations", measure_allocations},
                                                       {"locks", measure_locks},
                                                       {"stacks", measure_stacks},
                                                       {"interruptions", measure_interruptions}};
    if (argc != 2 || !modes.contains(argv[1])) {
        std::fputs("usage: call_costs names | allocations | locks | stacks | interruptions\n", stderr);
        return 2;
    }
    modes.at(argv[1])();
}

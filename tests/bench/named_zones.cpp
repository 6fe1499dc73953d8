// The cost, on the calling thread, of a zone whose name and location are given at run time.
// It measures as `zone_load empty` does, and prints the same two lines.

#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

#include <visor/visor.h>

namespace {

constexpr int batch = 20'000;
constexpr int batches = 150;

template <typename Step>
double ns_per_step(Step step) {
    timespec start{};
    timespec end{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    for (int index = 0; index < batch; ++index) {
        step(index);
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return static_cast<double>((end.tv_sec - start.tv_sec) * 1'000'000'000 + end.tv_nsec - start.tv_nsec) / batch;
}

double median(std::vector<double>& values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

}  // namespace

int main() {
    // 13 + 6 + 14 = 33 bytes.
    const std::array<std::string, 4> names{"script: think", "script: steer", "script: shoot", "script: sleep"};
    const std::string function = "update";
    const std::string file = "scripts/ai.lua";
    std::vector<double> floor_ns;
    std::vector<double> zone_ns;
    for (int done = 0; done < batches; ++done) {
        floor_ns.push_back(ns_per_step([](int) {
            __rdtsc();
            __rdtsc();
        }));
        zone_ns.push_back(ns_per_step([&](int index) {
            const std::string& name = names[index % names.size()];
            VISOR_ZONE_END(visor_zone_begin_dynamic(name.data(), name.size(), function.data(), function.size(),
                                                    file.data(), file.size(), 10));
        }));
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
    std::printf("floor_ns %.2f\nzone_ns %.2f\n", median(floor_ns), median(zone_ns));
}

// The cost of an empty zone against two timer reads, from an executable and from a DLL. scripts/bench d3d12 runs it.
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include <visor/visor.hpp>

namespace {

constexpr int calls = 100'000;

void read_timer(int count) {
    for (volatile std::uint64_t sink = 0; count > 0; --count) {
        sink = VISOR_DETAIL_TICKS();
        sink = VISOR_DETAIL_TICKS();
        static_cast<void>(sink);
    }
}

void mark_zones(int count) {
    for (; count > 0; --count) {
        VISOR_ZONE("empty");
    }
}

double ticks_of(void (*load)(int)) {
    Sleep(10);  // for the collector to catch up
    const std::uint64_t start = VISOR_DETAIL_TICKS();
    load(calls);
    return static_cast<double>(VISOR_DETAIL_TICKS() - start);
}

// Returns whether it meets the target.
bool report(const char* place, void (*load)(int)) {
    std::array<double, 51> ratios{};
    std::generate(ratios.begin(), ratios.end(), [&] { return ticks_of(load) / ticks_of(read_timer); });
    std::sort(ratios.begin(), ratios.end());
    std::printf("Empty zone in %s: %.2f F (quartiles %.2f to %.2f), target 1.15 F\n", place, ratios[25], ratios[12],
                ratios[38]);
    return ratios[25] <= 1.15;
}

}  // namespace

int main() {
    const bool is_met = report("the executable", mark_zones);
    const auto play = reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(L"engine.dll"), "play"));
    return report("a DLL", reinterpret_cast<void (*)(int)>(play)) && is_met ? 0 : 3;
}

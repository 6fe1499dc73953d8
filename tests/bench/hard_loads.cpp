// Loads that are unkind to the collector, each at a size and at ten times that.
//
//   hard_loads threads | sites | texts | sparse | allocations  SCALE
//
// It prints how many zones or allocations it made, and the CPU time of its own threads.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include <visor/visor.hpp>

namespace {

using Clock = std::chrono::steady_clock;

std::atomic<long> own_ns;

void count_own_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    own_ns += now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Each thread does `work` once in each frame. Returns how often that was in all.
long play(long threads, long frames, long frame_us, const std::function<void(long)>& work) {
    const Clock::time_point start = Clock::now();
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (long thread = 0; thread < threads; ++thread) {
        running.emplace_back([=, &work] {
            for (long frame = 0; frame < frames; ++frame) {
                work(frame);
                if (thread == 0) VISOR_FRAME();
                std::this_thread::sleep_until(start + std::chrono::microseconds(frame_us * (frame + 1)));
            }
            count_own_time();
        });
    }
    return threads * frames;
}

// The rate is the same at either scale: 2 million zones a second.
long many_threads(long scale) {
    return 2000 * play(16 * scale, 100, 16'000 * scale, [](long) {
               for (int zone = 0; zone < 1000; ++zone) {
                   VISOR_ZONE("outer");
                   VISOR_ZONE("inner");
               }
           });
}

long many_sites(long scale) {
    std::vector<VisorSite> sites(20'000 * scale);
    for (std::size_t index = 0; index < sites.size(); ++index) {
        sites[index] = {"site", "function", "game.cpp", static_cast<std::uint32_t>(index)};
    }
    return std::ssize(sites) * play(1, 100, 10'000 * scale, [&](long) {
               for (VisorSite& site : sites) {
                   VISOR_ZONE_END(visor_zone_begin(&site));
               }
           });
}

long text_on_every_zone(long scale) {
    return 10'000 * play(1, 100 * scale, 10'000, [](long frame) {
               for (int entity = 0; entity < 10'000; ++entity) {
                   VISOR_ZONE_AS(zone, "entity");
                   VISOR_ZONE_TEXTF(zone, "drone %d at %ld", entity, frame * entity % 977);
               }
           });
}

long one_zone_a_frame(long scale) {
    return play(200 * scale, 120, 16'000, [](long) { VISOR_ZONE("tick"); });
}

// A million a second, each of which lives for five frames at scale 1.
long many_allocations(long scale) {
    return 10'000 * play(1, 100 * scale, 10'000, [scale](long frame) {
               for (long index = 0; index < 10'000; ++index) {
                   const long address = 4096 + 64 * ((frame % (5 * scale) * 10'000 + index) * 7919 % 1'000'003);
                   if (frame >= 5 * scale) VISOR_FREE(address);
                   VISOR_ALLOC(address, 16 + index % 48);
               }
           });
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string_view, long (*)(long)> loads{{"threads", many_threads},
                                                           {"sites", many_sites},
                                                           {"texts", text_on_every_zone},
                                                           {"sparse", one_zone_a_frame},
                                                           {"allocations", many_allocations}};
    if (argc != 3 || !loads.contains(argv[1]) || std::atol(argv[2]) <= 0) {
        std::fputs("usage: hard_loads threads | sites | texts | sparse | allocations  SCALE\n", stderr);
        return 2;
    }
    const long steps = loads.at(argv[1])(std::atol(argv[2]));
    count_own_time();
    std::printf("steps %ld\nown_ns %ld\n", steps, own_ns.load());
}

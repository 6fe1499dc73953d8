// Small games, each of which does one awkward thing. The argument chooses.

#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <map>
#include <string_view>
#include <thread>
#include <vector>

#include <visor/visor.hpp>

namespace {

struct Global {
    Global() { VISOR_ZONE("before main"); }
    ~Global() { VISOR_ZONE("after main"); }
} global;

void play_for_ever() {
    for (;;) {
        VISOR_ZONE("busy");
        VISOR_FRAME();
        usleep(100);
    }
}

void exit_while_threads_record() {
    std::thread(play_for_ever).detach();
    std::thread([] {
        VISOR_ZONE("quitting");
        std::exit(0);
    }).join();
}

void start_brief_threads() {
    for (int count = 0; count < 20; ++count) {
        std::thread([] { VISOR_ZONE("brief"); }).join();
    }
}

void run_a_thousand_threads_at_once() {
    constexpr int count = 1000;
    std::latch all_in_a_zone(count);
    std::vector<std::jthread> threads(count);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            VISOR_ZONE("together");
            all_in_a_zone.arrive_and_wait();
        });
    }
}

void fork_and_record() {
    const pid_t child = fork();
    if (child == 0) {
        for (int count = 0; count < 100'000; ++count) {
            VISOR_ZONE("child");
        }
        std::exit(visor_is_recording() || visor_save(nullptr) ? 1 : 0);
    }
    int status = 1;
    waitpid(child, &status, 0);
    VISOR_ZONE("parent");
    if (status != 0) std::abort();
}

ucontext_t fiber;
ucontext_t scheduler;

void job() {
    VISOR_ZONE("job");
    swapcontext(&fiber, &scheduler);
    VISOR_ZONE("resumed");
}

void run_fiber(const char* thread_name) {
    VISOR_THREAD_NAME(thread_name);
    VISOR_ZONE("schedule");
    VISOR_FIBER_ENTER(1, "fiber");
    swapcontext(&scheduler, &fiber);
    VISOR_FIBER_LEAVE();
}

void move_a_fiber() {
    std::vector<char> stack(1 << 18);
    getcontext(&fiber);
    fiber.uc_stack = {stack.data(), 0, stack.size()};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, job, 0);
    run_fiber("first");
    std::thread(run_fiber, "second").join();
}

void use_awkward_names() {
    VISOR_THREAD_NAME("\x1B[2Jthread");
    for (const char* name : {"100%s%n", "a##b", "two\nlines", "broken \xFF", "=1+1", "say \"hi\", größe"}) {
        VISOR_ZONE_DYNAMIC(zone, name);
        VISOR_PLOT(name, NAN);
        VISOR_PLOT(name, INFINITY);
        VISOR_FRAME_NAMED(name);
        VISOR_FRAME_NAMED(name);
    }
}

void save_and_leave() {
    if (!visor_save(nullptr)) std::abort();
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string_view, void (*)()> scenarios{{"nothing", [] {}},
                                                           {"for-ever", play_for_ever},
                                                           {"exit", exit_while_threads_record},
                                                           {"fork", fork_and_record},
                                                           {"fiber", move_a_fiber},
                                                           {"names", use_awkward_names},
                                                           {"save", save_and_leave},
                                                           {"crowd", run_a_thousand_threads_at_once},
                                                           {"threads", start_brief_threads}};
    const auto found = scenarios.find(argc == 2 ? argv[1] : "");
    if (found == scenarios.end()) return 2;
    found->second();
}

// Small games that hitch, stall or crash. The argument chooses.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include <visor/visor.hpp>

namespace {

VISOR_LOCKABLE(std::mutex, world, "world");
VISOR_LOCKABLE(std::mutex, assets, "assets");
std::atomic<int> captures{0};

void play(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        {
            VISOR_ZONE("update");
            usleep(500);
        }
        VISOR_FRAME();
    }
}

void stall_frame() {
    {
        VISOR_ZONE("load texture");
        usleep(300'000);
    }
    VISOR_FRAME();
}

void print_captures() {
    VISOR_ON_SAVED(
        [](const char* path, VisorSaveReason reason, void* user) {
            std::printf("%d %s\n", static_cast<int>(reason), path);
            std::fflush(stdout);
            ++*static_cast<std::atomic<int>*>(user);
        },
        &captures);
}

void play_until_captured() {
    while (captures == 0) {
        play(1);
    }
}

void hitch_and_leave() {
    print_captures();
    VISOR_TAG("map", "cave");
    play(20);
    VISOR_BOOKMARK("before");
    stall_frame();
}

void ask_for_a_hitch() {
    print_captures();
    play(20);
    VISOR_HITCH();
    play_until_captured();
}

// A saver that is stuck for ever in the game's callback.
void play_through_a_stuck_save() {
    visor_on_saved([](const char*, VisorSaveReason, void*) { ++captures, pause(); }, nullptr);
    VISOR_SAVE(nullptr);
    play_until_captured();
    while (visor_save(nullptr)) {
        play(1);
    }
    for (VisorFrameStats stats{}; !VISOR_FRAME_STATS(&stats);) {
        play(1);
    }
    _exit(0);
}

void stop_from_the_callback() {
    visor_on_saved([](const char*, VisorSaveReason, void*) { visor_stop(), ++captures; }, nullptr);
    VISOR_SAVE(nullptr);
    play_until_captured();
    if (!visor_is_recording()) std::exit(1);
}

// Makes 45 MB that cannot be compressed, so that the smallest history wraps over ten times.
void wrap_after_a_hitch() {
    play(20);
    stall_frame();
    for (VisorFrameStats stats{}; !VISOR_FRAME_STATS(&stats) || stats.hitches == 0;) {
        play(1);
    }
    std::uint64_t noise = 1;
    for (int frame = 0; frame < 1500; ++frame) {
        for (int count = 0; count < 100; ++count) {
            std::string text(400, ' ');
            for (char& letter : text) {
                letter = static_cast<char>(33 + ((noise = noise * 6364136223846793005U + 1) >> 58));
            }
            VISOR_ZONE_AS(zone, "filler");
            VISOR_ZONE_TEXT(zone, text.c_str());
        }
        play(1);
    }
    VISOR_SAVE(nullptr);
}

// The callback allocates what the game frees.
void hand_over_a_path() {
    VISOR_ON_SAVED([](const char*, VisorSaveReason, void*) { VISOR_ALLOC(16, 1), ++captures; }, nullptr);
    VISOR_SAVE(nullptr);
    play_until_captured();
    VISOR_FREE(16);
}

void hitch_often_then_hang() {
    print_captures();
    for (int count = 0; count < 6; ++count) {
        play(5);
        const int before = captures;
        VISOR_HITCH();
        while (count < 5 && captures == before) {
            play(1);
        }
    }
    pause();
}

void deadlock() {
    print_captures();
    play(5);
    std::promise<void> holding;
    VISOR_ZONE("stream level");
    const std::lock_guard first(world);
    std::thread([&] {
        VISOR_THREAD_NAME("loader");
        VISOR_ZONE("unpack");
        const std::lock_guard own(assets);
        holding.set_value();
        const std::lock_guard other(world);
    }).detach();
    holding.get_future().wait();
    const std::lock_guard second(assets);
}

void print_own_statistics() {
    VisorFrameStats frames{};
    VisorZoneStats zone{};
    while (!VISOR_FRAME_STATS(&frames) || frames.frames < 20 || !VISOR_ZONE_STATS("update", &zone)) {
        play(1);
    }
    VisorZoneStats unknown{1};
    std::printf("%g %g %g %g %d", frames.mean_ms, frames.max_ms, zone.count_per_frame, zone.ms_per_frame,
                VISOR_ZONE_STATS("unknown", &unknown) || unknown.count_per_frame != 0);
}

// Each recording fills its history, beside a thread that never stops. Prints the resident pages twice.
void restart_a_hundred_times() {
    std::thread([] {
        for (;; std::this_thread::yield()) {
            VISOR_ZONE("busy");
        }
    }).detach();
    for (int round = 1; round <= 100; ++round) {
        visor_stop();
        if (!visor_start(nullptr)) std::exit(1);
        for (int address = 1; address < 20'000; ++address) {
            VISOR_ALLOC(address, 1);
        }
        play(2);
        long pages = 0;
        if (round % 50 == 0 && std::ifstream("/proc/self/statm") >> pages >> pages) std::printf("%ld ", pages);
    }
}

// ---- Crashes ----

void segfault() {
    VISOR_ZONE("doomed");
    int* volatile nowhere = reinterpret_cast<int*>(16);
    *nowhere = 1;
}

void crash_in(void (*crash)()) {
    play(3);
    std::thread([crash] {
        VISOR_THREAD_NAME("loader");
        VISOR_ZONE("unpack");
        crash();
    }).detach();
    VISOR_ZONE("level");
    play(1'000'000);
}

[[gnu::noinline]] int overflow(int depth) {
    volatile char bytes[256] = {};
    return depth < 0 ? 0 : overflow(depth + 1) + bytes[depth % 256];
}

void handle_signal(int signal, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO;
    sigaction(signal, &action, nullptr);
}

void crash_into_own_handler() {
    handle_signal(SIGSEGV,
                  [](int, siginfo_t* info, void*) { _exit(info->si_addr == reinterpret_cast<void*>(16) ? 42 : 1); });
    crash_in(segfault);
}

// As the runtimes of some languages do.
void fault_and_go_on() {
    static sigjmp_buf resume;
    handle_signal(SIGSEGV, [](int, siginfo_t*, void*) { siglongjmp(resume, 1); });
    play(3);
    for (static int count = 0; count < 1000; ++count) {
        if (sigsetjmp(resume, 1) == 0) raise(SIGSEGV);
    }
    VISOR_ZONE("survived");
}

void crash_in_child() {
    play(3);
    const pid_t child = fork();
    if (child == 0) segfault();
    int status = 0;
    waitpid(child, &status, 0);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGSEGV) std::exit(1);
}

// The collector has to say that it saved, and cannot.
void crash_with_the_collector_stuck() {
    play(3);
    flockfile(stderr);
    segfault();
}

void opt_out_and_crash() {
    VisorSettings settings;
    visor_default_settings(&settings, sizeof settings);
    settings.crash_capture = 0;
    if (visor_start(&settings)) crash_in(segfault);
}

}  // namespace

int main(int argc, char** argv) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    const std::map<std::string_view, void (*)()> troubles{{"hitch", hitch_and_leave},
                                                          {"request", ask_for_a_hitch},
                                                          {"stuck-save", play_through_a_stuck_save},
                                                          {"stop-in-callback", stop_from_the_callback},
                                                          {"wrap", wrap_after_a_hitch},
                                                          {"hand-over", hand_over_a_path},
                                                          {"hitch-then-hang", hitch_often_then_hang},
                                                          {"deadlock", deadlock},
                                                          {"statistics", print_own_statistics},
                                                          {"restart", restart_a_hundred_times},
                                                          {"segfault", [] { crash_in(segfault); }},
                                                          {"abort", [] { crash_in(std::abort); }},
                                                          {"overflow", [] { crash_in([] { overflow(0); }); }},
                                                          {"own-handler", crash_into_own_handler},
                                                          {"recover", fault_and_go_on},
                                                          {"child", crash_in_child},
                                                          {"stuck-collector", crash_with_the_collector_stuck},
                                                          {"opt-out", opt_out_and_crash}};
    const auto found = troubles.find(argc == 2 ? argv[1] : "");
    if (found == troubles.end()) return 2;
    found->second();
}

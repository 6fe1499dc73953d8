// It spends its time as its functions' names say, and takes one stack itself.
#include <windows.h>

#include <cstdint>
#include <thread>

#include <visor/visor.h>

volatile std::uint64_t result = 1;
volatile int unit = 100'000;

[[gnu::noinline]] void three_parts() {
    for (int round = 3 * unit; round > 0; --round) {
        result = result * 6364136223846793005 + 1;
    }
}

[[gnu::noinline]] void one_part() {
    for (int round = unit; round > 0; --round) {
        result = result * 6364136223846793005 + 1;
    }
}

// On a busy machine, four seconds would give too few samples.
bool has_run_three_seconds() {
    FILETIME other{};
    FILETIME user{};
    GetThreadTimes(GetCurrentThread(), &other, &other, &other, &user);
    return user.dwLowDateTime > 30'000'000;
}

[[gnu::noinline]] void share_time() {
    VISOR_STACK(2);
    VISOR_MESSAGE(VISOR_SEVERITY_INFO, "here");
    for (const ULONGLONG end = GetTickCount64() + 4000; GetTickCount64() < end || !has_run_three_seconds();) {
        three_parts();
        one_part();
    }
}

int main() {
    VISOR_THREAD_NAME("busy");
    std::thread sleeper([] {
        VISOR_THREAD_NAME("sleeper");
        Sleep(4000);
    });
    share_time();
    sleeper.join();
}

// scenarios NAME: a small game for each test of the plugin.
#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <thread>

#include <visor/visor.hpp>

namespace {

template <typename Pointer>
Pointer function_of(const wchar_t* library, const char* name) {
    return reinterpret_cast<Pointer>(reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(library), name)));
}

const struct AroundMain {
    AroundMain() { VISOR_ZONE("before main"); }
    ~AroundMain() { VISOR_ZONE("after main"); }
} around_main;

void dlls() {
    const auto frame = [] {
        VISOR_ZONE("frame");
        for (const wchar_t* library : {L"engine.dll", L"physics.dll"}) {
            function_of<int (*)()>(library, "slow_calls")();
            function_of<void (*)(int)>(library, "play")(50'000);
        }
    };
    frame();
    std::thread([&] {
        function_of<HRESULT (*)(HANDLE, const wchar_t*)>(L"kernelbase.dll", "SetThreadDescription")(GetCurrentThread(),
                                                                                                    L"物理 ü");
        frame();
    }).join();
    std::printf("%d", function_of<int (*)()>(L"engine.dll", "slow_calls")() +
                          function_of<int (*)()>(L"physics.dll", "slow_calls")());
}

// Each leaves a zone open, which only the notice of its end can cut off.
void threads() {
    for (int count = 0; count < 300; ++count) {
        const auto body = [](void*) -> DWORD {
            SetLastError(1234);
            { VISOR_ZONE("job"); }
            VISOR_MESSAGE(VISOR_SEVERITY_INFO, "done");
            if (GetLastError() != 1234) std::puts("the last error has changed");
            VISOR_ZONE_BEGIN(zone, "left open");
            return zone;
        };
        const HANDLE thread = CreateThread(nullptr, 0, body, nullptr, 0, nullptr);
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
}

void* fiber_caller = nullptr;

void fiber() {
    const auto body = [](void*) {
        {
            VISOR_ZONE("on the fiber");
            SwitchToFiber(fiber_caller);
        }
        SwitchToFiber(fiber_caller);
    };
    void* const script = CreateFiber(0, body, nullptr);
    const auto resume = [&] {
        fiber_caller = ConvertThreadToFiber(nullptr);
        VISOR_FIBER_ENTER(1, "script");
        SwitchToFiber(script);
        VISOR_FIBER_LEAVE();
        ConvertFiberToThread();
    };
    resume();
    std::thread(resume).join();
    DeleteFiber(script);
    VISOR_ZONE("after the fiber");
}

int (*volatile descend)(int) = [](int depth) {
    volatile char room[512]{};
    return descend(depth + 1) + room[depth % 512];
};

LONG WINAPI host_filter(EXCEPTION_POINTERS* /*exception*/) {
    std::puts("the host's filter ran");
    std::fflush(stdout);
    return EXCEPTION_EXECUTE_HANDLER;
}

void crash(void (*how)()) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    visor_stop();
    SetUnhandledExceptionFilter(host_filter);
    visor_start(nullptr);
    VISOR_ZONE("about to crash");
    how();
}

void filter_after_stop() {
    visor_stop();
    SetUnhandledExceptionFilter(host_filter);
    visor_start(nullptr);
    visor_stop();
    if (SetUnhandledExceptionFilter(nullptr) == host_filter) std::printf("restored");
}

void save() {
    VISOR_ON_SAVED([](const char* path, VisorSaveReason, void*) { std::printf("%s", path); }, nullptr);
    VISOR_SAVE(nullptr);
}

int* volatile nowhere = reinterpret_cast<int*>(16);

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, std::function<void()>> scenarios{{"dlls", dlls},
                                                                 {"threads", threads},
                                                                 {"fiber", fiber},
                                                                 {"fault", [] { crash([] { *nowhere = 1; }); }},
                                                                 {"overflow", [] { crash([] { descend(0); }); }},
                                                                 {"abort", [] { crash(std::abort); }},
                                                                 {"filter", filter_after_stop},
                                                                 {"save", save},
                                                                 {"arguments", [&] {
                                                                      for (int index = 2; index < argc; ++index) {
                                                                          std::printf("<%s>", argv[index]);
                                                                      }
                                                                      std::exit(42);
                                                                  }}};
    const auto chosen = argc > 1 ? scenarios.find(argv[1]) : scenarios.end();
    if (chosen == scenarios.end()) return 2;
    chosen->second();
}

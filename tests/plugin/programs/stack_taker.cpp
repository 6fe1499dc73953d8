// Takes stacks in the places where an unwinder can go wrong. Each is a message, or a zone, with that name.

#include <alloca.h>
#include <ucontext.h>

#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include <visor/visor.hpp>

volatile int sink = 0;

[[gnu::noinline]] void report(const char* name, std::uint32_t depth = 64) {
    VISOR_STACK(depth);
    VISOR_MESSAGE(VISOR_SEVERITY_INFO, name);
    sink = sink + 1;
}

[[gnu::noinline]] void with_alloca(std::size_t bytes) {
    static_cast<volatile unsigned char*>(alloca(bytes))[0] = 0;
    report("alloca");
    sink = sink + 1;
}

[[gnu::noinline]] void with_aligned_frame(std::size_t bytes) {
    alignas(128) volatile unsigned char aligned[128] = {};
    static_cast<volatile unsigned char*>(alloca(bytes))[0] = aligned[1];
    report("aligned");
    sink = aligned[0];
}

[[gnu::noinline]] void with_large_frame() {
    volatile unsigned char large[1 << 20];
    large[5] = 0;
    report("large");
    sink = large[5];
}

[[gnu::noinline]] void sorts() {
    int pair[] = {2, 1};
    std::qsort(pair, 2, sizeof pair[0], [](const void*, const void*) { return report("library"), 0; });
    sink = pair[0];
}

[[gnu::noinline]] void raises() {
    std::signal(SIGUSR1, [](int) { report("signal"); });
    std::raise(SIGUSR1);
    sink = sink + 1;
}

[[gnu::noinline]] void fiber_body() {
    report("fiber");
    sink = sink + 1;
}

// A frame pointer that leads nowhere, in code that has no unwind table.
extern "C" void calls_with_bad_frame(void (*function)());
asm(".text\n"
    "calls_with_bad_frame: push %rbp; movabs $0x7000dead0000, %rbp; call *%rdi; pop %rbp; ret\n");

[[gnu::noinline]] void leaks(std::uintptr_t address) {
    VISOR_STACK(8);
    VISOR_ALLOC(address, 100);
    sink = sink + 1;
}

[[gnu::noinline]] void nests() {
    VISOR_ZONE("outer");
    for (int round = 0; round < 1000; ++round) {
        VISOR_STACK(16);
        VISOR_ZONE("inner");
    }
    VISOR_ZONE("plain");
}

int main() {
    report("shallow", 1);
    with_alloca(1000 + sink);
    with_aligned_frame(1000 + sink);
    with_large_frame();
    sorts();
    raises();
    std::thread([] { report("thread"); }).join();
    calls_with_bad_frame([] { report("bad frame"); });

    std::vector<char> stack(1 << 16);
    ucontext_t home{};
    ucontext_t fiber{};
    getcontext(&fiber);
    fiber.uc_stack = {stack.data(), 0, stack.size()};
    fiber.uc_link = &home;
    makecontext(&fiber, fiber_body, 0);
    swapcontext(&home, &fiber);

    for (int round = 1; round <= 3; ++round) {
        leaks(64 * round + sink * 1024);
    }
    VISOR_STACK(8);
    VISOR_ALLOC(8, 5);
    VISOR_FREE(8);
    nests();
}

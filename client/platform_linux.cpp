#include "client/platform.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <new>
#include <string_view>

#include "client/clock.hpp"
#include "client/inline_writer.hpp"
#include "client/text.hpp"

VisorWriter visor::writer_with_no_room = {nullptr, nullptr, 0, ~0U};
__thread VisorWriter* visor_writer_v1 = &visor::writer_with_no_room;

namespace visor {
namespace {

// Generous, since the host's handler runs on it too, and pages cost nothing until they are touched.
constexpr std::size_t signal_stack_bytes = std::size_t{512} << 10;

std::int64_t read_clock(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace

OsTime read_os_time() {
    return OsTime{read_clock(CLOCK_MONOTONIC)};
}

std::int64_t thread_cpu_ns() {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void* map_pages(std::size_t bytes) {
    void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    return pages;
}

void unmap_pages(void* pages, std::size_t bytes) {
    munmap(pages, bytes);
}

std::uint64_t os_process_id() {
    return getpid();
}

std::uint64_t os_thread_id() {
    return gettid();
}

// Wine moves the arguments about, which leaves program_invocation_short_name in the middle of another.
std::string program_name() {
    std::array<char, 1024> arguments{};
    const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    const bool is_read = file >= 0 && read(file, arguments.data(), arguments.size() - 1) > 0;
    if (file >= 0) close(file);
    const std::string_view path = is_read ? arguments.data() : program_invocation_name;
    return std::string(path.substr(path.find_last_of("/\\") + 1));
}

std::string default_thread_name() {
    if (gettid() == getpid()) return "main thread";
    std::array<char, 16> name{};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    // A thread that nobody named has the start of the program's name.
    if (program_name().starts_with(name.data())) return "thread " + std::to_string(gettid());
    return name.data();
}

void set_up_own_thread(const char* name) {
    pthread_setname_np(pthread_self(), name);
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS}) {
        sigdelset(&signals, fault);
    }
    pthread_sigmask(SIG_SETMASK, &signals, nullptr);
}

void call_at_thread_exit(void (*callback)()) {
    static void (*const at_exit)() = callback;
    // Destructors run in up to four rounds. Others may record in the first, and sanitizers want the last.
    static const pthread_key_t key = [] {
        const auto count_down = [](void* rounds) {
            const std::uintptr_t left = reinterpret_cast<std::uintptr_t>(rounds) - 1;
            if (left == 0 || pthread_setspecific(key, reinterpret_cast<void*>(left)) != 0) at_exit();
        };
        pthread_key_t made{};
        if (pthread_key_create(&made, count_down) != 0) throw std::bad_alloc();
        return made;
    }();
    pthread_setspecific(key, reinterpret_cast<void*>(std::uintptr_t{2}));
}

void* add_signal_stack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return nullptr;
    stack = {map_pages(signal_stack_bytes), 0, signal_stack_bytes};
    mprotect(stack.ss_sp, getpagesize(), PROT_NONE);
    sigaltstack(&stack, nullptr);
    return stack.ss_sp;
}

void remove_signal_stack(void* stack) {
    stack_t present{};
    if (stack == nullptr || sigaltstack(nullptr, &present) != 0) return;
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (present.ss_sp != stack || sigaltstack(&none, nullptr) == 0) unmap_pages(stack, signal_stack_bytes);
}

void call_in_forked_child(void (*callback)()) {
    pthread_atfork(nullptr, nullptr, callback);
}

bool process_is_ending() {
    return false;
}

ErrorCodes error_codes() {
    return {errno};
}

void restore(ErrorCodes codes) {
    errno = codes.of_c_library;
}

std::string environment_variable(const char* name) {
    return std::string(text_of(secure_getenv(name)));
}

}  // namespace visor

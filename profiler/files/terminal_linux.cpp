#include "profiler/files/terminal.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

namespace visor {
namespace {

std::atomic<int> interrupt_count{0};

}  // namespace

void prepare_terminal() {}

void count_interrupts() {
    struct sigaction action {};
    action.sa_handler = [](int /*signal*/) { ++interrupt_count; };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction earlier {};
        sigaction(signal, &action, &earlier);
        if (signal == SIGHUP && earlier.sa_handler == SIG_IGN) sigaction(signal, &earlier, nullptr);  // under nohup
    }
}

int interrupts() {
    return interrupt_count;
}

void show_progress(std::string_view text) {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r%.*s\x1B[K", static_cast<int>(text.size()), text.data());
}

}  // namespace visor

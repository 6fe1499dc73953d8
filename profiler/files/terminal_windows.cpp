#include "profiler/files/terminal.hpp"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "client/windows.hpp"

namespace visor {
namespace {

std::atomic<int> interrupt_count{0};

BOOL WINAPI count_interrupt(DWORD event) {
    ++interrupt_count;
    // When its console is closed, the program ends as soon as this returns, or after a few seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void prepare_terminal() {
    _setmode(_fileno(stdout), _O_BINARY);
    // The code page belongs to the console, which outlives the program.
    static const UINT earlier = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleOutputCP(earlier);
    });
}

void count_interrupts() {
    SetConsoleCtrlHandler(count_interrupt, TRUE);
}

int interrupts() {
    return interrupt_count;
}

void show_progress(std::string_view text) {
    static int shown = 0;
    if (DWORD mode = 0; !GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) return;
    const int size = static_cast<int>(text.size());
    std::fprintf(stderr, "\r%*s\r%.*s", shown, "", size, text.data());
    shown = size;
}

}  // namespace visor

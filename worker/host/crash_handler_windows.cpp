// A filter of unhandled exceptions. A vectored handler for all would also see those that drivers and runtimes raise
// and handle as a matter of course.
#include "worker/host/crash_handler.hpp"

#include <atomic>
#include <csignal>
#include <utility>

#include "client/clock.hpp"
#include "client/windows.hpp"

namespace visor {
namespace {

using AbortHandler = void (*)(int);

std::atomic<LPTOP_LEVEL_EXCEPTION_FILTER> host_filter{nullptr};
std::atomic<AbortHandler> host_abort_handler{SIG_DFL};
// Ours may still be under the host's, where a second copy would make a loop.
bool has_filter = false;
bool has_abort_handler = false;
void* overflow_handler = nullptr;

HANDLE wake_event() {
    static const HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    return event;
}

const char* name_of_exception(DWORD code) {
    switch (code) {
        case EXCEPTION_ACCESS_VIOLATION:
            return "EXCEPTION_ACCESS_VIOLATION";
        case EXCEPTION_BREAKPOINT:
            return "EXCEPTION_BREAKPOINT";
        case EXCEPTION_ILLEGAL_INSTRUCTION:
            return "EXCEPTION_ILLEGAL_INSTRUCTION";
        case EXCEPTION_IN_PAGE_ERROR:
            return "EXCEPTION_IN_PAGE_ERROR";
        case EXCEPTION_INT_DIVIDE_BY_ZERO:
            return "EXCEPTION_INT_DIVIDE_BY_ZERO";
        case EXCEPTION_STACK_OVERFLOW:
            return "EXCEPTION_STACK_OVERFLOW";
        default:
            return "an unhandled exception";
    }
}

LONG WINAPI filter_exception(EXCEPTION_POINTERS* exception) {
    const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
    const DWORD code = record.ExceptionCode;
    const bool is_access = code == EXCEPTION_ACCESS_VIOLATION || code == EXCEPTION_IN_PAGE_ERROR;
    hold_back_crash(code, name_of_exception(code),
                    is_access ? record.ExceptionInformation[1] : reinterpret_cast<ULONG_PTR>(record.ExceptionAddress),
                    exception->ContextRecord);
    const LPTOP_LEVEL_EXCEPTION_FILTER host = host_filter;
    return host != nullptr ? host(exception) : EXCEPTION_CONTINUE_SEARCH;
}

// No program does this as a matter of course, and there may be too little stack left to reach the filter.
LONG WINAPI notice_overflow(EXCEPTION_POINTERS* exception) {
    const DWORD code = exception->ExceptionRecord->ExceptionCode;
    if (code == EXCEPTION_STACK_OVERFLOW) hold_back_crash(code, name_of_exception(code), 0, exception->ContextRecord);
    return EXCEPTION_CONTINUE_SEARCH;
}

// abort() ends the process with no exception for a filter to see.
void handle_abort(int number) {
    CONTEXT context{};
    RtlCaptureContext(&context);
    hold_back_crash(number, "SIGABRT", 0, &context);
    const AbortHandler host = host_abort_handler;
    if (host == SIG_DFL) {
        std::raise(number);  // the C library has already put the default back
    } else if (host != SIG_IGN) {
        host(number);
    }
}

}  // namespace

void wake_collector() {
    SetEvent(wake_event());
}

// A plain timeout has steps of 16 ms.
void sleep_until(OsTime time) {
    constexpr DWORD high_resolution = 2;
    static const HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS);
    const Time left = std::max<Time>(raw(time) - raw(read_os_time()), 100);
    LARGE_INTEGER due{};
    due.QuadPart = -left / 100;
    const bool is_set = SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) != 0;
    const HANDLE either[] = {wake_event(), timer};
    WaitForMultipleObjects(is_set ? 2 : 1, either, FALSE, static_cast<DWORD>(left / millisecond + 1));
}

void nap() {
    Sleep(1);
}

CrashHandler::CrashHandler() {
    wake_event();
    expect_crashes();
    overflow_handler = AddVectoredExceptionHandler(0, notice_overflow);
    if (!std::exchange(has_filter, true)) host_filter = SetUnhandledExceptionFilter(filter_exception);
    if (!std::exchange(has_abort_handler, true)) host_abort_handler = std::signal(SIGABRT, handle_abort);
}

// Neither can be read without being set.
CrashHandler::~CrashHandler() {
    expect_no_crashes();
    RemoveVectoredExceptionHandler(overflow_handler);
    const LPTOP_LEVEL_EXCEPTION_FILTER filter = SetUnhandledExceptionFilter(host_filter);
    has_filter = filter != filter_exception && filter != nullptr;
    if (filter != filter_exception) SetUnhandledExceptionFilter(filter);
    const AbortHandler handler = std::signal(SIGABRT, host_abort_handler);
    has_abort_handler = handler != handle_abort && handler != SIG_DFL;
    if (handler != handle_abort) std::signal(SIGABRT, handler);
}

}  // namespace visor

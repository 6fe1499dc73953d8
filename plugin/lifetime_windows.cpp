#include "plugin/lifetime.hpp"

#include <visor/detail/writer.h>

#include "client/windows.hpp"

namespace visor {

void pin_library() {
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&pin_library), &own);
}

bool program_stays_dormant() {
    return GetProcAddress(GetModuleHandleW(nullptr), "visor_detail_stay_dormant") != nullptr;
}

// A DLL's own atexit() runs only after Windows has ended all threads. So this goes to the list of each
// C runtime that the executable may be using. One that it has linked statically is out of reach.
void call_at_exit(void (*callback)()) {
    using Register = int (*)(void (*)());
    for (const Register add : {function_in<Register>(GetModuleHandleW(L"ucrtbase.dll"), "_crt_atexit"),
                               function_in<Register>(GetModuleHandleW(L"ucrtbased.dll"), "_crt_atexit"),
                               function_in<Register>(GetModuleHandleW(L"msvcrt.dll"), "_onexit")}) {
        if (add != nullptr) add(callback);
    }
}

// The loader's lock is at a fixed place in the process's block, where debuggers look for it.
bool holds_up_threads() {
    const auto* const process = static_cast<const char*>(visor_detail_thread_block(0x60));
    const CRITICAL_SECTION* const lock = *reinterpret_cast<const CRITICAL_SECTION* const*>(process + 0x110);
    return HandleToULong(lock->OwningThread) == GetCurrentThreadId();
}

}  // namespace visor

#include "client/platform.hpp"

#include <atomic>
#include <cerrno>
#include <new>

#include "client/clock.hpp"
#include "client/inline_writer.hpp"
#include "client/windows.hpp"

extern "C" {
std::uint32_t visor_writer_slot_v1 = TLS_OUT_OF_INDEXES;

BOOLEAN NTAPI RtlDllShutdownInProgress();
LONG NTAPI NtQueryInformationThread(HANDLE thread, int kind, void* result, ULONG size, ULONG* written);
}

namespace visor {
namespace {

std::atomic<void (*)()> at_thread_exit{nullptr};

void NTAPI notice_thread_exit(void* /*module*/, DWORD reason, void* /*reserved*/) {
    if (const auto callback = at_thread_exit.load(); callback != nullptr && reason == DLL_THREAD_DETACH) callback();
}

// Windows has no name for the thread that began at the executable's entry point.
bool is_main_thread() {
    constexpr int start_address = 9;
    const char* start = nullptr;
    NtQueryInformationThread(GetCurrentThread(), start_address, &start, sizeof start, nullptr);
    const auto* const image = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
    const LONG headers_at = reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew;
    const auto* const headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(image + headers_at);
    return start == image + headers->OptionalHeader.AddressOfEntryPoint;
}

// MinGW's import libraries lack the calls for threads' names.
template <typename Pointer>
Pointer kernel_function(const char* name) {
    return function_in<Pointer>(GetModuleHandleW(L"kernelbase.dll"), name);
}

}  // namespace

// Windows calls the pointers in this section as each thread ends. A callback of FlsAlloc would also run
// when a fiber is deleted.
#if defined(_MSC_VER)
#pragma section(".CRT$XLV", read)
#pragma comment(linker, "/include:_tls_used")
#pragma comment(linker, "/include:visor_thread_callback")
extern "C" __declspec(allocate(".CRT$XLV")) const PIMAGE_TLS_CALLBACK visor_thread_callback = notice_thread_exit;
#else
[[gnu::used, gnu::section(".CRT$XLV")]] const PIMAGE_TLS_CALLBACK visor_thread_callback = notice_thread_exit;
#endif

void set_inline_writer(VisorWriter* writer) {
    if (writer == inline_writer()) return;
    // With no slot left, every zone makes the exported call.
    static const DWORD slot = std::atomic_ref(visor_writer_slot_v1) = TlsAlloc();
    if (slot != TLS_OUT_OF_INDEXES) TlsSetValue(slot, writer);
}

OsTime read_os_time() {
    LARGE_INTEGER rate{};
    LARGE_INTEGER count{};
    QueryPerformanceFrequency(&rate);
    QueryPerformanceCounter(&count);
    constexpr std::int64_t second = 1'000'000'000;
    return OsTime{count.QuadPart / rate.QuadPart * second + count.QuadPart % rate.QuadPart * second / rate.QuadPart};
}

std::int64_t thread_cpu_ns() {
    FILETIME ignored{};
    FILETIME kernel{};
    FILETIME user{};
    GetThreadTimes(GetCurrentThread(), &ignored, &ignored, &kernel, &user);
    return static_cast<std::int64_t>(100 * (hundreds_of_ns(kernel) + hundreds_of_ns(user)));
}

void* map_pages(std::size_t bytes) {
    void* const pages = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (pages == nullptr) throw std::bad_alloc();
    return pages;
}

void unmap_pages(void* pages, std::size_t /*bytes*/) {
    VirtualFree(pages, 0, MEM_RELEASE);
}

std::uint64_t os_process_id() {
    return GetCurrentProcessId();
}

std::uint64_t os_thread_id() {
    return GetCurrentThreadId();
}

std::string program_name() {
    return narrow_of(path_of_module(nullptr).stem().native());
}

std::string default_thread_name() {
    if (is_main_thread()) return "main thread";
    const std::string name = thread_description(GetCurrentThread());
    return name.empty() ? "thread " + std::to_string(os_thread_id()) : name;
}

void set_up_own_thread(const char* name) {
    const auto describe = kernel_function<HRESULT(WINAPI*)(HANDLE, const wchar_t*)>("SetThreadDescription");
    if (describe != nullptr) describe(GetCurrentThread(), wide_of(name).c_str());
}

void call_at_thread_exit(void (*callback)()) {
    at_thread_exit = callback;
}

// The handler runs on the stack that overflowed, of which Windows can keep a little back.
void* add_signal_stack() {
    ULONG bytes = 32 << 10;
    SetThreadStackGuarantee(&bytes);
    return nullptr;
}

void remove_signal_stack(void* /*stack*/) {}

void call_in_forked_child(void (* /*callback*/)()) {}

bool process_is_ending() {
    return RtlDllShutdownInProgress() != 0;
}

ErrorCodes error_codes() {
    const DWORD of_system = GetLastError();
    return {errno, of_system};
}

void restore(ErrorCodes codes) {
    errno = codes.of_c_library;
    SetLastError(codes.of_system);
}

std::string environment_variable(const char* name) {
    std::wstring value(32'768, L'\0');
    value.resize(GetEnvironmentVariableW(wide_of(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
    return narrow_of(value);
}

}  // namespace visor

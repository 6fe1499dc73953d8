#include "worker/host/machine.hpp"

#include <array>

#include <fmt/core.h>

#include "client/windows.hpp"
#include "worker/wording/format.hpp"

// GetVersionEx answers by the game's manifest.
extern "C" LONG NTAPI RtlGetVersion(OSVERSIONINFOW* version);

namespace visor {
namespace {

std::string processor_name() {
    std::array<wchar_t, 256> name{};
    DWORD bytes = sizeof name;
    RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString",
                 RRF_RT_REG_SZ | RRF_ZEROONFAILURE, nullptr, name.data(), &bytes);
    const std::string padded = narrow_of(name.data());
    return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

std::string system_name() {
    OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof(OSVERSIONINFOW)};
    RtlGetVersion(&version);
    const auto wine = function_in<const char* (*)()>(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    return fmt::format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
                       wine != nullptr ? fmt::format(" (Wine {})", wine()) : "");
}

}  // namespace

std::vector<HostFact> host_facts() {
    MEMORYSTATUSEX memory{.dwLength = sizeof(MEMORYSTATUSEX)};
    GlobalMemoryStatusEx(&memory);
    std::vector<HostFact> facts{
        {"processor", processor_name()},
        {"cores", std::to_string(core_count())},
        {"memory", format_bytes(memory.ullTotalPhys)},
        {"system", system_name()},
        {"visor", VISOR_VERSION},
    };
    std::erase_if(facts, [](const HostFact& fact) { return fact.value.empty(); });
    return facts;
}

CpuTimes read_cpu_times() {
    FILETIME idle{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &idle, &idle, &kernel, &user);
    const auto process = static_cast<Time>(100 * (hundreds_of_ns(kernel) + hundreds_of_ns(user)));
    if (!GetSystemTimes(&idle, &kernel, &user)) return {process};
    // The kernel's time includes the idle time.
    const std::uint64_t total = hundreds_of_ns(kernel) + hundreds_of_ns(user);
    return {process, total - hundreds_of_ns(idle), total};
}

unsigned core_count() {
    return std::max<unsigned>(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

// Ten steps of nice make one of Windows, which has two each way.
void set_thread_priority(int nice_value) {
    if (!SetThreadPriority(GetCurrentThread(), -(nice_value + (nice_value > 0 ? 9 : -9)) / 10)) {
        throw_last_error("VISOR_COLLECTOR_PRIORITY is ignored");
    }
}

void set_thread_core(int core) {
    GROUP_AFFINITY affinity{.Mask = KAFFINITY{1} << core % 64, .Group = static_cast<WORD>(core / 64)};
    if (!SetThreadGroupAffinity(GetCurrentThread(), &affinity, nullptr)) {
        throw_last_error("VISOR_COLLECTOR_CORE is ignored, since the game cannot use that core");
    }
}

}  // namespace visor

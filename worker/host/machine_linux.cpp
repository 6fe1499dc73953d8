#include "worker/host/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <memory>
#include <numeric>
#include <system_error>

#include <fmt/core.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

// What follows `key` and its punctuation on the first line that starts with it.
std::string value_in(const char* path, std::string_view key) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "re"), std::fclose);
    for (std::array<char, 512> line{}; file && std::fgets(line.data(), line.size(), file.get()) != nullptr;) {
        std::string_view text = line.data();
        if (!text.starts_with(key)) continue;
        text.remove_prefix(std::min(text.find_first_not_of(" \t:=\"", key.size()), text.size()));
        return std::string(text.substr(0, text.find_last_not_of("\"\n") + 1));
    }
    return {};
}

}  // namespace

std::vector<HostFact> host_facts() {
    utsname system{};
    uname(&system);
    std::vector<HostFact> facts{
        {"processor", value_in("/proc/cpuinfo", "model name")},
        {"cores", std::to_string(core_count())},
        {"memory", format_bytes(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize())},
        {"system", value_in("/etc/os-release", "PRETTY_NAME")},
        {"kernel", fmt::format("{} {} {}", system.sysname, system.release, system.machine)},
        {"visor", VISOR_VERSION},
    };
    std::erase_if(facts, [](const HostFact& fact) { return fact.value.empty(); });
    return facts;
}

CpuTimes read_cpu_times() {
    timespec process{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &process);
    // User, nice, system, idle, waiting for I/O, interrupts, soft interrupts, stolen.
    std::array<std::uint64_t, 8> columns{};
    std::string line = value_in("/proc/stat", "cpu ");
    char* at = line.data();
    for (std::uint64_t& column : columns) {
        column = std::strtoull(at, &at, 10);
    }
    const std::uint64_t total = std::accumulate(columns.begin(), columns.end(), std::uint64_t{0});
    return {process.tv_sec * one_second + process.tv_nsec, total - columns[3] - columns[4], total};
}

unsigned core_count() {
    return static_cast<unsigned>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

void set_thread_priority(int nice_value) {
    // On Linux a thread has a nice value of its own.
    if (setpriority(PRIO_PROCESS, gettid(), nice_value) != 0) {
        throw std::system_error(errno, std::generic_category(), "VISOR_COLLECTOR_PRIORITY is ignored");
    }
}

void set_thread_core(int core) {
    cpu_set_t cores{};
    CPU_SET(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) {
        throw std::system_error(errno, std::generic_category(),
                                "VISOR_COLLECTOR_CORE is ignored, since the game cannot use that core");
    }
}

}  // namespace visor

// What the worker asks of the machine that the game runs on.
#pragma once

#include "worker/model/facts.hpp"

namespace visor {

// Leaves out what the system does not say. The command line, the user and the host's name are not among
// them, since captures travel from players' machines.
std::vector<HostFact> host_facts();

// Running totals, over all cores.
struct CpuTimes {
    Time process = 0;
    // These two are in a unit of the system's, and 0 if it does not say.
    std::uint64_t machine_busy = 0;
    std::uint64_t machine_total = 0;
};

CpuTimes read_cpu_times();
unsigned core_count();

// For the calling thread, and those that it starts. Each throws std::system_error.
void set_thread_priority(int nice_value);
void set_thread_core(int core);

}  // namespace visor

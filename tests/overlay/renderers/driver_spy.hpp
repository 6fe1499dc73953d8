// Stands between the overlay and the driver, to count what it makes and to refuse it memory.
#pragma once

#include <volk.h>

#include <cstddef>

namespace visor::test {

struct DriverSpy {
    int allocations = 0;  // that exist now
    int pipelines = 0;
    int waits = 0;             // and submits
    std::size_t vertices = 0;  // of the last draw
    bool out_of_memory = false;
};

// The process's one spy, for one thread.
DriverSpy& driver_spy();

// In place of vkGetDeviceProcAddr. It forwards to volk's globals.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spying_device_proc_addr(VkDevice device, const char* name);

}  // namespace visor::test

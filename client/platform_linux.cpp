#include <ctime>

#include "client/clock.hpp"

namespace visor {

OsTime read_os_time() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return OsTime{now.tv_sec * 1'000'000'000 + now.tv_nsec};
}

}  // namespace visor

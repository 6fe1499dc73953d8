// The two clocks that the client reads.
#pragma once

#include "client/units.hpp"

namespace visor {

OsTime read_os_time();

inline Ticks read_ticks() {
#if defined(__x86_64__)
    return Ticks{__builtin_ia32_rdtsc()};
#else
    return Ticks{static_cast<std::uint64_t>(read_os_time())};
#endif
}

}  // namespace visor

// The two clocks that the client reads.
#pragma once

#include <visor/detail/writer.h>

#include "client/units.hpp"

namespace visor {

OsTime read_os_time();

inline Ticks read_ticks() {
#if defined(__x86_64__) || defined(_M_X64)
    return Ticks{VISOR_DETAIL_TICKS()};
#else
    return Ticks{static_cast<std::uint64_t>(read_os_time())};
#endif
}

}  // namespace visor

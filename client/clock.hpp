// The two clocks that the client reads.
#pragma once

#include <visor/detail/writer.h>

#include "client/units.hpp"

namespace visor {

OsTime read_os_time();

inline Ticks read_ticks() {
#ifdef VISOR_DETAIL_TICKS
    return Ticks{VISOR_DETAIL_TICKS()};
#else
    return Ticks{static_cast<std::uint64_t>(read_os_time())};
#endif
}

}  // namespace visor

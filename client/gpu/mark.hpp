// When and where the CPU recorded a GPU zone or made a submit.
#pragma once

#include <cstddef>

#include <visor/visor.h>

#include "client/units.hpp"

namespace visor::gpu {

struct Mark {
    OsTime time{};
    TrackId track{};
    SiteId site{};  // none for a submit, and for a zone that is not being recorded
};

// These count as a first use.
Mark mark_now();
Mark mark_zone(VisorSite* site);
Mark mark_zone(const char* name, std::size_t name_size, const char* function, const char* file, std::uint32_t line);

}  // namespace visor::gpu

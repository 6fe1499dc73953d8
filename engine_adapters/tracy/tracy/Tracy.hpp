// Tracy's macro names, recorded by Visor. docs/instrumentation.md lists those that exist.
#pragma once

#if defined(TRACY_ENABLE) && defined(VISOR_ENABLE)

#include <visor/visor.hpp>

#define ZoneNamedN(variable, name, active)                                      \
    VISOR_DETAIL_SITE(VISOR_DETAIL_JOIN(visor_site_, variable), name, 0, 0, 0); \
    const ::visor::detail::ScopedZone variable(                                 \
        (active) ? visor_detail_begin(&VISOR_DETAIL_JOIN(visor_site_, variable), 0) : 0u)
#define FrameMark visor_frame(nullptr)
#define TracyPlot(name, value) visor_plot(name, static_cast<double>(value))
#define TracyIsConnected visor_is_recording()

#else

#define ZoneNamedN(variable, name, active)
#define FrameMark
#define TracyPlot(name, value)
#define TracyIsConnected false

#endif

#define ZoneScopedN(name) ZoneNamedN(VISOR_DETAIL_UNNAMED, name, true)

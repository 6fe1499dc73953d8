// Uses each of Tracy's macros once, and each that visor.hpp adds.

#include <tracy/Tracy.hpp>
#include <visor/visor.hpp>

VISOR_STAY_DORMANT();

int main() {
#ifdef VISOR_ENABLE
    visor_start(nullptr);
#endif
    ZoneScopedN("update");
    ZoneNamedN(active, "active", TracyIsConnected);
    ZoneNamedN(inactive, "inactive", false);
    TracyPlot("plot", 1);
    FrameMark;
    VISOR_ZONE("zone");
    VISOR_WAIT("wait");
    VISOR_ZONE_AS(named, "named");
    VISOR_ZONE_EX(coloured, "coloured", 0x40A0FF, 1);
    VISOR_ZONE_DYNAMIC(script, "script");
    VISOR_ZONE_VALUE(named, 1);
}

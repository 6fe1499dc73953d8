// Uses some of Tracy's macros beside each that visor.hpp adds.

#include <mutex>
#include <shared_mutex>

#include <tracy/Tracy.hpp>
#include <visor/visor.hpp>

VISOR_STAY_DORMANT();

struct World {
    VISOR_LOCKABLE(std::shared_mutex, mutex, "world");
};

static void look_at(VISOR_LOCKABLE_TYPE(std::shared_mutex) & mutex) {
    const std::shared_lock lock(mutex);
}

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
    World world;
    look_at(world.mutex);
    const std::lock_guard lock(world.mutex);
    VISOR_SECTION("level", "cave");
    VISOR_FLOW_SUBMIT("job", &world, 0);
    VISOR_FLOW(&world);
}

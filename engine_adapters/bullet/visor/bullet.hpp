// Routes the zones of Bullet Physics to Visor. Needs C++17.
#pragma once

#include <LinearMath/btQuickprof.h>
#include <visor/visor.h>

namespace visor {

#ifdef VISOR_ENABLE
namespace detail {

// Bullet ends a zone without saying which.
struct BulletZones {
    static constexpr unsigned most_open = 64;

    VisorZone open[most_open];
    unsigned depth;
};
inline thread_local BulletZones bullet_zones;

inline void enter_bullet_zone(const char* name) {
    const unsigned at = bullet_zones.depth++;
    if (at < BulletZones::most_open)
        bullet_zones.open[at] =
            visor_zone_begin_dynamic(name, VISOR_TERMINATED, name, VISOR_TERMINATED, "Bullet", 6, 0);
}

inline void leave_bullet_zone() {
    if (bullet_zones.depth == 0) return;
    const unsigned at = --bullet_zones.depth;
    if (at < BulletZones::most_open) visor_zone_end(bullet_zones.open[at]);
}

}  // namespace detail
#endif

// Call it while no step is running. Without VISOR_ENABLE it does nothing.
inline void profile_bullet() {
    VISOR_DETAIL_CALL(btSetCustomEnterProfileZoneFunc(detail::enter_bullet_zone));
    VISOR_DETAIL_CALL(btSetCustomLeaveProfileZoneFunc(detail::leave_bullet_zone));
}

}  // namespace visor

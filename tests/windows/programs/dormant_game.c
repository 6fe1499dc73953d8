/* Its exit status is whether it is being recorded. */
#include <visor/visor.h>

VISOR_STAY_DORMANT();

int main(void) {
    VISOR_ZONE_BEGIN(zone, "asleep");
    VISOR_ZONE_END(zone);
    return visor_is_recording();
}

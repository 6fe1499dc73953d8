/* An engine in a shared library, whose constructor runs before any of its program's. */

#include <visor/visor.h>

__attribute__((constructor, visibility("default"))) void play_in_library(void) {
    VISOR_ZONE_BEGIN(zone, "in library");
    VISOR_ZONE_END(zone);
}

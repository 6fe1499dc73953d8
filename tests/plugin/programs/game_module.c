/* A library that holds the profiler, for a host that knows nothing of it. */

#include <visor/visor.h>

__attribute__((visibility("default"))) void play(void) {
    VISOR_ZONE_BEGIN(zone, "in module");
    VISOR_ZONE_END(zone);
}

static void on_saved(const char* path, VisorSaveReason reason, void* user) {
    (void)path, (void)reason, (void)user;
}

__attribute__((visibility("default"))) void set_callback(void) {
    VISOR_ON_SAVED(on_saved, NULL);
}

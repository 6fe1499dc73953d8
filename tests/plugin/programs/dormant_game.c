/* A shipping game in C. It prints its thread count before, during and after a recording. */

#define VISOR_CATEGORIES 1u

#include <dirent.h>
#include <stdio.h>

#include <visor/visor.h>

VISOR_STAY_DORMANT();

void play_in_library(void);

static void play(const char* name) {
    VISOR_ZONE_BEGIN_DYNAMIC(outer, name);
    VISOR_ZONE_BEGIN_EX(kept, "kept", 0, 1);
    VISOR_ZONE_BEGIN_EX(left_out, "compiled out", 0, 2);
    VISOR_ZONE_END(left_out);
    VISOR_ZONE_END(kept);
    VISOR_ZONE_END(outer);
}

static void print_threads(void) {
    DIR* tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent* entry = readdir(tasks); entry != NULL; entry = readdir(tasks)) {
        count += entry->d_name[0] != '.';
    }
    closedir(tasks);
    printf("%d ", count);
}

int main(int argc, char** argv) {
    VisorSettings settings;
    play_in_library();
    play("dormant");
    print_threads();
    if (argc < 2) return visor_is_recording() || visor_save(NULL);

    visor_default_settings(&settings, sizeof settings);
    settings.history_mb = 1;
    if (visor_start(&settings)) return 1;
    settings.history_mb = 4;
    settings.output = argv[1];
    if (!visor_start(&settings) || visor_start(&settings)) return 2;
    play("started");
    print_threads();
    visor_stop();
    play("stopped");
    return visor_is_recording();
}

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "library.h"

/* Empty if the add-on has none. */
static char own_library[PATH_MAX];

void offer_own_layer(void) {
    Dl_info self;
    char* folders = NULL;
    if (getenv("VISOR_DETAIL_RUN_BEGAN") != NULL || dladdr(own_library, &self) == 0) return;
    const char* slash = strrchr(self.dli_fname, '/');
    if (slash == NULL) return;
    const int length = (int)(slash - self.dli_fname);
    snprintf(own_library, sizeof own_library, "%.*s/libvisor.so.1", length, self.dli_fname);
    if (access(own_library, R_OK) != 0) {
        own_library[0] = 0;
        return;
    }
    const char* given = getenv("XDG_DATA_DIRS");
    if (given == NULL || *given == 0) given = "/usr/local/share:/usr/share";
    if (asprintf(&folders, "%.*s:%s", length, self.dli_fname, given) < 0) return;
    setenv("XDG_DATA_DIRS", folders, 1);
    free(folders);
}

bool load_library(VisorApi* api) {
    if (dlopen("libvisor.so.1", RTLD_NOW | RTLD_NOLOAD) != NULL) return visor_load(api, NULL);
    return own_library[0] != 0 && visor_load(api, own_library);
}

/* Godot does not show an extension the arguments that are its own. */
char* debugger_socket(void) {
    FILE* arguments = fopen("/proc/self/cmdline", "re");
    if (arguments == NULL) return NULL;
    char *argument = NULL, *path = NULL;
    size_t room = 0;
    bool skips = false, ignores = false;
    while (getdelim(&argument, &room, 0, arguments) > 0) {
        skips = skips || strcmp(argument, "--skip-breakpoints") == 0;
        ignores = ignores || strcmp(argument, "--ignore-error-breaks") == 0;
        if (path == NULL && strncmp(argument, "unix://", 7) == 0 && strncmp(strrchr(argument, '/'), "/visor", 6) == 0)
            path = strdup(argument + 7);
    }
    free(argument);
    fclose(arguments);
    if (path == NULL || (skips && ignores)) return path;
    /* The game would wait for ever at its first error. */
    fputs("visor: timing GDScript needs --skip-breakpoints and --ignore-error-breaks\n", stderr);
    free(path);
    return NULL;
}

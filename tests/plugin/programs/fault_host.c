/* A host with its own fault handler loads, starts, stops and unloads the plugin, and then a module
 * that leaves a callback behind. The exit status says which step went wrong. */

#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

static void on_fault(int signal) {
    _exit(signal == SIGSEGV ? 0 : 9);
}

static bool has_own_handler(void) {
    struct sigaction present;
    sigaction(SIGSEGV, NULL, &present);
    return present.sa_handler == on_fault;
}

static int count_threads(void) {
    DIR* tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent* entry = readdir(tasks); entry != NULL; entry = readdir(tasks)) {
        count += entry->d_name[0] != '.';
    }
    closedir(tasks);
    return count;
}

int main(int argc, char** argv) {
    void* plugin = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void* module = argc == 3 ? dlopen(argv[2], RTLD_NOW) : NULL;
    bool (*start)(const void*) = NULL;
    bool (*save)(const char*) = NULL;
    void (*stop)(void) = NULL;
    void (*set_callback)(void) = NULL;
    if (plugin == NULL || module == NULL) return 1;
    *(void**)&start = dlsym(plugin, "visor_start");
    *(void**)&save = dlsym(plugin, "visor_save");
    *(void**)&stop = dlsym(plugin, "visor_stop");
    *(void**)&set_callback = dlsym(module, "set_callback");

    signal(SIGSEGV, on_fault);
    if (!start(NULL) || has_own_handler() || count_threads() == 1) return 2;
    set_callback();
    dlclose(module);
    if (!save(NULL)) return 3;
    stop();
    dlclose(plugin);
    if (!has_own_handler()) return 4;
    /* A thread that has been joined is listed for a moment longer. */
    for (int tries = 0; count_threads() != 1; ++tries) {
        if (tries == 10000) return 5;
        usleep(1000);
    }
    raise(SIGSEGV);
    return 6;
}

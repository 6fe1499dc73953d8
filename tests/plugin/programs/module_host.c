/* Loads, calls and unloads the module three times, then returns from main. */

#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char** argv) {
    for (int round = 0; round < 3; ++round) {
        void* module = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
        void (*play)(void) = NULL;
        if (module == NULL) return 1;
        *(void**)&play = dlsym(module, "play");
        play();
        dlclose(module);
    }
    return 0;
}

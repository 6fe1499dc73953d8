/* Does not link Visor. Its argument, if any, is the library's path. */
#include <stdio.h>
#include <visor/load.h>

static void print_line(const char* line, void* prefix) {
    printf("%s%s\n", (const char*)prefix, line);
}

int main(int count, char** arguments) {
    static VisorSite site = {"loaded zone", __func__, __FILE__, __LINE__, 0, 0, 0, 0};
    VisorApi visor;
    void (*bookmark)(const char*) = NULL;
    puts(visor_load(&visor, count > 1 ? arguments[1] : NULL) ? "present" : "absent");
    visor.on_log(print_line, "engine: ");
    visor.frame(NULL);
    visor.zone_end(visor.zone_begin(&site));
    visor.frame(NULL);
    visor.start(NULL); /* too late, which Visor says */
    visor.on_log(NULL, NULL);
    visor.start(NULL);
    if (visor_load_function(&visor, "visor_bookmark", &bookmark)) bookmark("found by name");
    return visor_load_function(&visor, "visor_no_such_function", &bookmark);
}

/* Loads Visor at run time, for a program that does not link it and must run without it (C99). */
#ifndef VISOR_LOAD_H
#define VISOR_LOAD_H

#include <string.h>

#include "log.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

/* X(result, name, parameters, what it does when Visor is absent) */
/* clang-format off */
#define VISOR_DETAIL_LOADED(X)                                                                                 \
    X(bool, start, (const VisorSettings* a), (void)a; return false)                                            \
    X(void, stop, (void), (void)0)                                                                             \
    X(bool, save, (const char* a), (void)a; return false)                                                      \
    X(void, on_log, (VisorLogCallback a, void* b), (void)a; (void)b)                                           \
    X(VisorZone, zone_begin, (VisorSite* a), (void)a; return 0)                                                \
    X(void, zone_end, (VisorZone a), (void)a)                                                                  \
    X(void, zone_text, (VisorZone a, const char* b, size_t c), (void)a; (void)b; (void)c)                      \
    X(void, thread_name, (const char* a), (void)a)                                                             \
    X(void, frame, (const char* a), (void)a)                                                                   \
    X(void, plot, (const char* a, double b), (void)a; (void)b)                                                 \
    X(void, message, (VisorSeverity a, const char* b, size_t c), (void)a; (void)b; (void)c)                    \
    X(VisorSection, section_begin, (const char* a, const char* b), (void)a; (void)b; return 0)                 \
    X(void, section_end, (VisorSection a), (void)a)
/* clang-format on */

/* Each member is the function whose name is "visor_" and its own. */
typedef struct VisorApi {
    void* library;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define VISOR_DETAIL_MEMBER(result, name, parameters, absent) result(*name) parameters;
    VISOR_DETAIL_LOADED(VISOR_DETAIL_MEMBER)
} VisorApi;

#define VISOR_DETAIL_ABSENT(result, name, parameters, absent)    \
    static inline result visor_detail_absent_##name parameters { \
        absent;                                                  \
    }
VISOR_DETAIL_LOADED(VISOR_DETAIL_ABSENT)

/* Sets the function pointer at `function` to any of Visor's, by its full name. Returns false, and leaves the
 * pointer as it was, if Visor is absent or lacks it. */
static inline bool visor_load_function(const VisorApi* api, const char* name, void* function) {
    if (api->library == NULL) return false;
#ifdef _WIN32
    FARPROC found = GetProcAddress((HMODULE)api->library, name);
#else
    void* found = dlsym(api->library, name);
#endif
    if (found != NULL) memcpy(function, &found, sizeof found);
    return found != NULL;
}

/* Loads the library at `path`, which is UTF-8; null means the one that the system finds. It is never unloaded.
 * Returns false if there is none, and every member then does nothing. */
static inline bool visor_load(VisorApi* api, const char* path) {
#ifdef _WIN32
    wchar_t wide[4096];
    api->library = MultiByteToWideChar(CP_UTF8, 0, path != NULL ? path : "visor.dll", -1, wide, 4096) != 0
                       ? (void*)LoadLibraryW(wide)
                       : NULL;
#else
    api->library = dlopen(path != NULL ? path : "libvisor.so.1", RTLD_NOW);
#endif
    bool complete = true;
#define VISOR_DETAIL_FIND(result, name, parameters, absent) \
    api->name = visor_detail_absent_##name;                 \
    complete = visor_load_function(api, "visor_" #name, &api->name) && complete;
    VISOR_DETAIL_LOADED(VISOR_DETAIL_FIND)
    return complete;
}

#endif

/* Visor's C99 interface: zones, frames, plots, messages and the life of a recording.
 *
 * Use the macros: without VISOR_ENABLE they compile to nothing, leave their arguments unevaluated
 * and need no library. Every function may be called from any thread at any time, but not from a
 * signal handler. Strings are UTF-8 and are copied; a null string is an empty one. */
#ifndef VISOR_VISOR_H
#define VISOR_VISOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define VISOR_API __attribute__((visibility("default")))
#define VISOR_DETAIL_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define VISOR_API
#define VISOR_DETAIL_PRINTF(string, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Recording ---- */

typedef enum VisorOverlayMode { VISOR_OVERLAY_HIDDEN, VISOR_OVERLAY_HUD, VISOR_OVERLAY_TIMELINE } VisorOverlayMode;

/* Each member has an environment variable, which wins when it is set. */
typedef struct VisorSettings {
    uint32_t size;            /* sizeof(VisorSettings) */
    VisorOverlayMode overlay; /* VISOR_OVERLAY: what shows at start */
    uint32_t history_mb;      /* VISOR_HISTORY_MB: budget for the history, 4 to 65,536 */
    uint32_t pool_mb;         /* VISOR_POOL_MB: room for events that the collector has yet to read, 1 to 1,024 */
    double frame_budget_ms;   /* VISOR_FRAME_BUDGET_MS: longer frames are drawn as over budget */
    const char* output;       /* VISOR_OUTPUT: write the whole run to this file as it happens */
    const char* capture_dir;  /* VISOR_CAPTURE_DIR: where saved histories go */
    const char* keys;         /* VISOR_KEYS: such as "cycle=F7,inspect=Shift+F7,save=F6" */
} VisorSettings;

/* Fills the first `size` bytes of `settings`. Pass sizeof(VisorSettings). */
VISOR_API void visor_default_settings(VisorSettings* settings, size_t size);

/* Starts recording; null means the defaults. Without this call, recording starts on first use.
 * Returns false, with the cause on stderr, if a setting is bad or a recording is running already. */
VISOR_API bool visor_start(const VisorSettings* settings);

/* Ends the recording, completes its files and joins Visor's threads. Exit does the same. */
VISOR_API void visor_stop(void);

/* Keeps Visor from starting by itself: it has no thread and no memory, and ignores the environment,
 * until visor_start. VISOR_STAY_DORMANT() does this before the program's static constructors run. */
VISOR_API void visor_stay_dormant(void);
/* That macro defines this. Visor looks for it, since a program's libraries are initialised before it is. */
VISOR_API void visor_detail_stay_dormant(void);

/* Counts as a first use. */
VISOR_API bool visor_is_recording(void);

/* Saves the history in the background, to `path` or, if that is null, to a new file in the capture
 * folder. Returns false if nothing is being recorded or too many saves are waiting. */
VISOR_API bool visor_save(const char* path);

/* ---- Zones ---- */

/* The thread is waiting rather than working: for the GPU, for vsync, for a job. */
#define VISOR_SITE_WAITING 1u

/* A place in the source. It must be writable, and `id` must start at 0: Visor keeps its id there. */
typedef struct VisorSite {
    const char* name; /* null: use the function's */
    const char* function;
    const char* file;
    uint32_t line;
    uint32_t color;    /* 0xRRGGBB, or 0 for a colour that follows from the name */
    uint32_t category; /* bits that the game assigns; 0 is always on */
    uint32_t flags;
    uint32_t id;
} VisorSite;

/* An open zone, or 0 for one that is not being recorded, which every call accepts and ignores. */
typedef uint32_t VisorZone;

/* As a size: the string ends at its NUL. */
#define VISOR_TERMINATED SIZE_MAX

VISOR_API VisorZone visor_zone_begin(VisorSite* site);
/* For a site that is known only at run time. Equal names and locations share one site. */
VISOR_API VisorZone visor_zone_begin_dynamic(const char* name, size_t name_size, const char* function,
                                             size_t function_size, const char* file, size_t file_size, uint32_t line);
/* Zones end in reverse order, on the thread or fiber where they began. */
VISOR_API void visor_zone_end(VisorZone zone);

/* These describe one open zone; statistics still go by its site. Texts add up, a line for each. */
VISOR_API void visor_zone_text(VisorZone zone, const char* text, size_t size);
VISOR_API void visor_zone_textf(VisorZone zone, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);
VISOR_API void visor_zone_name(VisorZone zone, const char* name, size_t size);
VISOR_API void visor_zone_namef(VisorZone zone, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);
VISOR_API void visor_zone_value(VisorZone zone, int64_t value);
VISOR_API void visor_zone_color(VisorZone zone, uint32_t color);

/* A zone is recorded if its category is 0 or shares a bit with `mask`. At first all bits are set. */
VISOR_API void visor_set_categories(uint32_t mask);

/* ---- Threads, frames, plots and messages ---- */

VISOR_API void visor_thread_name(const char* name);

/* From here to visor_fiber_leave or the next enter, this thread's zones belong to the fiber.
 * `fiber` is any non-zero number that tells it from the others, such as its address. */
VISOR_API void visor_fiber_enter(uint64_t fiber, const char* name);
VISOR_API void visor_fiber_leave(void);

/* Ends a frame and begins the next. A null name means the main frames, which the HUD shows. */
VISOR_API void visor_frame(const char* name);
/* For frames with pauses between them, such as an audio callback's. */
VISOR_API void visor_frame_begin(const char* name);
VISOR_API void visor_frame_end(const char* name);

VISOR_API void visor_plot(const char* name, double value);

typedef enum VisorSeverity {
    VISOR_SEVERITY_TRACE,
    VISOR_SEVERITY_DEBUG,
    VISOR_SEVERITY_INFO,
    VISOR_SEVERITY_WARNING,
    VISOR_SEVERITY_ERROR,
    VISOR_SEVERITY_FATAL
} VisorSeverity;

VISOR_API void visor_message(VisorSeverity severity, const char* text, size_t size);
VISOR_API void visor_messagef(VisorSeverity severity, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);

#ifdef __cplusplus
}
#endif

/* ---- Macros ---- */

/* Zones whose category shares no bit with this mask are compiled out. */
#ifndef VISOR_CATEGORIES
#define VISOR_CATEGORIES 0xFFFFFFFFu
#endif

#define VISOR_DETAIL_PASTE(a, b) a##b
#define VISOR_DETAIL_JOIN(a, b) VISOR_DETAIL_PASTE(a, b)

#ifdef VISOR_ENABLE

#include "detail/writer.h"

#define VISOR_DETAIL_CALL(call) call
#ifdef __cplusplus
/* C++ would accept a name that varies, and keep the first. Such a zone needs the DYNAMIC macro. */
#define VISOR_DETAIL_SITE(site, name, color, category, flags)                                                     \
    static constexpr VisorSite VISOR_DETAIL_JOIN(site, _must_be_constant) = {name,  __func__, __FILE__, __LINE__, \
                                                                             color, category, flags,    0};       \
    static VisorSite site = VISOR_DETAIL_JOIN(site, _must_be_constant)
#else
#define VISOR_DETAIL_SITE(site, name, color, category, flags) \
    static VisorSite site = {name, __func__, __FILE__, __LINE__, color, category, flags, 0}
#endif
#define VISOR_DETAIL_BEGIN(site, category) \
    ((category) == 0 || (VISOR_CATEGORIES & (category)) != 0 ? visor_detail_begin(&(site), category) : 0u)
#define VISOR_DETAIL_ZONE(zone, name, color, category, flags)           \
    VISOR_DETAIL_SITE(visor_site_##zone, name, color, category, flags); \
    const VisorZone zone = VISOR_DETAIL_BEGIN(visor_site_##zone, category)

#define VISOR_ZONE_BEGIN_DYNAMIC(zone, name)                                                                          \
    const VisorZone zone = visor_zone_begin_dynamic(name, VISOR_TERMINATED, __func__, sizeof(__func__) - 1, __FILE__, \
                                                    sizeof(__FILE__) - 1, __LINE__)

/* At file scope, once in the program, followed by a semicolon. */
#define VISOR_STAY_DORMANT()                                                 \
    __attribute__((constructor(101))) void visor_detail_stay_dormant(void) { \
        visor_stay_dormant();                                                \
    }                                                                        \
    struct VisorSite

#else

#define VISOR_DETAIL_CALL(call) ((void)0)
#define VISOR_DETAIL_ZONE(zone, name, color, category, flags) ((void)0)
#define VISOR_ZONE_BEGIN_DYNAMIC(zone, name) ((void)0)
#define VISOR_STAY_DORMANT() struct VisorSite

#endif

/* Each declares the variable `zone`. Except for DYNAMIC, the other arguments are constants. */
#define VISOR_ZONE_BEGIN(zone, name) VISOR_DETAIL_ZONE(zone, name, 0, 0, 0)
#define VISOR_ZONE_BEGIN_EX(zone, name, color, category) VISOR_DETAIL_ZONE(zone, name, color, category, 0)
#define VISOR_WAIT_BEGIN(zone, name) VISOR_DETAIL_ZONE(zone, name, 0, 0, VISOR_SITE_WAITING)
#define VISOR_ZONE_END(zone) VISOR_DETAIL_CALL(visor_detail_end(zone))

#define VISOR_ZONE_TEXT(zone, text) VISOR_DETAIL_CALL(visor_zone_text(zone, text, VISOR_TERMINATED))
#define VISOR_ZONE_TEXTF(zone, ...) VISOR_DETAIL_CALL(visor_zone_textf(zone, __VA_ARGS__))
#define VISOR_ZONE_NAME(zone, name) VISOR_DETAIL_CALL(visor_zone_name(zone, name, VISOR_TERMINATED))
#define VISOR_ZONE_NAMEF(zone, ...) VISOR_DETAIL_CALL(visor_zone_namef(zone, __VA_ARGS__))
#define VISOR_ZONE_VALUE(zone, value) VISOR_DETAIL_CALL(visor_zone_value(zone, value))
#define VISOR_ZONE_COLOR(zone, color) VISOR_DETAIL_CALL(visor_zone_color(zone, color))
#define VISOR_SET_CATEGORIES(mask) VISOR_DETAIL_CALL(visor_set_categories(mask))

#define VISOR_SAVE(path) VISOR_DETAIL_CALL((void)visor_save(path))

#define VISOR_THREAD_NAME(name) VISOR_DETAIL_CALL(visor_thread_name(name))
#define VISOR_FIBER_ENTER(fiber, name) VISOR_DETAIL_CALL(visor_fiber_enter(fiber, name))
#define VISOR_FIBER_LEAVE() VISOR_DETAIL_CALL(visor_fiber_leave())

#define VISOR_FRAME() VISOR_DETAIL_CALL(visor_frame(NULL))
#define VISOR_FRAME_NAMED(name) VISOR_DETAIL_CALL(visor_frame(name))
#define VISOR_FRAME_BEGIN(name) VISOR_DETAIL_CALL(visor_frame_begin(name))
#define VISOR_FRAME_END(name) VISOR_DETAIL_CALL(visor_frame_end(name))

#define VISOR_PLOT(name, value) VISOR_DETAIL_CALL(visor_plot(name, value))
#define VISOR_MESSAGE(severity, text) VISOR_DETAIL_CALL(visor_message(severity, text, VISOR_TERMINATED))
#define VISOR_MESSAGEF(severity, ...) VISOR_DETAIL_CALL(visor_messagef(severity, __VA_ARGS__))

#endif

/* Visor's C99 interface: the life of a recording, and all that a game can mark.
 *
 * Use the macros: without VISOR_ENABLE they compile to nothing, leave their arguments unevaluated
 * and need no library. Every function may be called from any thread at any time, but not from a
 * signal handler. Strings are UTF-8 and are copied; a null string is an empty one. */
#ifndef VISOR_VISOR_H
#define VISOR_VISOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define VISOR_DETAIL_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define VISOR_DETAIL_EXPORT __attribute__((visibility("default")))
#else
#define VISOR_DETAIL_EXPORT
#endif

#if defined(_WIN32) && !defined(VISOR_DETAIL_LIBRARY)
#define VISOR_API __declspec(dllimport)
#else
#define VISOR_API VISOR_DETAIL_EXPORT
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define VISOR_DETAIL_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define VISOR_DETAIL_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define VISOR_DETAIL_PRINTF(string, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Recording ---- */

typedef enum VisorOverlayMode { VISOR_OVERLAY_HIDDEN, VISOR_OVERLAY_HUD, VISOR_OVERLAY_TIMELINE } VisorOverlayMode;

/* Each member has an environment variable, which wins when it is set. */
typedef struct VisorSettings {
    uint32_t size;              /* sizeof(VisorSettings) */
    VisorOverlayMode overlay;   /* VISOR_OVERLAY: what shows at start */
    uint32_t history_mb;        /* VISOR_HISTORY_MB: budget for the history, 4 to 65,536 */
    uint32_t pool_mb;           /* VISOR_POOL_MB: room for events that the collector has yet to read, 1 to 1,024 */
    double frame_budget_ms;     /* VISOR_FRAME_BUDGET_MS: longer frames are drawn as over budget */
    const char* output;         /* VISOR_OUTPUT: write the whole run to this file as it happens */
    const char* capture_dir;    /* VISOR_CAPTURE_DIR: where saved histories go */
    const char* keys;           /* VISOR_KEYS: such as "cycle=F7,inspect=Shift+F7,save=F6" */
    double hitch_ms;            /* VISOR_HITCH_MS: save a capture around any longer frame; 0 saves none */
    double watchdog_ms;         /* VISOR_WATCHDOG_MS: save a capture when no frame ends for this long; 0 saves none */
    uint32_t hitch_disk_mb;     /* VISOR_HITCH_DISK_MB: the most that each of those kinds takes in the folder */
    uint32_t crash_capture;     /* VISOR_CRASH_CAPTURE: 0 leaves the fault signals alone */
    int32_t collector_priority; /* VISOR_COLLECTOR_PRIORITY: a nice value, -20 to 19; 0 keeps the game's */
    int32_t collector_core;     /* VISOR_COLLECTOR_CORE: the one core to run on; -1 keeps the game's */
    const char* listen;         /* VISOR_LISTEN: PORT or HOST:PORT for desktop viewers */
    const char* token;          /* VISOR_TOKEN: what a viewer must know; needed for any address but loopback */
    uint32_t sample_hz;         /* VISOR_SAMPLE_HZ: see visor_sample */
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
VISOR_DETAIL_EXPORT void visor_detail_stay_dormant(void);

/* Counts as a first use. */
VISOR_API bool visor_is_recording(void);

/* Saves the history in the background, to `path` or, if that is null, to a new file in the capture
 * folder. Returns false if nothing is being recorded or too many saves are waiting. */
VISOR_API bool visor_save(const char* path);

/* While paused, only what later events depend on is recorded: allocations, sections, and the ends of what is open. */
VISOR_API void visor_pause(void);
VISOR_API void visor_resume(void);

/* Lets desktop viewers connect to this recording, at "PORT" or "HOST:PORT", in place of any earlier address.
 * Null means a free port on loopback, unless it is listening already. Returns the port, or 0 with the cause
 * on stderr. */
VISOR_API uint16_t visor_listen(const char* address);
/* Closes the port, and disconnects the viewers. */
VISOR_API void visor_stop_listening(void);

/* ---- Hitches and playtests ---- */

/* Takes the present frame for a hitch: it is explained and pinned, and a capture is saved around it. */
VISOR_API void visor_hitch(void);

VISOR_API void visor_bookmark(const char* text);

/* Something that each capture says about the run, such as the build or the map. A null value removes it. */
VISOR_API void visor_tag(const char* name, const char* value);

typedef enum VisorSaveReason { VISOR_SAVED_ON_REQUEST, VISOR_SAVED_FOR_HITCH, VISOR_SAVED_FOR_STALL } VisorSaveReason;
typedef void (*VisorSavedCallback)(const char* path, VisorSaveReason reason, void* user);

/* `callback` runs on a thread of Visor's when a capture is whole, and later saves wait for it. Null
 * removes it. Once this returns, the previous callback is not running, unless it is the caller. */
VISOR_API void visor_on_saved(VisorSavedCallback callback, void* user);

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

/* The most that the CPU or GPU zones of this name should take in a frame, together. 0 removes it. */
VISOR_API void visor_zone_budget(const char* name, double ms);

/* ---- Call stacks and sampling ---- */

/* Takes up to `depth` frames of the call stack, at most 128, for the zone, allocation or message that the
 * thread records next. */
VISOR_API void visor_stack(uint32_t depth);

/* Samples the stack of each running thread so often, up to 10,000 times a second. 0 stops it. It takes effect
 * within a tenth of a second; if the system forbids it, a message says what to change. */
VISOR_API void visor_sample(uint32_t hz);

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

/* A picture of the present main frame, or of one up to 15 before it. Pixels are 4 bytes: red, green,
 * blue and one that is ignored. `top_row` is `pitch` bytes from the next; that may be negative. */
VISOR_API void visor_frame_image(const void* top_row, uint32_t width, uint32_t height, ptrdiff_t pitch,
                                 uint32_t frames_ago);

/* ---- Locks ---- */

/* `lock` is the lock's address, and `site` gives its name. Call `waiting` before blocking, then
 * `acquired` or `gave_up`; a try that succeeds needs only `acquired`. Call `releasing` before the unlock. */
VISOR_API void visor_lock_waiting(VisorSite* site, const volatile void* lock, bool shared);
VISOR_API void visor_lock_acquired(VisorSite* site, const volatile void* lock, bool shared);
VISOR_API void visor_lock_gave_up(const volatile void* lock);
VISOR_API void visor_lock_releasing(const volatile void* lock);

/* ---- Memory ---- */

/* Sites of one name are one pool, and null is the pool "heap". Call `alloc` after allocating and
 * `free` before freeing. A null address is ignored. */
VISOR_API void visor_memory_alloc(VisorSite* pool, uintptr_t address, size_t size);
VISOR_API void visor_memory_free(VisorSite* pool, uintptr_t address);
/* Frees all that the pool holds, as when an arena is reset. */
VISOR_API void visor_memory_discard(VisorSite* pool);

/* ---- Spans, flows and sections ---- */

/* Unlike zones, these need not nest, and may end on any thread. 0 is one that is not being recorded. */
typedef uint64_t VisorSpan;
typedef uint64_t VisorSection;

/* Work that outlasts a scope, such as a request. `text` describes this one, and may be null. */
VISOR_API VisorSpan visor_span_begin(VisorSite* site, const char* text);
VISOR_API void visor_span_end(VisorSpan span);

/* A stretch of the game, such as a level, to which statistics can be limited. */
VISOR_API VisorSection visor_section_begin(const char* category, const char* label);
VISOR_API void visor_section_end(VisorSection section);

/* A job's way from its queue to its end. `job` is any number that no other unfinished job has, such
 * as its address; `group` is 0, or a number shared by jobs that are waited for together. Call `submit`
 * before another thread can take the job, and `end` before a waiter can see that it is done. */
VISOR_API void visor_flow_submit(VisorSite* site, uint64_t job, uint64_t group);
VISOR_API void visor_flow_begin(uint64_t job);
VISOR_API void visor_flow_end(uint64_t job);
/* These say what the thread's present or next waiting zone is for. */
VISOR_API void visor_flow_await_job(uint64_t job);
VISOR_API void visor_flow_await_group(uint64_t group);

/* ---- Parameters ---- */

/* Each declares a parameter at the first call with its name, and returns what the viewer has made of it. */
VISOR_API int32_t visor_parameter_int(const char* name, int32_t initial, int32_t least, int32_t most);
VISOR_API bool visor_parameter_bool(const char* name, bool initial);
/* True once for each press of its button. */
VISOR_API bool visor_parameter_trigger(const char* name);

/* ---- The game's own statistics ---- */

/* Both cover about the last second of frames. */
typedef struct VisorFrameStats {
    uint64_t frames;
    uint64_t hitches; /* since the recording began */
    double mean_ms;
    double max_ms;
    double cpu_ms; /* the mean, less waiting zones */
    double gpu_ms; /* the mean; 0 without GPU zones */
} VisorFrameStats;

/* Of all the CPU zones that have one name. */
typedef struct VisorZoneStats {
    double count_per_frame;
    double ms_per_frame;
    double self_ms_per_frame;
    double max_ms; /* of one zone */
} VisorZoneStats;

/* Each fills the first `size` bytes of `stats`; pass its sizeof. Neither waits: from the first call on, the
 * figures are made in the background ten times a second. Each gives zeros and returns false if there are none yet. */
VISOR_API bool visor_frame_stats(VisorFrameStats* stats, size_t size);
VISOR_API bool visor_zone_stats(const char* name, VisorZoneStats* stats, size_t size);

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
/* Under MSVC's Edit and Continue, __LINE__ is a constant only when it is pasted. */
#define VISOR_DETAIL_LINE VISOR_DETAIL_JOIN(__LINE__, u)

#ifdef VISOR_ENABLE

#include "detail/writer.h"

#define VISOR_DETAIL_CALL(call) call
#ifdef __cplusplus
/* C++ would accept a name that varies, and keep the first. Such a zone needs the DYNAMIC macro. */
#define VISOR_DETAIL_SITE(site, name, color, category, flags)                                                \
    static constexpr VisorSite VISOR_DETAIL_JOIN(                                                            \
        site, _must_be_constant) = {/* NOLINTNEXTLINE(bugprone-lambda-function-name) */                      \
                                    name, __func__, __FILE__, VISOR_DETAIL_LINE, color, category, flags, 0}; \
    static VisorSite site = VISOR_DETAIL_JOIN(site, _must_be_constant)
#else
#define VISOR_DETAIL_SITE(site, name, color, category, flags) \
    static VisorSite site = {name, __func__, __FILE__, VISOR_DETAIL_LINE, color, category, flags, 0}
#endif
#define VISOR_DETAIL_BEGIN(site, category) \
    ((category) == 0 || (VISOR_CATEGORIES & (category)) != 0 ? visor_detail_begin(&(site), category) : 0u)
#define VISOR_DETAIL_ZONE(zone, name, color, category, flags)           \
    VISOR_DETAIL_SITE(visor_site_##zone, name, color, category, flags); \
    const VisorZone zone = VISOR_DETAIL_BEGIN(visor_site_##zone, category)

#define VISOR_ZONE_BEGIN_DYNAMIC(zone, name)                                                                          \
    const VisorZone zone = visor_zone_begin_dynamic(name, VISOR_TERMINATED, __func__, sizeof(__func__) - 1, __FILE__, \
                                                    sizeof(__FILE__) - 1, __LINE__)

#define VISOR_DETAIL_VALUE(call, otherwise) call
/* `call` may use `visor_site`. */
#define VISOR_DETAIL_AT_SITE(name, call)              \
    do {                                              \
        VISOR_DETAIL_SITE(visor_site, name, 0, 0, 0); \
        call;                                         \
    } while (0)

/* At file scope, once in the program, followed by a semicolon. */
#define VISOR_STAY_DORMANT()                                       \
    VISOR_DETAIL_RUNS_EARLY void visor_detail_stay_dormant(void) { \
        visor_stay_dormant();                                      \
    }                                                              \
    struct VisorSite
#if defined(_MSC_VER)
/* The C runtime calls the pointers in this section just before the static constructors. */
#pragma section(".CRT$XCT", read)
#define VISOR_DETAIL_RUNS_EARLY                                                                  \
    VISOR_DETAIL_EXPORT __declspec(allocate(".CRT$XCT")) void (*visor_detail_runs_early)(void) = \
        visor_detail_stay_dormant;                                                               \
    VISOR_DETAIL_EXPORT
#else
#define VISOR_DETAIL_RUNS_EARLY __attribute__((constructor(101))) VISOR_DETAIL_EXPORT
#endif

#else

#define VISOR_DETAIL_CALL(call) ((void)0)
#define VISOR_DETAIL_ZONE(zone, name, color, category, flags) ((void)0)
#define VISOR_ZONE_BEGIN_DYNAMIC(zone, name) ((void)0)
#define VISOR_DETAIL_VALUE(call, otherwise) (otherwise)
#define VISOR_DETAIL_AT_SITE(name, call) ((void)0)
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
#define VISOR_ZONE_BUDGET(name, ms) VISOR_DETAIL_CALL(visor_zone_budget(name, ms))

#define VISOR_STACK(depth) VISOR_DETAIL_CALL(visor_stack(depth))
#define VISOR_SAMPLE(hz) VISOR_DETAIL_CALL(visor_sample(hz))

#define VISOR_SAVE(path) VISOR_DETAIL_CALL((void)visor_save(path))
#define VISOR_PAUSE() VISOR_DETAIL_CALL(visor_pause())
#define VISOR_RESUME() VISOR_DETAIL_CALL(visor_resume())
#define VISOR_HITCH() VISOR_DETAIL_CALL(visor_hitch())
#define VISOR_BOOKMARK(text) VISOR_DETAIL_CALL(visor_bookmark(text))
#define VISOR_TAG(name, value) VISOR_DETAIL_CALL(visor_tag(name, value))
#define VISOR_ON_SAVED(...) VISOR_DETAIL_CALL(visor_on_saved(__VA_ARGS__))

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
#define VISOR_FRAME_IMAGE(top_row, width, height, pitch, frames_ago) \
    VISOR_DETAIL_CALL(visor_frame_image(top_row, width, height, pitch, frames_ago))

/* Below, the name of a lock, a pool, a span or a flow is a constant. */
#define VISOR_LOCK_WAITING(name, lock, shared) VISOR_DETAIL_AT_SITE(name, visor_lock_waiting(&visor_site, lock, shared))
#define VISOR_LOCK_ACQUIRED(name, lock, shared) \
    VISOR_DETAIL_AT_SITE(name, visor_lock_acquired(&visor_site, lock, shared))
#define VISOR_LOCK_GAVE_UP(lock) VISOR_DETAIL_CALL(visor_lock_gave_up(lock))
#define VISOR_LOCK_RELEASING(lock) VISOR_DETAIL_CALL(visor_lock_releasing(lock))

/* `address` is a pointer, or a number such as an offset into GPU memory. */
#define VISOR_ALLOC(address, size) VISOR_DETAIL_CALL(visor_memory_alloc(NULL, (uintptr_t)(address), size))
#define VISOR_FREE(address) VISOR_DETAIL_CALL(visor_memory_free(NULL, (uintptr_t)(address)))
#define VISOR_ALLOC_IN(pool, address, size) \
    VISOR_DETAIL_AT_SITE(pool, visor_memory_alloc(&visor_site, (uintptr_t)(address), size))
#define VISOR_FREE_IN(pool, address) VISOR_DETAIL_AT_SITE(pool, visor_memory_free(&visor_site, (uintptr_t)(address)))
#define VISOR_DISCARD(pool) VISOR_DETAIL_AT_SITE(pool, visor_memory_discard(&visor_site))

/* `span` and `section` are the game's variables, which BEGIN sets. */
#define VISOR_SPAN_BEGIN(span, name, text) VISOR_DETAIL_AT_SITE(name, (span) = visor_span_begin(&visor_site, text))
#define VISOR_SPAN_END(span) VISOR_DETAIL_VALUE(visor_span_end(span), (void)sizeof(span))
#define VISOR_SECTION_BEGIN(section, category, label) \
    VISOR_DETAIL_CALL((void)((section) = visor_section_begin(category, label)))
#define VISOR_SECTION_END(section) VISOR_DETAIL_VALUE(visor_section_end(section), (void)sizeof(section))

/* A job or a group is a number or a pointer. */
#define VISOR_FLOW_SUBMIT(name, job, group) \
    VISOR_DETAIL_AT_SITE(name, visor_flow_submit(&visor_site, (uint64_t)(job), (uint64_t)(group)))
#define VISOR_FLOW_BEGIN(job) VISOR_DETAIL_CALL(visor_flow_begin((uint64_t)(job)))
#define VISOR_FLOW_END(job) VISOR_DETAIL_CALL(visor_flow_end((uint64_t)(job)))
#define VISOR_FLOW_AWAIT_JOB(job) VISOR_DETAIL_CALL(visor_flow_await_job((uint64_t)(job)))
#define VISOR_FLOW_AWAIT_GROUP(group) VISOR_DETAIL_CALL(visor_flow_await_group((uint64_t)(group)))

/* Without VISOR_ENABLE these are `initial`, or false. */
#define VISOR_PARAMETER_INT(name, initial, least, most) \
    VISOR_DETAIL_VALUE(visor_parameter_int(name, initial, least, most), initial)
#define VISOR_PARAMETER_BOOL(name, initial) VISOR_DETAIL_VALUE(visor_parameter_bool(name, initial), initial)
#define VISOR_PARAMETER_TRIGGER(name) VISOR_DETAIL_VALUE(visor_parameter_trigger(name), false)
#define VISOR_FRAME_STATS(stats) VISOR_DETAIL_VALUE(visor_frame_stats(stats, sizeof *(stats)), false)
#define VISOR_ZONE_STATS(name, stats) VISOR_DETAIL_VALUE(visor_zone_stats(name, stats, sizeof *(stats)), false)

#endif

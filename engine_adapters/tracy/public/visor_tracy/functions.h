/* Tracy's C functions, as TracyClient.cpp defines them (C99). Not for direct use.
 *
 * Some changed under the same names. VISOR_TRACY_VERSION 13 gives those of Tracy 0.11 to 0.13; the default is 14. */
#ifndef VISOR_TRACY_FUNCTIONS_H
#define VISOR_TRACY_FUNCTIONS_H

#include "common.h"

#ifndef VISOR_TRACY_VERSION
#define VISOR_TRACY_VERSION 14
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Life, threads and frames ---- */

VISOR_TRACY_API void ___tracy_startup_profiler(void);
VISOR_TRACY_API void ___tracy_shutdown_profiler(void);
VISOR_TRACY_API int32_t ___tracy_profiler_started(void);
VISOR_TRACY_API int32_t ___tracy_connected(void);
VISOR_TRACY_API int64_t ___tracy_get_time(void);
VISOR_TRACY_API int ___tracy_begin_sampling_profiling(void);
VISOR_TRACY_API void ___tracy_end_sampling_profiling(void);

VISOR_TRACY_API void ___tracy_set_thread_name(const char* name);
VISOR_TRACY_API void ___tracy_fiber_enter(const char* name);
VISOR_TRACY_API void ___tracy_fiber_leave(void);

VISOR_TRACY_API void ___tracy_emit_frame_mark(const char* name);
VISOR_TRACY_API void ___tracy_emit_frame_mark_start(const char* name);
VISOR_TRACY_API void ___tracy_emit_frame_mark_end(const char* name);
VISOR_TRACY_API void ___tracy_emit_frame_image(const void* pixels, uint16_t width, uint16_t height, uint8_t frames_ago,
                                               int32_t flip);

/* ---- Zones ---- */

struct ___tracy_source_location_data {
    const char* name;
    const char* function;
    const char* file;
    uint32_t line;
    uint32_t color;
};

struct ___tracy_c_zone_context {
    uint32_t id; /* a VisorZone */
    int32_t active;
#ifdef VISOR_TRACY_WIDE_CONTEXT /* as in an on-demand build of Tracy 0.14 */
    uint64_t connectionId;
#endif
};

typedef struct ___tracy_c_zone_context TracyCZoneCtx;

/* The result is a site's id: nothing is allocated, and it is good for any number of zones. */
VISOR_TRACY_API uint64_t ___tracy_alloc_srcloc(uint32_t line, const char* file, size_t file_size, const char* function,
                                               size_t function_size, uint32_t color);
VISOR_TRACY_API uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char* file, size_t file_size,
                                                    const char* function, size_t function_size, const char* name,
                                                    size_t name_size, uint32_t color);

VISOR_TRACY_API TracyCZoneCtx ___tracy_emit_zone_begin(const struct ___tracy_source_location_data* location,
                                                       int32_t active);
VISOR_TRACY_API TracyCZoneCtx ___tracy_emit_zone_begin_callstack(const struct ___tracy_source_location_data* location,
                                                                 int32_t depth, int32_t active);
VISOR_TRACY_API TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active);
VISOR_TRACY_API TracyCZoneCtx ___tracy_emit_zone_begin_alloc_callstack(uint64_t location, int32_t depth,
                                                                       int32_t active);
VISOR_TRACY_API void ___tracy_emit_zone_end(TracyCZoneCtx zone);
VISOR_TRACY_API void ___tracy_emit_zone_text(TracyCZoneCtx zone, const char* text, size_t size);
VISOR_TRACY_API void ___tracy_emit_zone_name(TracyCZoneCtx zone, const char* name, size_t size);
VISOR_TRACY_API void ___tracy_emit_zone_text_fmt(TracyCZoneCtx zone, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);
VISOR_TRACY_API void ___tracy_emit_zone_name_fmt(TracyCZoneCtx zone, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);
VISOR_TRACY_API void ___tracy_emit_zone_color(TracyCZoneCtx zone, uint32_t color);
VISOR_TRACY_API void ___tracy_emit_zone_value(TracyCZoneCtx zone, uint64_t value);

/* ---- Memory ---- */

#if VISOR_TRACY_VERSION < 14
#define VISOR_TRACY_SECURE , int32_t
#else
#define VISOR_TRACY_SECURE
#endif

VISOR_TRACY_API void ___tracy_emit_memory_alloc(const void* address, size_t size VISOR_TRACY_SECURE);
VISOR_TRACY_API void ___tracy_emit_memory_alloc_callstack(const void* address, size_t size,
                                                          int32_t depth VISOR_TRACY_SECURE);
VISOR_TRACY_API void ___tracy_emit_memory_alloc_named(const void* address, size_t size VISOR_TRACY_SECURE,
                                                      const char* pool);
VISOR_TRACY_API void ___tracy_emit_memory_alloc_callstack_named(const void* address, size_t size,
                                                                int32_t depth VISOR_TRACY_SECURE, const char* pool);
VISOR_TRACY_API void ___tracy_emit_memory_free(const void* address VISOR_TRACY_SECURE);
VISOR_TRACY_API void ___tracy_emit_memory_free_callstack(const void* address, int32_t depth VISOR_TRACY_SECURE);
VISOR_TRACY_API void ___tracy_emit_memory_free_named(const void* address VISOR_TRACY_SECURE, const char* pool);
VISOR_TRACY_API void ___tracy_emit_memory_free_callstack_named(const void* address, int32_t depth VISOR_TRACY_SECURE,
                                                               const char* pool);
VISOR_TRACY_API void ___tracy_emit_memory_discard(const char* pool VISOR_TRACY_SECURE);
VISOR_TRACY_API void ___tracy_emit_memory_discard_callstack(const char* pool VISOR_TRACY_SECURE, int32_t depth);

/* ---- Plots and messages ---- */

VISOR_TRACY_API void ___tracy_emit_plot(const char* name, double value);
VISOR_TRACY_API void ___tracy_emit_plot_float(const char* name, float value);
VISOR_TRACY_API void ___tracy_emit_plot_int(const char* name, int64_t value);
VISOR_TRACY_API void ___tracy_emit_plot_config(const char* name, int32_t format, int32_t step, int32_t fill,
                                               uint32_t color);

VISOR_TRACY_API void ___tracy_emit_message_appinfo(const char* text, size_t size);
/* From 0.14 on. */
VISOR_TRACY_API void ___tracy_emit_logString(int8_t severity, int32_t color, int32_t depth, size_t size,
                                             const char* text);
VISOR_TRACY_API void ___tracy_emit_logStringL(int8_t severity, int32_t color, int32_t depth, const char* text);
/* Up to 0.13. */
VISOR_TRACY_API void ___tracy_emit_message(const char* text, size_t size, int32_t depth);
VISOR_TRACY_API void ___tracy_emit_messageL(const char* text, int32_t depth);
VISOR_TRACY_API void ___tracy_emit_messageC(const char* text, size_t size, uint32_t color, int32_t depth);
VISOR_TRACY_API void ___tracy_emit_messageLC(const char* text, uint32_t color, int32_t depth);

/* ---- Locks ---- */

typedef struct __tracy_lockable_context_data* TracyCLockCtx;
typedef struct __tracy_shared_lockable_context_data* TracyCSharedLockCtx;

VISOR_TRACY_API TracyCLockCtx ___tracy_announce_lockable_ctx(const struct ___tracy_source_location_data* location);
VISOR_TRACY_API void ___tracy_terminate_lockable_ctx(TracyCLockCtx lock);
VISOR_TRACY_API void ___tracy_mark_lockable_ctx(TracyCLockCtx lock,
                                                const struct ___tracy_source_location_data* location);
VISOR_TRACY_API void ___tracy_custom_name_lockable_ctx(TracyCLockCtx lock, const char* name, size_t size);
VISOR_TRACY_API int32_t ___tracy_before_lock_lockable_ctx(TracyCLockCtx lock);
VISOR_TRACY_API void ___tracy_after_lock_lockable_ctx(TracyCLockCtx lock);
VISOR_TRACY_API void ___tracy_after_try_lock_lockable_ctx(TracyCLockCtx lock, int32_t acquired);
VISOR_TRACY_API void ___tracy_after_unlock_lockable_ctx(TracyCLockCtx lock);

VISOR_TRACY_API TracyCSharedLockCtx
___tracy_announce_shared_lockable_ctx(const struct ___tracy_source_location_data* location);
VISOR_TRACY_API void ___tracy_terminate_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API void ___tracy_mark_shared_lockable_ctx(TracyCSharedLockCtx lock,
                                                       const struct ___tracy_source_location_data* location);
VISOR_TRACY_API void ___tracy_custom_name_shared_lockable_ctx(TracyCSharedLockCtx lock, const char* name, size_t size);
VISOR_TRACY_API int32_t ___tracy_before_lock_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API void ___tracy_after_lock_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API void ___tracy_after_try_lock_shared_lockable_ctx(TracyCSharedLockCtx lock, int32_t acquired);
VISOR_TRACY_API void ___tracy_after_unlock_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API int32_t ___tracy_before_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API void ___tracy_after_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock);
VISOR_TRACY_API void ___tracy_after_try_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock, int32_t acquired);
VISOR_TRACY_API void ___tracy_after_unlock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock);

/* ---- GPU zones ---- */

struct ___tracy_gpu_time_data {
    int64_t gpuTime;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_zone_begin_data {
    uint64_t srcloc;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_zone_begin_callstack_data {
    uint64_t srcloc;
    int32_t depth;
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_zone_end_data {
    uint16_t queryId;
    uint8_t context;
};

struct ___tracy_gpu_new_context_data {
    int64_t gpuTime;
    float period;
    uint8_t context;
    uint8_t flags;
    uint8_t type;
};

struct ___tracy_gpu_context_name_data {
    uint8_t context;
    const char* name;
    uint16_t len;
};

struct ___tracy_gpu_calibration_data {
    int64_t gpuTime;
    int64_t cpuDelta;
    uint8_t context;
};

struct ___tracy_gpu_time_sync_data {
    int64_t gpuTime;
    uint8_t context;
};

VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin(struct ___tracy_gpu_zone_begin_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_serial(struct ___tracy_gpu_zone_begin_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_alloc(struct ___tracy_gpu_zone_begin_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_alloc_serial(struct ___tracy_gpu_zone_begin_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_callstack(struct ___tracy_gpu_zone_begin_callstack_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_callstack_serial(struct ___tracy_gpu_zone_begin_callstack_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_alloc_callstack(struct ___tracy_gpu_zone_begin_callstack_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_begin_alloc_callstack_serial(
    struct ___tracy_gpu_zone_begin_callstack_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_end(struct ___tracy_gpu_zone_end_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_zone_end_serial(struct ___tracy_gpu_zone_end_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_time(struct ___tracy_gpu_time_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_time_serial(struct ___tracy_gpu_time_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_new_context(struct ___tracy_gpu_new_context_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_new_context_serial(struct ___tracy_gpu_new_context_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_context_name(struct ___tracy_gpu_context_name_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_context_name_serial(struct ___tracy_gpu_context_name_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_calibration(struct ___tracy_gpu_calibration_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_calibration_serial(struct ___tracy_gpu_calibration_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_time_sync(struct ___tracy_gpu_time_sync_data data);
VISOR_TRACY_API void ___tracy_emit_gpu_time_sync_serial(struct ___tracy_gpu_time_sync_data data);

/* ---- For the C++ macros that have no C function ---- */

VISOR_TRACY_API void visor_tracy_parameter_register(void (*callback)(void* data, uint32_t index, int32_t value),
                                                    void* data);
/* `kind` is a TracyParamType. */
VISOR_TRACY_API void visor_tracy_parameter_setup(uint32_t index, const char* name, int kind, int32_t value);

VISOR_TRACY_API uint32_t visor_tracy_section_enter(uint16_t category, const char* format, ...)
    VISOR_DETAIL_PRINTF(2, 3);
VISOR_TRACY_API void visor_tracy_section_leave(uint32_t section);
VISOR_TRACY_API void visor_tracy_section_setup(uint16_t category, const char* format, ...) VISOR_DETAIL_PRINTF(2, 3);

#ifdef __cplusplus
}
#endif

#endif

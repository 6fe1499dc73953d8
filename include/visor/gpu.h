/* GPU zones for any graphics API: the game writes and reads the timestamps, and Visor puts them on
 * the CPU's clock. vulkan.h and d3d12.h do all of that for games on those APIs.
 *
 * Any thread may call. Every function accepts a null context and ignores it. */
#ifndef VISOR_GPU_H
#define VISOR_GPU_H

#include "visor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One queue's track. It outlives recordings. */
typedef struct VisorGpuContext VisorGpuContext;

typedef struct VisorGpuSettings {
    uint32_t size;       /* sizeof(VisorGpuSettings) */
    uint32_t valid_bits; /* of a timestamp, 1 to 64 */
    double period_ns;    /* the length of a tick */
    const char* name;    /* such as "Graphics" */
    const char* api;     /* such as "OpenGL" */
} VisorGpuSettings;

/* Something that the CPU did: when, and on which thread. Keep it, and hand it back unchanged. */
typedef struct VisorGpuMark {
    int64_t time;
    uint32_t thread;
    uint32_t site; /* for a zone: 0 if it is not being recorded, and so needs no timestamps */
} VisorGpuMark;

typedef struct VisorGpuResult {
    VisorGpuMark zone;
    uint64_t begin; /* raw timestamps */
    uint64_t end;
} VisorGpuResult;

/* Fills the first `size` bytes of `settings`. Pass sizeof(VisorGpuSettings). */
VISOR_API void visor_gpu_default_settings(VisorGpuSettings* settings, size_t size);
/* Returns null, with the cause on stderr, if a setting is bad. */
VISOR_API VisorGpuContext* visor_gpu_create(const VisorGpuSettings* settings);
VISOR_API void visor_gpu_set_name(VisorGpuContext* context, const char* name);
VISOR_API void visor_gpu_destroy(VisorGpuContext* context);

/* Take one where a zone's first timestamp is recorded. */
VISOR_API VisorGpuMark visor_gpu_mark_zone(VisorSite* site);
VISOR_API VisorGpuMark visor_gpu_mark_zone_dynamic(const char* name, size_t name_size, const char* function,
                                                   const char* file, uint32_t line);
/* Take one just before a submit, and just before reading the GPU's clock. */
VISOR_API VisorGpuMark visor_gpu_mark(void);

/* The GPU's clock showed `timestamp` between `before` and this call. Do this about once a second if
 * the API can; otherwise Visor infers the offset from the submits. */
VISOR_API void visor_gpu_calibrate(VisorGpuContext* context, VisorGpuMark before, uint64_t timestamp);

/* All the finished zones of one submit. Of zones with equal timestamps, list the outer one first. */
VISOR_API void visor_gpu_report(VisorGpuContext* context, VisorGpuMark submit, const VisorGpuResult* results,
                                size_t count);
/* Zones of a submit that will have no result. They are counted, and drawn as a gap. */
VISOR_API void visor_gpu_report_lost(VisorGpuContext* context, VisorGpuMark submit, size_t count);

#ifdef __cplusplus
}
#endif

#endif

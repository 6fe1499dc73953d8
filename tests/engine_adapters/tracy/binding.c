/* Calls the C functions as a binding does, by declarations of its own for one version of Tracy. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    uint32_t id;
    int32_t active;
#ifdef ON_DEMAND
    uint64_t connection;
#endif
} Zone;

/* clang-format off */
typedef struct { const char *name, *function, *file; uint32_t line, color; } Location;
typedef struct { int64_t time; float period; uint8_t context, flags, type; } NewContext;
typedef struct { uint8_t context; const char* name; uint16_t size; } ContextName;
typedef struct { uint64_t location; uint16_t query; uint8_t context; } GpuBegin;
typedef struct { uint16_t query; uint8_t context; } GpuEnd;
typedef struct { int64_t time; uint16_t query; uint8_t context; } GpuTime;
/* clang-format on */

int64_t ___tracy_get_time(void);
uint64_t ___tracy_alloc_srcloc(uint32_t, const char*, size_t, const char*, size_t, uint32_t);
uint64_t ___tracy_alloc_srcloc_name(uint32_t, const char*, size_t, const char*, size_t, const char*, size_t, uint32_t);
Zone ___tracy_emit_zone_begin(const Location*, int32_t);
Zone ___tracy_emit_zone_begin_alloc_callstack(uint64_t, int32_t, int32_t);
void ___tracy_emit_zone_text(Zone, const char*, size_t);
void ___tracy_emit_zone_end(Zone);
void ___tracy_emit_gpu_new_context_serial(NewContext);
void ___tracy_emit_gpu_context_name_serial(ContextName);
void ___tracy_emit_gpu_zone_begin_alloc_serial(GpuBegin);
void ___tracy_emit_gpu_zone_end_serial(GpuEnd);
void ___tracy_emit_gpu_time_serial(GpuTime);
#ifdef OLD
void ___tracy_emit_memory_alloc_named(const void*, size_t, int32_t, const char*);
void ___tracy_emit_memory_discard_callstack(const char*, int32_t, int32_t);
void ___tracy_emit_message(const char*, size_t, int32_t);
#else
void ___tracy_emit_memory_alloc_named(const void*, size_t, const char*);
void ___tracy_emit_memory_discard_callstack(const char*, int32_t);
void ___tracy_emit_logString(int8_t, int32_t, int32_t, size_t, const char*);
#endif

static uint64_t located(const char* name) {
    return ___tracy_alloc_srcloc_name(7, "game.rs!", 7, "update!", 6, name, strlen(name), 0x102030);
}

/* Marked only after the work, as wgpu's zones are. A tick is 2 ns. */
static void gpu_zones(void) {
    const int64_t start = ___tracy_get_time();
    ___tracy_emit_gpu_new_context_serial((NewContext){1000, 2, 9, 0, 2});
    ___tracy_emit_gpu_context_name_serial((ContextName){9, "Render queue!", 12});
    while (___tracy_get_time() - start < 50000000) {
    }
    ___tracy_emit_gpu_zone_begin_alloc_serial((GpuBegin){located("forsaken"), 1, 9});
    ___tracy_emit_gpu_zone_end_serial((GpuEnd){2, 9});
    ___tracy_emit_gpu_zone_begin_alloc_serial((GpuBegin){located("pass"), 1, 9});
    ___tracy_emit_gpu_zone_begin_alloc_serial((GpuBegin){located("draw"), 2, 9});
    ___tracy_emit_gpu_zone_end_serial((GpuEnd){3, 9});
    ___tracy_emit_gpu_zone_end_serial((GpuEnd){4, 9});
    for (uint16_t query = 1; query <= 4; ++query) {
        ___tracy_emit_gpu_time_serial((GpuTime){1000 + query * 1000000, query, 9});
    }
}

int main(void) {
    const Location location = {"static", "main", "game.zig", 3, 0};
    const Zone outer = ___tracy_emit_zone_begin(&location, 1);
    ___tracy_emit_zone_text(outer, "text!", 4);
    for (int round = 0; round < 30000; ++round) {
        char name[16];
        snprintf(name, sizeof name, "system %d", round % 3);
        ___tracy_emit_zone_end(___tracy_emit_zone_begin_alloc_callstack(located(name), 8, 1));
    }
    ___tracy_emit_zone_end(
        ___tracy_emit_zone_begin_alloc_callstack(___tracy_alloc_srcloc(9, "a.odin", 6, "unnamed", 7, 0), 0, 1));
    ___tracy_emit_zone_end(___tracy_emit_zone_begin_alloc_callstack(located("inactive"), 0, 0));
    ___tracy_emit_zone_end(outer);
#ifdef OLD
    ___tracy_emit_memory_alloc_named(&location, 100, 1, "arena");
    ___tracy_emit_memory_discard_callstack("arena", 1, 4);
    ___tracy_emit_message("hello!", 5, 0);
#else
    ___tracy_emit_memory_alloc_named(&location, 100, "arena");
    ___tracy_emit_memory_discard_callstack("arena", 4);
    ___tracy_emit_logString(2, 0, 0, 5, "hello!");
#endif
    gpu_zones();
    return 0;
}

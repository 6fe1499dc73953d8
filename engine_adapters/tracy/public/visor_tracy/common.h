/* What Tracy's headers share here (C99). Not for direct use. */
#ifndef VISOR_TRACY_COMMON_H
#define VISOR_TRACY_COMMON_H

#include <stddef.h>
#include <stdint.h>

#define TracyConcatIndirect(a, b) a##b
#define TracyConcat(a, b) TracyConcatIndirect(a, b)

/* A game may define these itself. */
#ifndef TracyFunction
#define TracyFunction __func__
#endif
#ifndef TracyFile
#define TracyFile __FILE__
#endif
#ifndef TracyLine
#define TracyLine TracyConcat(__LINE__, u) /* pasted, it is a constant under MSVC's Edit and Continue too */
#endif
#ifndef TRACY_CALLSTACK
#define TRACY_CALLSTACK 0
#endif

#ifdef TRACY_ENABLE

#ifndef VISOR_ENABLE
#ifdef VISOR_VISOR_H
#error "TRACY_ENABLE needs VISOR_ENABLE, but <visor/visor.h> was included without it"
#endif
#define VISOR_ENABLE
#endif

#include <visor/binding.h>

#define VISOR_TRACY(...) __VA_ARGS__
#define VISOR_TRACY_OR(enabled, disabled) enabled

/* Never dllimport, since a game may compile TracyClient.cpp itself. */
#if defined(_WIN32) && !defined(VISOR_TRACY_LIBRARY)
#define VISOR_TRACY_API
#else
#define VISOR_TRACY_API VISOR_DETAIL_EXPORT
#endif

#define VISOR_TRACY_SITE(site, name, color) \
    static VisorSite site = {name, TracyFunction, TracyFile, TracyLine, (uint32_t)(color), 0, 0, 0}

VISOR_DETAIL_INLINE void visor_tracy_take_stack(int32_t depth) {
    if (depth > 0) visor_stack((uint32_t)depth);
}

VISOR_DETAIL_INLINE VisorZone visor_tracy_begin(VisorSite* site, int32_t depth, bool active) {
    if (!active) return 0;
    visor_tracy_take_stack(depth);
    return visor_detail_begin(site, 0);
}

/* Its strings are read now, so it may be a temporary. A null name means the function's. */
static inline VisorSite visor_tracy_site(uint32_t line, const char* file, size_t file_size, const char* function,
                                         size_t function_size, const char* name, size_t name_size, uint32_t color) {
    VisorSite site = {name, function, file, line, color, 0, 0, 0};
    visor_site_intern(&site, name_size, function_size, file_size);
    site.name = site.function = site.file = NULL;
    return site;
}

#define VISOR_TRACY_SITE_OF(location)                                                                              \
    visor_tracy_site((location)->line, (location)->file, VISOR_TERMINATED, (location)->function, VISOR_TERMINATED, \
                     (location)->name, VISOR_TERMINATED, (location)->color)

VISOR_DETAIL_INLINE VisorZone visor_tracy_begin_at(VisorSite site, int32_t depth) {
    return visor_tracy_begin(&site, depth, site.id != 0);
}

/* A null pool is the heap. */
VISOR_DETAIL_INLINE void visor_tracy_alloc(const void* address, size_t size, int32_t depth, const char* pool) {
    VisorSite named = {pool, NULL, NULL, 0, 0, 0, 0, 0};
    if (address) visor_tracy_take_stack(depth);
    visor_memory_alloc(pool ? &named : NULL, (uintptr_t)address, size);
}

static inline void visor_tracy_free(const void* address, int32_t depth, const char* pool) {
    VisorSite named = {pool, NULL, NULL, 0, 0, 0, 0, 0};
    (void)depth;
    visor_memory_free(pool ? &named : NULL, (uintptr_t)address);
}

static inline void visor_tracy_discard(const char* pool, int32_t depth) {
    VisorSite named = {pool, NULL, NULL, 0, 0, 0, 0, 0};
    (void)depth;
    visor_memory_discard(pool ? &named : NULL);
}

/* Tracy's severities have Visor's numbers. A message has no colour here. */
VISOR_DETAIL_INLINE void visor_tracy_message(int severity, uint32_t color, int32_t depth, size_t size,
                                             const char* text) {
    (void)color;
    visor_tracy_take_stack(depth);
    visor_message((VisorSeverity)severity, text, size);
}

#else

#define VISOR_TRACY(...)
#define VISOR_TRACY_OR(enabled, disabled) disabled

#endif
#endif

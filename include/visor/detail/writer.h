/* The inline part of a zone: a timer read and one word stored in the thread's chunk.
 * Not for direct use, but games compile it in, so all of it is ABI.
 *
 *      63                      24 23            2   1     0
 *     +--------------------------+---------------+-----+-----+
 *     | low 40 bits of the ticks |    site id    |  0  | end |
 *     +--------------------------+---------------+-----+-----+
 *
 * A library with another layout leaves visor_writer_v1 at a writer that has no room. Games built
 * against this header then make the exported call each time, and go on recording. */
#ifndef VISOR_DETAIL_WRITER_H
#define VISOR_DETAIL_WRITER_H

#include "../visor.h"

#define VISOR_DETAIL_CODE_BITS 24
#define VISOR_DETAIL_END_BIT 1u

typedef struct VisorWriter {
    uint64_t* cursor;  /* The thread stores with release order, the collector loads with acquire. */
    uint64_t* limit;   /* The thread's alone. */
    uint64_t deadline; /* Ticks from which 40 bits could be misread. Any thread may set it to 0, to force a call. */
    uint32_t categories;
} VisorWriter;

#if defined(__GNUC__)

#define VISOR_DETAIL_INLINE static inline __attribute__((always_inline, unused))

/* `code` is a VisorZone, with or without the end bit. The caller has checked that there is room. */
VISOR_DETAIL_INLINE bool visor_detail_put(VisorWriter* writer, uint64_t* cursor, uint32_t code, uint64_t ticks) {
    if (__builtin_expect(ticks >= __atomic_load_n(&writer->deadline, __ATOMIC_RELAXED), 0)) return false;
    *cursor = ticks << VISOR_DETAIL_CODE_BITS | code;
    __atomic_store_n(&writer->cursor, cursor + 1, __ATOMIC_RELEASE);
    return true;
}

#else
#define VISOR_DETAIL_INLINE static inline
#endif

#if defined(__GNUC__) && defined(__x86_64__) && defined(__linux__) && !defined(VISOR_NO_INLINE)

/* In assembly, since a compiler keeps a thread-local's address across calls, and a fiber may come
 * back from one on another thread. */
VISOR_DETAIL_INLINE VisorWriter* visor_detail_writer(void) {
    VisorWriter* writer;
    __asm__ __volatile__(
        "{movq visor_writer_v1@gottpoff(%%rip), %0|mov %0, QWORD PTR visor_writer_v1@gottpoff[rip]}\n\t"
        "{movq %%fs:(%0), %0|mov %0, QWORD PTR fs:[%0]}"
        : "=r"(writer));
    return writer;
}

VISOR_DETAIL_INLINE bool visor_detail_try(VisorWriter* writer, uint32_t code) {
    uint64_t* const cursor = writer->cursor;
    return __builtin_expect(cursor < writer->limit, 1) &&
           visor_detail_put(writer, cursor, code, __builtin_ia32_rdtsc());
}

VISOR_DETAIL_INLINE VisorZone visor_detail_begin(VisorSite* site, uint32_t category) {
    VisorWriter* const writer = visor_detail_writer();
    const VisorZone zone = __atomic_load_n(&site->id, __ATOMIC_ACQUIRE);
    if (category != 0 && (__atomic_load_n(&writer->categories, __ATOMIC_RELAXED) & category) == 0) return 0;
    if (__builtin_expect(zone != 0, 1) && visor_detail_try(writer, zone)) return zone;
    return visor_zone_begin(site);
}

VISOR_DETAIL_INLINE void visor_detail_end(VisorZone zone) {
    if (zone != 0 && !visor_detail_try(visor_detail_writer(), zone | VISOR_DETAIL_END_BIT)) visor_zone_end(zone);
}

#else

VISOR_DETAIL_INLINE VisorZone visor_detail_begin(VisorSite* site, uint32_t category) {
    (void)category;
    return visor_zone_begin(site);
}

VISOR_DETAIL_INLINE void visor_detail_end(VisorZone zone) {
    visor_zone_end(zone);
}

#endif
#endif

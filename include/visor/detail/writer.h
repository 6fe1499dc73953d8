/* The inline part of a zone: a timer read and one word stored in the thread's chunk.
 * Not for direct use, but games compile it in, so all of it is ABI.
 *
 *      63                      24 23            2   1     0
 *     +--------------------------+---------------+-----+-----+
 *     | low 40 bits of the ticks |    site id    |  0  | end |
 *     +--------------------------+---------------+-----+-----+
 *
 * A library with another layout leaves visor_writer_v1 at a writer that has no room, or on Windows
 * visor_writer_slot_v1 at no slot. Games built against this header then make the exported call each
 * time, and go on recording. */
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
#define VISOR_DETAIL_LIKELY(condition) __builtin_expect(condition, 1)
#define VISOR_DETAIL_LOAD(type, place, order) __atomic_load_n(&(place), __ATOMIC_##order)
#define VISOR_DETAIL_PUBLISH(type, place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#if defined(__x86_64__)
#define VISOR_DETAIL_TICKS() __builtin_ia32_rdtsc()
#elif defined(__aarch64__) && defined(__linux__)
#define VISOR_DETAIL_TICKS() visor_detail_counter()
VISOR_DETAIL_INLINE uint64_t visor_detail_counter(void) {
    uint64_t ticks;
    __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#endif
#elif defined(_MSC_VER) && defined(_M_X64) && !defined(_M_ARM64EC)
#include <intrin.h>
/* On this processor a plain load acquires and a plain store releases, so only the compiler needs holding back. */
#define VISOR_DETAIL_INLINE static __forceinline
#define VISOR_DETAIL_LIKELY(condition) (condition)
#define VISOR_DETAIL_LOAD(type, place, order) (*(type const volatile*)&(place))
#define VISOR_DETAIL_PUBLISH(type, place, value) (_ReadWriteBarrier(), *(type volatile*)&(place) = (value))
#define VISOR_DETAIL_TICKS() __rdtsc()
#else
#define VISOR_DETAIL_INLINE static inline
#endif

#ifdef VISOR_DETAIL_LOAD

/* `code` is a VisorZone, with or without the end bit. The caller has checked that there is room. */
VISOR_DETAIL_INLINE bool visor_detail_put(VisorWriter* writer, uint64_t* cursor, uint32_t code, uint64_t ticks) {
    if (!VISOR_DETAIL_LIKELY(ticks < VISOR_DETAIL_LOAD(uint64_t, writer->deadline, RELAXED))) return false;
    *cursor = ticks << VISOR_DETAIL_CODE_BITS | code;
    VISOR_DETAIL_PUBLISH(uint64_t*, writer->cursor, cursor + 1);
    return true;
}

#endif

/* A compiler keeps a thread-local's address across calls, and a fiber may come back from one on another
 * thread. So visor_detail_writer asks the processor each time. */
#if defined(VISOR_DETAIL_LOAD) && defined(__x86_64__) && defined(__linux__)
#define VISOR_DETAIL_HAS_WRITER

VISOR_DETAIL_INLINE VisorWriter* visor_detail_writer(void) {
    VisorWriter* writer;
    __asm__ __volatile__(
        "{movq visor_writer_v1@gottpoff(%%rip), %0|mov %0, QWORD PTR visor_writer_v1@gottpoff[rip]}\n\t"
        "{movq %%fs:(%0), %0|mov %0, QWORD PTR fs:[%0]}"
        : "=r"(writer));
    return writer;
}

#elif defined(VISOR_DETAIL_LOAD) && defined(__aarch64__) && defined(__linux__)
#define VISOR_DETAIL_HAS_WRITER

VISOR_DETAIL_INLINE VisorWriter* visor_detail_writer(void) {
    VisorWriter* writer;
    uint64_t thread;
    __asm__ __volatile__(
        "adrp %0, :gottprel:visor_writer_v1\n\t"
        "ldr %0, [%0, #:gottprel_lo12:visor_writer_v1]\n\t"
        "mrs %1, tpidr_el0\n\t"
        "ldr %0, [%1, %0]"
        : "=r"(writer), "=r"(thread));
    return writer;
}

#elif defined(VISOR_DETAIL_LOAD) && (defined(__x86_64__) || defined(_M_X64)) && defined(_WIN32)
#define VISOR_DETAIL_HAS_WRITER

/* A DLL cannot export a thread-local, so the writer is in a slot of TlsAlloc, which all modules share. */
#ifdef __cplusplus
extern "C" VISOR_API uint32_t visor_writer_slot_v1;
#else
extern VISOR_API uint32_t visor_writer_slot_v1;
#endif

/* A pointer in the thread's environment block. */
VISOR_DETAIL_INLINE void* visor_detail_thread_block(uint64_t offset) {
#if defined(__GNUC__)
    void* pointer;
    __asm__ __volatile__("{movq %%gs:(%1), %0|mov %0, QWORD PTR gs:[%1]}" : "=r"(pointer) : "r"(offset));
    return pointer;
#else
    return (void*)__readgsqword((unsigned long)offset);
#endif
}

/* Null if the thread has none. TlsGetValue would cost a call, and clear the game's last error. The first
 * 64 slots are in the block itself, and 1,024 more in an array that it points to. */
VISOR_DETAIL_INLINE VisorWriter* visor_detail_writer(void) {
    const uint64_t slot = VISOR_DETAIL_LOAD(uint32_t, visor_writer_slot_v1, RELAXED);
    VisorWriter** more;
    if (VISOR_DETAIL_LIKELY(slot < 64)) return (VisorWriter*)visor_detail_thread_block(0x1480 + 8 * slot);
    more = (VisorWriter**)visor_detail_thread_block(0x1780);
    return more && slot < 64 + 1024 ? more[slot - 64] : (VisorWriter*)0;
}

#endif

#if defined(VISOR_DETAIL_HAS_WRITER) && !defined(VISOR_NO_INLINE)

#ifdef _WIN32
#define VISOR_DETAIL_EXISTS(writer) VISOR_DETAIL_LIKELY(!!(writer))
#else
#define VISOR_DETAIL_EXISTS(writer) true
#endif

VISOR_DETAIL_INLINE bool visor_detail_try(VisorWriter* writer, uint32_t code) {
    uint64_t* const cursor = writer->cursor;
    return VISOR_DETAIL_LIKELY(cursor < writer->limit) && visor_detail_put(writer, cursor, code, VISOR_DETAIL_TICKS());
}

VISOR_DETAIL_INLINE VisorZone visor_detail_begin(VisorSite* site, uint32_t category) {
    VisorWriter* const writer = visor_detail_writer();
    const VisorZone zone = VISOR_DETAIL_LOAD(VisorZone, site->id, ACQUIRE);
    if (!VISOR_DETAIL_EXISTS(writer)) return visor_zone_begin(site);
    if (category != 0 && (VISOR_DETAIL_LOAD(uint32_t, writer->categories, RELAXED) & category) == 0) return 0;
    if (VISOR_DETAIL_LIKELY(zone != 0) && visor_detail_try(writer, zone)) return zone;
    return visor_zone_begin(site);
}

VISOR_DETAIL_INLINE void visor_detail_end(VisorZone zone) {
    if (zone != 0) {
        VisorWriter* const writer = visor_detail_writer();
        if (!VISOR_DETAIL_EXISTS(writer) || !visor_detail_try(writer, zone | VISOR_DETAIL_END_BIT))
            visor_zone_end(zone);
    }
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

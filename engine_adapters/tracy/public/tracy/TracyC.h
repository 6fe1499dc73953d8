/* Tracy's C interface, recorded by Visor. As in Tracy, a macro that is a statement brings its own semicolon. */
#ifndef VISOR_TRACY_TRACYC_H
#define VISOR_TRACY_TRACYC_H

#include "../visor_tracy/common.h"

enum TracyPlotFormatEnum {
    TracyPlotFormatNumber,
    TracyPlotFormatMemory,
    TracyPlotFormatPercentage,
    TracyPlotFormatWatt
};

enum TracyMessageSeverity {
    TracyMessageSeverityTrace,
    TracyMessageSeverityDebug,
    TracyMessageSeverityInfo,
    TracyMessageSeverityWarning,
    TracyMessageSeverityError,
    TracyMessageSeverityFatal
};

#ifdef TRACY_ENABLE

#include "../visor_tracy/functions.h"

VISOR_DETAIL_INLINE TracyCZoneCtx visor_tracy_context(VisorZone zone) {
    TracyCZoneCtx context;
    context.id = zone;
    context.active = zone != 0;
#ifdef VISOR_TRACY_WIDE_CONTEXT
    context.connectionId = 0;
#endif
    return context;
}

#define VISOR_TRACY_C_ZONE(zone, name, color, depth, active)       \
    VISOR_TRACY_SITE(TracyConcat(visor_site_, zone), name, color); \
    TracyCZoneCtx zone = visor_tracy_context(visor_tracy_begin(&TracyConcat(visor_site_, zone), depth, active));

#define VISOR_TRACY_C_ANNOUNCE(lock, announce)                                                                       \
    {                                                                                                                \
        const struct ___tracy_source_location_data visor_location = {#lock, TracyFunction, TracyFile, TracyLine, 0}; \
        (lock) = announce(&visor_location);                                                                          \
    }

#else

typedef const void* TracyCZoneCtx;
typedef const void* TracyCLockCtx;
typedef const void* TracyCSharedLockCtx;

#endif

/* ---- Zones ---- */

#define TracyCZone(zone, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, NULL, 0, TRACY_CALLSTACK, active))
#define TracyCZoneC(zone, color, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, NULL, color, TRACY_CALLSTACK, active))
#define TracyCZoneN(zone, name, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, name, 0, TRACY_CALLSTACK, active))
#define TracyCZoneNC(zone, name, color, active) \
    VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, name, color, TRACY_CALLSTACK, active))
#define TracyCZoneS(zone, depth, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, NULL, 0, depth, active))
#define TracyCZoneCS(zone, color, depth, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, NULL, color, depth, active))
#define TracyCZoneNS(zone, name, depth, active) VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, name, 0, depth, active))
#define TracyCZoneNCS(zone, name, color, depth, active) \
    VISOR_TRACY(VISOR_TRACY_C_ZONE(zone, name, color, depth, active))

#define TracyCZoneEnd(zone) VISOR_TRACY(visor_detail_end((zone).id);)
#define TracyCZoneText(zone, text, size) VISOR_TRACY(visor_zone_text((zone).id, text, size);)
#define TracyCZoneName(zone, name, size) VISOR_TRACY(visor_zone_name((zone).id, name, size);)
#define TracyCZoneTextF(zone, ...) VISOR_TRACY(visor_zone_textf((zone).id, __VA_ARGS__);)
#define TracyCZoneNameF(zone, ...) VISOR_TRACY(visor_zone_namef((zone).id, __VA_ARGS__);)
#define TracyCZoneColor(zone, color) VISOR_TRACY(visor_zone_color((zone).id, color);)
#define TracyCZoneValue(zone, value) VISOR_TRACY(visor_zone_value((zone).id, (int64_t)(value));)

/* ---- Threads, frames, plots and messages ---- */

#define TracyCIsConnected VISOR_TRACY_OR(___tracy_connected(), 0)
#define TracyCIsStarted VISOR_TRACY_OR(___tracy_profiler_started(), 0)
#define TracyCBeginSamplingProfiling() VISOR_TRACY_OR(___tracy_begin_sampling_profiling(), 0)
#define TracyCEndSamplingProfiling() VISOR_TRACY(___tracy_end_sampling_profiling())

#define TracyCSetThreadName(name) VISOR_TRACY(visor_thread_name(name);)
#define TracyCFiberEnter(name) VISOR_TRACY(___tracy_fiber_enter(name);)
#define TracyCFiberLeave VISOR_TRACY(visor_fiber_leave();)

#define TracyCFrameMark TracyCFrameMarkNamed(NULL)
#define TracyCFrameMarkNamed(name) VISOR_TRACY(___tracy_emit_frame_mark(name);)
#define TracyCFrameMarkStart(name) VISOR_TRACY(visor_frame_begin(name);)
#define TracyCFrameMarkEnd(name) VISOR_TRACY(visor_frame_end(name);)
#define TracyCFrameImage(pixels, width, height, frames_ago, flip) \
    VISOR_TRACY(___tracy_emit_frame_image(pixels, width, height, frames_ago, flip);)

#define TracyCPlot(name, value) VISOR_TRACY(___tracy_emit_plot(name, value);)
#define TracyCPlotF(name, value) VISOR_TRACY(___tracy_emit_plot_float(name, value);)
#define TracyCPlotI(name, value) VISOR_TRACY(___tracy_emit_plot_int(name, value);)
#define TracyCPlotConfig(name, format, step, fill, color) \
    VISOR_TRACY(___tracy_emit_plot_config(name, format, step, fill, color);)

#define TracyCAppInfo(text, size) VISOR_TRACY(___tracy_emit_message_appinfo(text, size);)
#define TracyCMessage(text, size) VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, TRACY_CALLSTACK, size, text);)
#define TracyCMessageC(text, size, color) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, TRACY_CALLSTACK, size, text);)
#define TracyCMessageL(text) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, TRACY_CALLSTACK, VISOR_TERMINATED, text);)
#define TracyCMessageLC(text, color) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, TRACY_CALLSTACK, VISOR_TERMINATED, text);)
#define TracyCMessageS(text, size, depth) VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, depth, size, text);)
#define TracyCMessageCS(text, size, color, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, depth, size, text);)
#define TracyCMessageLS(text, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, depth, VISOR_TERMINATED, text);)
#define TracyCMessageLCS(text, color, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, depth, VISOR_TERMINATED, text);)

/* ---- Memory ---- */

#define TracyCAlloc(address, size) VISOR_TRACY(visor_tracy_alloc(address, size, TRACY_CALLSTACK, NULL);)
#define TracyCFree(address) VISOR_TRACY(visor_tracy_free(address, TRACY_CALLSTACK, NULL);)
#define TracyCAllocN(address, size, pool) VISOR_TRACY(visor_tracy_alloc(address, size, TRACY_CALLSTACK, pool);)
#define TracyCFreeN(address, pool) VISOR_TRACY(visor_tracy_free(address, TRACY_CALLSTACK, pool);)
#define TracyCMemoryDiscard(pool) VISOR_TRACY(visor_tracy_discard(pool, TRACY_CALLSTACK);)
#define TracyCAllocS(address, size, depth) VISOR_TRACY(visor_tracy_alloc(address, size, depth, NULL);)
#define TracyCFreeS(address, depth) VISOR_TRACY(visor_tracy_free(address, depth, NULL);)
#define TracyCAllocNS(address, size, depth, pool) VISOR_TRACY(visor_tracy_alloc(address, size, depth, pool);)
#define TracyCFreeNS(address, depth, pool) VISOR_TRACY(visor_tracy_free(address, depth, pool);)
#define TracyCMemoryDiscardS(pool, depth) VISOR_TRACY(visor_tracy_discard(pool, depth);)

/* Up to 0.13, for a call that may come before or after the profiler. Any call may here. */
#define TracyCSecureAlloc TracyCAlloc
#define TracyCSecureFree TracyCFree
#define TracyCSecureAllocN TracyCAllocN
#define TracyCSecureFreeN TracyCFreeN
#define TracyCSecureMemoryDiscard TracyCMemoryDiscard
#define TracyCSecureAllocS TracyCAllocS
#define TracyCSecureFreeS TracyCFreeS
#define TracyCSecureAllocNS TracyCAllocNS
#define TracyCSecureFreeNS TracyCFreeNS
#define TracyCSecureMemoryDiscardS TracyCMemoryDiscardS

/* ---- Locks ---- */

#define TracyCLockAnnounce(lock) VISOR_TRACY(VISOR_TRACY_C_ANNOUNCE(lock, ___tracy_announce_lockable_ctx))
#define TracyCLockTerminate(lock) VISOR_TRACY(___tracy_terminate_lockable_ctx(lock);)
#define TracyCLockBeforeLock(lock) VISOR_TRACY(___tracy_before_lock_lockable_ctx(lock);)
#define TracyCLockAfterLock(lock) VISOR_TRACY(___tracy_after_lock_lockable_ctx(lock);)
#define TracyCLockAfterTryLock(lock, acquired) VISOR_TRACY(___tracy_after_try_lock_lockable_ctx(lock, acquired);)
#define TracyCLockAfterUnlock(lock) VISOR_TRACY(___tracy_after_unlock_lockable_ctx(lock);)
#define TracyCLockMark(lock) VISOR_TRACY(___tracy_mark_lockable_ctx(lock, NULL);)
#define TracyCLockCustomName(lock, name, size) VISOR_TRACY(___tracy_custom_name_lockable_ctx(lock, name, size);)

#define TracyCSharedLockAnnounce(lock) VISOR_TRACY(VISOR_TRACY_C_ANNOUNCE(lock, ___tracy_announce_shared_lockable_ctx))
#define TracyCSharedLockTerminate(lock) VISOR_TRACY(___tracy_terminate_shared_lockable_ctx(lock);)
#define TracyCSharedLockBeforeLock(lock) VISOR_TRACY(___tracy_before_lock_shared_lockable_ctx(lock);)
#define TracyCSharedLockAfterLock(lock) VISOR_TRACY(___tracy_after_lock_shared_lockable_ctx(lock);)
#define TracyCSharedLockAfterTryLock(lock, acquired) \
    VISOR_TRACY(___tracy_after_try_lock_shared_lockable_ctx(lock, acquired);)
#define TracyCSharedLockAfterUnlock(lock) VISOR_TRACY(___tracy_after_unlock_shared_lockable_ctx(lock);)
#define TracyCSharedLockMark(lock) VISOR_TRACY(___tracy_mark_shared_lockable_ctx(lock, NULL);)
#define TracyCSharedLockCustomName(lock, name, size) \
    VISOR_TRACY(___tracy_custom_name_shared_lockable_ctx(lock, name, size);)
#define TracyCSharedLockBeforeSharedLock(lock) VISOR_TRACY(___tracy_before_lock_shared_shared_lockable_ctx(lock);)
#define TracyCSharedLockAfterSharedLock(lock) VISOR_TRACY(___tracy_after_lock_shared_shared_lockable_ctx(lock);)
#define TracyCSharedLockAfterTrySharedLock(lock, acquired) \
    VISOR_TRACY(___tracy_after_try_lock_shared_shared_lockable_ctx(lock, acquired);)
#define TracyCSharedLockAfterSharedUnlock(lock) VISOR_TRACY(___tracy_after_unlock_shared_shared_lockable_ctx(lock);)

#endif

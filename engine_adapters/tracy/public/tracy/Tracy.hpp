// Tracy's C++ interface, of 0.13 and 0.14, recorded by Visor. Needs C++17.
#pragma once

#include "../common/TracyColor.hpp"
#include "../common/TracySystem.hpp"

#ifdef TRACY_ENABLE
#include "../visor_tracy/classes.hpp"
#endif

namespace tracy {

enum class PlotFormatType : uint8_t { Number, Memory, Percentage, Watt };
enum class MessageSeverity : uint8_t { Trace, Debug, Info, Warning, Error, Fatal };

}  // namespace tracy

// ---- Zones ----

// An inner scope's unnamed zone hides the outer one's on purpose.
#if defined(__GNUC__)
#define VISOR_TRACY_SHADOWING(...)                                                             \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") __VA_ARGS__; \
    _Pragma("GCC diagnostic pop") static_assert(true)
#else
#define VISOR_TRACY_SHADOWING(...) __pragma(warning(suppress : 4456)) __VA_ARGS__
#endif

#define VISOR_TRACY_ZONE(zone, name, color, depth, active)                     \
    VISOR_TRACY(VISOR_TRACY_SITE(TracyConcat(visor_site_, zone), name, color); \
                tracy::ScopedZone zone(TracyConcat(visor_site_, zone), depth, active))
#define VISOR_TRACY_SCOPED(name, color, depth) \
    VISOR_TRACY(VISOR_TRACY_SHADOWING(VISOR_TRACY_ZONE(___tracy_scoped_zone, name, color, depth, true)))
#define VISOR_TRACY_TRANSIENT(zone, name, color, depth, active)                                                       \
    VISOR_TRACY(tracy::ScopedZone zone(TracyLine, TracyFile, VISOR_TERMINATED, TracyFunction, VISOR_TERMINATED, name, \
                                       VISOR_TERMINATED, color, depth, active))

#define ZoneScoped VISOR_TRACY_SCOPED(nullptr, 0, TRACY_CALLSTACK)
#define ZoneScopedC(color) VISOR_TRACY_SCOPED(nullptr, color, TRACY_CALLSTACK)
#define ZoneScopedN(name) VISOR_TRACY_SCOPED(name, 0, TRACY_CALLSTACK)
#define ZoneScopedNC(name, color) VISOR_TRACY_SCOPED(name, color, TRACY_CALLSTACK)
#define ZoneScopedS(depth) VISOR_TRACY_SCOPED(nullptr, 0, depth)
#define ZoneScopedCS(color, depth) VISOR_TRACY_SCOPED(nullptr, color, depth)
#define ZoneScopedNS(name, depth) VISOR_TRACY_SCOPED(name, 0, depth)
#define ZoneScopedNCS(name, color, depth) VISOR_TRACY_SCOPED(name, color, depth)

#define ZoneNamed(zone, active) VISOR_TRACY_ZONE(zone, nullptr, 0, TRACY_CALLSTACK, active)
#define ZoneNamedC(zone, color, active) VISOR_TRACY_ZONE(zone, nullptr, color, TRACY_CALLSTACK, active)
#define ZoneNamedN(zone, name, active) VISOR_TRACY_ZONE(zone, name, 0, TRACY_CALLSTACK, active)
#define ZoneNamedNC(zone, name, color, active) VISOR_TRACY_ZONE(zone, name, color, TRACY_CALLSTACK, active)
#define ZoneNamedS(zone, depth, active) VISOR_TRACY_ZONE(zone, nullptr, 0, depth, active)
#define ZoneNamedCS(zone, color, depth, active) VISOR_TRACY_ZONE(zone, nullptr, color, depth, active)
#define ZoneNamedNS(zone, name, depth, active) VISOR_TRACY_ZONE(zone, name, 0, depth, active)
#define ZoneNamedNCS(zone, name, color, depth, active) VISOR_TRACY_ZONE(zone, name, color, depth, active)

#define ZoneTransient(zone, active) VISOR_TRACY_TRANSIENT(zone, nullptr, 0, TRACY_CALLSTACK, active)
#define ZoneTransientN(zone, name, active) VISOR_TRACY_TRANSIENT(zone, name, 0, TRACY_CALLSTACK, active)
#define ZoneTransientNC(zone, name, color, active) VISOR_TRACY_TRANSIENT(zone, name, color, TRACY_CALLSTACK, active)
#define ZoneTransientS(zone, depth, active) VISOR_TRACY_TRANSIENT(zone, nullptr, 0, depth, active)
#define ZoneTransientNS(zone, name, depth, active) VISOR_TRACY_TRANSIENT(zone, name, 0, depth, active)

#define ZoneTextV(scope, text, size) VISOR_TRACY((scope).Text(text, size))
#define ZoneNameV(scope, name, size) VISOR_TRACY((scope).Name(name, size))
#define ZoneTextVF(scope, ...) VISOR_TRACY(visor_zone_textf((scope).zone(), __VA_ARGS__))
#define ZoneNameVF(scope, ...) VISOR_TRACY(visor_zone_namef((scope).zone(), __VA_ARGS__))
#define ZoneColorV(scope, color) VISOR_TRACY((scope).Color(color))
#define ZoneValueV(scope, value) VISOR_TRACY((scope).Value(value))
#define ZoneIsActiveV(scope) VISOR_TRACY_OR((scope).IsActive(), false)

#define ZoneText(text, size) ZoneTextV(___tracy_scoped_zone, text, size)
#define ZoneName(name, size) ZoneNameV(___tracy_scoped_zone, name, size)
#define ZoneTextF(...) ZoneTextVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneNameF(...) ZoneNameVF(___tracy_scoped_zone, __VA_ARGS__)
#define ZoneColor(color) ZoneColorV(___tracy_scoped_zone, color)
#define ZoneValue(value) ZoneValueV(___tracy_scoped_zone, value)
#define ZoneIsActive ZoneIsActiveV(___tracy_scoped_zone)

// ---- The program, fibers and frames ----

#define TracyNoop VISOR_TRACY(static_cast<void>(visor_is_recording()))
#define TracyIsConnected VISOR_TRACY_OR(visor_is_recording(), false)
#define TracyIsStarted VISOR_TRACY_OR(tracy::IsProfilerStarted(), false)
#define TracySetProgramName(name) VISOR_TRACY(visor_tag("program", name))
#define TracyAppInfo(text, size) VISOR_TRACY(___tracy_emit_message_appinfo(text, size))
// No viewer can make the game give it a file.
#define TracySourceCallbackRegister(callback, data) VISOR_TRACY(static_cast<void>(callback), static_cast<void>(data))

#define TracyFiberEnter(name) VISOR_TRACY(___tracy_fiber_enter(name))
#define TracyFiberEnterHint(name, group) VISOR_TRACY(static_cast<void>(group), ___tracy_fiber_enter(name))
#define TracyFiberLeave VISOR_TRACY(visor_fiber_leave())

#define FrameMark FrameMarkNamed(nullptr)
#define FrameMarkNamed(name) VISOR_TRACY(___tracy_emit_frame_mark(name))
#define FrameMarkStart(name) VISOR_TRACY(visor_frame_begin(name))
#define FrameMarkEnd(name) VISOR_TRACY(visor_frame_end(name))
#define FrameImage(pixels, width, height, frames_ago, flip) \
    VISOR_TRACY(___tracy_emit_frame_image(pixels, width, height, frames_ago, flip))

// ---- Plots, messages, sections and parameters ----

#define TracyPlot(name, value) VISOR_TRACY(___tracy_emit_plot(name, static_cast<double>(value)))
#define TracyPlotConfig(name, format, step, fill, color) \
    VISOR_TRACY(___tracy_emit_plot_config(name, static_cast<int32_t>(format), step, fill, color))

#define TracyLogString(severity, color, depth, ...) \
    VISOR_TRACY(tracy::detail::log_string(static_cast<int>(severity), color, depth, __VA_ARGS__))
#define TracyMessage(text, size) VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, TRACY_CALLSTACK, size, text))
#define TracyMessageC(text, size, color) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, TRACY_CALLSTACK, size, text))
#define TracyMessageL(text) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, TRACY_CALLSTACK, VISOR_TERMINATED, text))
#define TracyMessageLC(text, color) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, TRACY_CALLSTACK, VISOR_TERMINATED, text))
#define TracyMessageS(text, size, depth) VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, depth, size, text))
#define TracyMessageCS(text, size, color, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, depth, size, text))
#define TracyMessageLS(text, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, 0, depth, VISOR_TERMINATED, text))
#define TracyMessageLCS(text, color, depth) \
    VISOR_TRACY(visor_tracy_message(VISOR_SEVERITY_INFO, color, depth, VISOR_TERMINATED, text))

#define TracySectionEnter(...) TracySectionEnterCategory(0, __VA_ARGS__)
#define TracySectionEnterCategory(category, ...) VISOR_TRACY_OR(visor_tracy_section_enter(category, __VA_ARGS__), 0u)
#define TracySectionLeave(section) VISOR_TRACY(visor_tracy_section_leave(section))
#define TracySectionSetup(category, ...) VISOR_TRACY(visor_tracy_section_setup(category, __VA_ARGS__))

#define TracyParamTypeInt 0
#define TracyParamTypeBool 1
#define TracyParamTypeTrigger 2
#define TracyParameterRegister(callback, data) VISOR_TRACY(visor_tracy_parameter_register(callback, data))
#define TracyParameterSetup(index, name, kind, value) VISOR_TRACY(visor_tracy_parameter_setup(index, name, kind, value))

// ---- Memory ----

#define TracyAlloc(address, size) VISOR_TRACY(visor_tracy_alloc(address, size, TRACY_CALLSTACK, nullptr))
#define TracyFree(address) VISOR_TRACY(visor_tracy_free(address, TRACY_CALLSTACK, nullptr))
#define TracyAllocN(address, size, pool) VISOR_TRACY(visor_tracy_alloc(address, size, TRACY_CALLSTACK, pool))
#define TracyFreeN(address, pool) VISOR_TRACY(visor_tracy_free(address, TRACY_CALLSTACK, pool))
#define TracyMemoryDiscard(pool) VISOR_TRACY(visor_tracy_discard(pool, TRACY_CALLSTACK))
#define TracyAllocS(address, size, depth) VISOR_TRACY(visor_tracy_alloc(address, size, depth, nullptr))
#define TracyFreeS(address, depth) VISOR_TRACY(visor_tracy_free(address, depth, nullptr))
#define TracyAllocNS(address, size, depth, pool) VISOR_TRACY(visor_tracy_alloc(address, size, depth, pool))
#define TracyFreeNS(address, depth, pool) VISOR_TRACY(visor_tracy_free(address, depth, pool))
#define TracyMemoryDiscardS(pool, depth) VISOR_TRACY(visor_tracy_discard(pool, depth))

// Up to 0.13, for a call that may come before or after the profiler. Any call may here.
#define TracySecureAlloc TracyAlloc
#define TracySecureFree TracyFree
#define TracySecureAllocN TracyAllocN
#define TracySecureFreeN TracyFreeN
#define TracySecureMemoryDiscard TracyMemoryDiscard
#define TracySecureAllocS TracyAllocS
#define TracySecureFreeS TracyFreeS
#define TracySecureAllocNS TracyAllocNS
#define TracySecureFreeNS TracyFreeNS
#define TracySecureMemoryDiscardS TracyMemoryDiscardS

// ---- Locks ----

// NOLINTBEGIN(bugprone-macro-parentheses)
#ifdef TRACY_ENABLE
#define LockableBase(Mutex) tracy::Lockable<Mutex>
#define SharedLockableBase(Mutex) tracy::SharedLockable<Mutex>
#define VISOR_TRACY_LOCK(name)                \
    {                                         \
        tracy::SourceLocationData {           \
            name, "", TracyFile, TracyLine, 0 \
        }                                     \
    }
#else
#define LockableBase(Mutex) Mutex
#define SharedLockableBase(Mutex) Mutex
#define VISOR_TRACY_LOCK(name)
#endif

#define TracyLockableN(Mutex, lock, name) LockableBase(Mutex) lock VISOR_TRACY_LOCK(name)
#define TracySharedLockableN(Mutex, lock, name) SharedLockableBase(Mutex) lock VISOR_TRACY_LOCK(name)
// NOLINTEND(bugprone-macro-parentheses)
#define TracyLockable(Mutex, lock) TracyLockableN(Mutex, lock, #lock)
#define TracySharedLockable(Mutex, lock) TracySharedLockableN(Mutex, lock, #lock)
#define LockMark(lock) static_cast<void>(lock)
#define LockableName(lock, name, size) VISOR_TRACY((lock).CustomName(name, size))

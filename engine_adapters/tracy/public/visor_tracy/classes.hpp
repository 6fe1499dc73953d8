// The classes behind Tracy's C++ macros, which some engines also use by name. Not for direct use.
#pragma once

#include <visor/detail/lockable.hpp>

#include "functions.h"

namespace tracy {

struct SourceLocationData {
    const char* name;
    const char* function;
    const char* file;
    uint32_t line;
    uint32_t color;
};

class ScopedZone {
public:
    // The macros' way: the site is static, and the zone is inline.
    ScopedZone(VisorSite& site, int32_t depth, bool active) : zone_(visor_tracy_begin(&site, depth, active)) {}

    // The location is looked up by what it says, so it may change or be freed.
    explicit ScopedZone(const SourceLocationData* location, int32_t depth = -1, bool active = true)
        : zone_(active ? visor_tracy_begin_at(VISOR_TRACY_SITE_OF(location), depth) : 0) {}
    ScopedZone(const SourceLocationData* location, bool active) : ScopedZone(location, -1, active) {}

    ScopedZone(uint32_t line, const char* file, size_t file_size, const char* function, size_t function_size,
               const char* name, size_t name_size, uint32_t color, int32_t depth = -1, bool active = true)
        : zone_(active ? visor_tracy_begin_at(
                             visor_tracy_site(line, file, file_size, function, function_size, name, name_size, color),
                             depth)
                       : 0) {}
    ScopedZone(uint32_t line, const char* file, size_t file_size, const char* function, size_t function_size,
               const char* name, size_t name_size, int32_t depth, bool active = true)
        : ScopedZone(line, file, file_size, function, function_size, name, name_size, 0u, depth, active) {}

    ScopedZone(const ScopedZone&) = delete;
    ScopedZone& operator=(const ScopedZone&) = delete;
#if defined(__GNUC__)
    __attribute__((always_inline))
#endif
    ~ScopedZone() {
        visor_detail_end(zone_);
    }

    void Text(const char* text, size_t size) const {
        visor_zone_text(zone_, text, size);
    }
    void Name(const char* name, size_t size) const {
        visor_zone_name(zone_, name, size);
    }
    template <typename... Arguments>
    void TextFmt(const char* format, Arguments... arguments) const {
        visor_zone_textf(zone_, format, arguments..., 0);  // with no argument at all, compilers warn
    }
    template <typename... Arguments>
    void NameFmt(const char* format, Arguments... arguments) const {
        visor_zone_namef(zone_, format, arguments..., 0);
    }
    void Color(uint32_t color) const {
        visor_zone_color(zone_, color);
    }
    void Value(uint64_t value) const {
        visor_zone_value(zone_, static_cast<int64_t>(value));
    }
    bool IsActive() const {
        return zone_ != 0;
    }

    VisorZone zone() const {
        return zone_;
    }

private:
    VisorZone zone_;
};

struct LockSite {
    VisorSite* operator()() { return &site; }

    // No thread may be using the lock.
    void rename(const char* name, size_t size) {
        site.id =
            visor_tracy_site(site.line, site.file, VISOR_TERMINATED, site.function, VISOR_TERMINATED, name, size, 0).id;
    }

    VisorSite site;
};

template <typename Mutex>
class Lockable : public visor::detail::Lockable<Mutex, LockSite> {
public:
    // The location's strings are constants.
    constexpr Lockable(const SourceLocationData& at)
        : visor::detail::Lockable<Mutex, LockSite>(
              LockSite{{at.name, at.function, at.file, at.line, at.color, 0, 0, 0}}) {}
    constexpr Lockable(const SourceLocationData* at) : Lockable(*at) {}

    // Visor notes the zone that each use is in instead.
    void Mark(const SourceLocationData* /*location*/) {}
    void CustomName(const char* name, size_t size) { this->site_.rename(name, size); }
};

template <typename Mutex>
class SharedLockable : public Lockable<Mutex> {
public:
    using Lockable<Mutex>::Lockable;
};

inline void StartupProfiler() {
    ___tracy_startup_profiler();
}
inline void ShutdownProfiler() {
    ___tracy_shutdown_profiler();
}
inline bool IsProfilerStarted() {
    return ___tracy_profiler_started() != 0;
}

namespace detail {

inline void log_string(int severity, uint32_t color, int32_t depth, size_t size, const char* text) {
    visor_tracy_message(severity, color, depth, size, text);
}
inline void log_string(int severity, uint32_t color, int32_t depth, const char* text) {
    visor_tracy_message(severity, color, depth, VISOR_TERMINATED, text);
}

}  // namespace detail
}  // namespace tracy

// Visor's C++ interface: all of visor.h, markup that ends with its scope, and locks that mark themselves. Needs C++17.
#pragma once

#include "visor.h"

#ifdef VISOR_ENABLE

#include <string_view>

#include "detail/lockable.hpp"

namespace visor::detail {

class ScopedZone {
public:
    explicit ScopedZone(VisorZone zone) noexcept : zone_(zone) {}
    ScopedZone(const ScopedZone&) = delete;
    ScopedZone& operator=(const ScopedZone&) = delete;
#if defined(__GNUC__)
    __attribute__((always_inline))
#endif
    ~ScopedZone() {
        visor_detail_end(zone_);
    }

    operator VisorZone() const noexcept {
        return zone_;
    }

private:
    VisorZone zone_;
};

inline VisorZone begin_dynamic(std::string_view name, std::string_view function, std::string_view file,
                               uint32_t line) noexcept {
    return visor_zone_begin_dynamic(name.data(), name.size(), function.data(), function.size(), file.data(),
                                    file.size(), line);
}

inline VisorZone begin_dynamic(const char* name, std::string_view function, std::string_view file,
                               uint32_t line) noexcept {
    return begin_dynamic(std::string_view(name != nullptr ? name : ""), function, file, line);
}

// Ends a section or a flow.
template <void (*End)(uint64_t)>
class Scoped {
public:
    explicit Scoped(uint64_t id) noexcept : id_(id) {}
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;
    ~Scoped() { End(id_); }

private:
    uint64_t id_;
};

inline uint64_t begin_flow(uint64_t job) noexcept {
    visor_flow_begin(job);
    return job;
}

}  // namespace visor::detail

#define VISOR_DETAIL_SCOPE(zone, name, color, category, flags)                             \
    VISOR_DETAIL_SITE(VISOR_DETAIL_JOIN(visor_site_, zone), name, color, category, flags); \
    const ::visor::detail::ScopedZone zone(VISOR_DETAIL_BEGIN(VISOR_DETAIL_JOIN(visor_site_, zone), category))

// `name` is a C string, a std::string or a std::string_view.
#define VISOR_ZONE_DYNAMIC(zone, name) \
    const ::visor::detail::ScopedZone zone(::visor::detail::begin_dynamic(name, __func__, __FILE__, __LINE__))

#define VISOR_SECTION(category, label)                                                    \
    const ::visor::detail::Scoped<visor_section_end> VISOR_DETAIL_JOIN(visor_section_at_, \
                                                                       __LINE__)(visor_section_begin(category, label))
// The job runs from here to the end of the scope.
#define VISOR_FLOW(job)                                              \
    const ::visor::detail::Scoped<visor_flow_end> VISOR_DETAIL_JOIN( \
        visor_flow_at_, __LINE__)(::visor::detail::begin_flow((uint64_t)(job)))

// The type of a VISOR_LOCKABLE, for a reference to one.
#define VISOR_LOCKABLE_TYPE(Mutex) ::visor::detail::Lockable<Mutex>
// Declares `variable`, a member or not, which has the calls of `Mutex` and records them. `name` is a constant.
#define VISOR_LOCKABLE(Mutex, variable, name)                                      \
    VISOR_LOCKABLE_TYPE(Mutex) variable { /* NOLINT(bugprone-macro-parentheses) */ \
        [] {                                                                       \
            static VisorSite site = {name, "", __FILE__, __LINE__, 0, 0, 0, 0};    \
            return &site;                                                          \
        }                                                                          \
    }

#else

#define VISOR_SECTION(category, label) ((void)0)
#define VISOR_FLOW(job) ((void)0)
#define VISOR_LOCKABLE_TYPE(Mutex) Mutex
#define VISOR_LOCKABLE(Mutex, variable, name) Mutex variable
#define VISOR_DETAIL_SCOPE(zone, name, color, category, flags) ((void)0)
#define VISOR_ZONE_DYNAMIC(zone, name) ((void)0)

#endif

#define VISOR_DETAIL_UNNAMED VISOR_DETAIL_JOIN(visor_zone_at_, __LINE__)

#define VISOR_ZONE(name) VISOR_DETAIL_SCOPE(VISOR_DETAIL_UNNAMED, name, 0, 0, 0)
#define VISOR_WAIT(name) VISOR_DETAIL_SCOPE(VISOR_DETAIL_UNNAMED, name, 0, 0, VISOR_SITE_WAITING)

// These declare the variable `zone`, for VISOR_ZONE_TEXT and its kin.
#define VISOR_ZONE_AS(zone, name) VISOR_DETAIL_SCOPE(zone, name, 0, 0, 0)
#define VISOR_ZONE_EX(zone, name, color, category) VISOR_DETAIL_SCOPE(zone, name, color, category, 0)

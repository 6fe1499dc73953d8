// Visor's C++ interface: all of visor.h, and zones that end with their scope. Needs C++17.
#pragma once

#include "visor.h"

#ifdef VISOR_ENABLE

#include <string_view>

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

}  // namespace visor::detail

#define VISOR_DETAIL_SCOPE(zone, name, color, category, flags)                             \
    VISOR_DETAIL_SITE(VISOR_DETAIL_JOIN(visor_site_, zone), name, color, category, flags); \
    const ::visor::detail::ScopedZone zone(VISOR_DETAIL_BEGIN(VISOR_DETAIL_JOIN(visor_site_, zone), category))

// `name` is a C string, a std::string or a std::string_view.
#define VISOR_ZONE_DYNAMIC(zone, name) \
    const ::visor::detail::ScopedZone zone(::visor::detail::begin_dynamic(name, __func__, __FILE__, __LINE__))

#else

#define VISOR_DETAIL_SCOPE(zone, name, color, category, flags) ((void)0)
#define VISOR_ZONE_DYNAMIC(zone, name) ((void)0)

#endif

#define VISOR_DETAIL_UNNAMED VISOR_DETAIL_JOIN(visor_zone_at_, __LINE__)

#define VISOR_ZONE(name) VISOR_DETAIL_SCOPE(VISOR_DETAIL_UNNAMED, name, 0, 0, 0)
#define VISOR_WAIT(name) VISOR_DETAIL_SCOPE(VISOR_DETAIL_UNNAMED, name, 0, 0, VISOR_SITE_WAITING)

// These declare the variable `zone`, for VISOR_ZONE_TEXT and its kin.
#define VISOR_ZONE_AS(zone, name) VISOR_DETAIL_SCOPE(zone, name, 0, 0, 0)
#define VISOR_ZONE_EX(zone, name, color, category) VISOR_DETAIL_SCOPE(zone, name, color, category, 0)

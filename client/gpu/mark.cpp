#include "client/gpu/mark.hpp"

#include "client/clock.hpp"
#include "client/instrumentation.hpp"

namespace visor::gpu {
namespace {

std::string_view view(const char* text, std::size_t size = VISOR_TERMINATED) {
    if (text == nullptr) return {};
    return size == VISOR_TERMINATED ? std::string_view(text) : std::string_view(text, size);
}

Mark mark_site(SiteId site) {
    return site == SiteId::none ? Mark{} : Mark{read_os_time(), current_track(), site};
}

}  // namespace

Mark mark_now() {
    const TrackId track = current_track();
    return {read_os_time(), track};
}

Mark mark_zone(VisorSite* site) {
    if (site == nullptr) return {};
    return mark_site(site_id(*site));
}

Mark mark_zone(const char* name, std::size_t name_size, const char* function, const char* file, std::uint32_t line) {
    return mark_site(site_id(view(name, name_size), view(function), view(file), line));
}

}  // namespace visor::gpu

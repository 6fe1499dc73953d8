#include "client/gpu/mark.hpp"

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/recorder.hpp"
#include "client/text.hpp"

namespace visor::gpu {
namespace {

bool is_switched_on(std::uint32_t category) {
    if (category == 0) return true;
    Writer* const writer = thread_writer();
    return writer != nullptr && (std::atomic_ref(writer->categories).load(std::memory_order_relaxed) & category) != 0;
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
    if (site == nullptr || !is_switched_on(site->category)) return {};
    return mark_site(site_id(*site));
}

Mark mark_zone(const char* name, std::size_t name_size, const char* function, const char* file, std::uint32_t line) {
    return mark_site(site_id(text_of(name, name_size), text_of(function), text_of(file), line));
}

}  // namespace visor::gpu

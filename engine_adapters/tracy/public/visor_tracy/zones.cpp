// Tracy's C functions for zones.
#include "../tracy/TracyC.h"
#include "support.hpp"

uint64_t ___tracy_alloc_srcloc(uint32_t line, const char* file, size_t file_size, const char* function,
                               size_t function_size, uint32_t color) {
    return visor_tracy_site(line, file, file_size, function, function_size, nullptr, 0, color).id;
}

uint64_t ___tracy_alloc_srcloc_name(uint32_t line, const char* file, size_t file_size, const char* function,
                                    size_t function_size, const char* name, size_t name_size, uint32_t color) {
    return visor_tracy_site(line, file, file_size, function, function_size, name_size != 0 ? name : nullptr, name_size,
                            color)
        .id;
}

TracyCZoneCtx ___tracy_emit_zone_begin(const ___tracy_source_location_data* location, int32_t active) {
    return ___tracy_emit_zone_begin_callstack(location, 0, active);
}

TracyCZoneCtx ___tracy_emit_zone_begin_callstack(const ___tracy_source_location_data* location, int32_t depth,
                                                 int32_t active) {
    return visor_tracy_context(active != 0 ? visor_tracy_begin_at(VISOR_TRACY_SITE_OF(location), depth) : 0);
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc(uint64_t location, int32_t active) {
    return ___tracy_emit_zone_begin_alloc_callstack(location, 0, active);
}

TracyCZoneCtx ___tracy_emit_zone_begin_alloc_callstack(uint64_t location, int32_t depth, int32_t active) {
    VisorSite site{};
    site.id = active != 0 ? static_cast<uint32_t>(location) : 0;
    return visor_tracy_context(visor_tracy_begin_at(site, depth));
}

void ___tracy_emit_zone_end(TracyCZoneCtx zone) {
    visor_detail_end(zone.id);
}

void ___tracy_emit_zone_text(TracyCZoneCtx zone, const char* text, size_t size) {
    visor_zone_text(zone.id, text, size);
}

void ___tracy_emit_zone_name(TracyCZoneCtx zone, const char* name, size_t size) {
    visor_zone_name(zone.id, name, size);
}

void ___tracy_emit_zone_text_fmt(TracyCZoneCtx zone, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    visor_zone_text(zone.id, tracy::detail::formatted(format, arguments).data(), VISOR_TERMINATED);
    va_end(arguments);
}

void ___tracy_emit_zone_name_fmt(TracyCZoneCtx zone, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    visor_zone_name(zone.id, tracy::detail::formatted(format, arguments).data(), VISOR_TERMINATED);
    va_end(arguments);
}

void ___tracy_emit_zone_color(TracyCZoneCtx zone, uint32_t color) {
    visor_zone_color(zone.id, color);
}

void ___tracy_emit_zone_value(TracyCZoneCtx zone, uint64_t value) {
    visor_zone_value(zone.id, static_cast<int64_t>(value));
}

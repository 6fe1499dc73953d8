// The calls for zones, frames, plots and messages: each turns its arguments into an event on the calling thread.

#include "client/instrumentation.hpp"

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>

#include <visor/binding.h>

#include "client/clock.hpp"
#include "client/recorder.hpp"
#include "client/text.hpp"

namespace visor {
namespace {

using Origin = SiteTable::Origin;

template <typename Event>
void record(const Event& event, std::string_view text = "") {
    if (Writer* const writer = thread_writer()) writer->put(event, read_ticks(), cut_to(max_text_bytes, text));
}

template <typename Event>
void record_formatted(const Event& event, const char* format, va_list arguments) {
    if (format == nullptr || thread_writer() == nullptr) return;
    // The extra bytes let a cut see whether it would split a character.
    std::array<char, max_text_bytes + 2> text;
    if (std::vsnprintf(text.data(), text.size(), format, arguments) >= 0) record(event, text.data());
}

// Returns false, and counts the event as lost, if the table has no room for the name.
bool intern_name(Writer& writer, const char* name, SiteId& id, std::uint32_t flags = 0) {
    id = intern({text_of(name), "", "", 0, 0, flags}, Origin::run_time);
    if (id == SiteId::overflow) writer.put(RefusalEvent{}, read_ticks());
    return id != SiteId::overflow;
}

void record_frame(const char* name, FrameEvent::Kind kind) {
    Writer* const writer = unpaused_writer();
    FrameEvent event{SiteId::none, kind};
    if (writer != nullptr && (name == nullptr || intern_name(*writer, name, event.set)))
        writer->put(event, read_ticks());
}

MessageEvent message_event(VisorSeverity severity) {
    return {static_cast<VisorSeverity>(std::min<unsigned>(severity, VISOR_SEVERITY_FATAL))};
}

}  // namespace

TrackId current_track() {
    const Writer* const writer = thread_writer();
    return writer != nullptr ? writer->track() : TrackId::none;
}

SiteId site_id(VisorSite& site) {
    return is_recording() ? intern(site) : SiteId::none;
}

SiteId site_id(std::string_view name, std::string_view function, std::string_view file, std::uint32_t line) {
    return is_recording() ? intern({name, function, file, line}, Origin::run_time) : SiteId::none;
}

void record_inferred_frame() {
    record_frame(nullptr, FrameEvent::Kind::inferred_mark);
}

VisorZone begin_compilation_zone(std::string_view call) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr) return 0;
    const VisorZone zone =
        zone_of(intern({.name = "Shader compilation", .function = call, .flags = site_compiles}, Origin::source));
    writer->put_zone(zone, read_ticks());
    return zone;
}

void record_plot_in_bytes(std::string_view name, std::uint64_t bytes) {
    if (unpaused_writer() == nullptr) return;
    record(PlotEvent{intern({.name = name, .flags = site_in_bytes}, Origin::source), static_cast<double>(bytes)});
}

void record_gpu_zone(const GpuZoneEvent& zone) {
    if (unpaused_writer() != nullptr) record(zone);
}

void record_gpu_semaphore(const GpuSemaphoreEvent& semaphore) {
    if (unpaused_writer() != nullptr) record(semaphore);
}

void record_gpu_loss(const GpuLossEvent& loss) {
    record(loss);
}

}  // namespace visor

using namespace visor;

VisorZone visor_zone_begin(VisorSite* site) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || site == nullptr) return 0;
    if (site->category != 0 &&
        (std::atomic_ref(writer->categories).load(std::memory_order_relaxed) & site->category) == 0)
        return 0;
    const VisorZone zone = zone_of(intern(*site));
    writer->put_zone(zone, read_ticks());
    return zone;
}

VisorZone visor_zone_begin_dynamic(const char* name, size_t name_size, const char* function, size_t function_size,
                                   const char* file, size_t file_size, uint32_t line) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr) return 0;
    const SiteKey key{text_of(name, name_size), text_of(function, function_size), text_of(file, file_size), line};
    const SiteId site = intern(key, Origin::run_time);
    writer->put_zone(zone_of(site), read_ticks());
    if (site == SiteId::overflow) record(ZoneNameEvent{site}, key.name);
    return zone_of(site);
}

void visor_site_intern(VisorSite* site, size_t name_size, size_t function_size, size_t file_size) {
    if (site == nullptr) return;
    site->id = 0;
    if (thread_writer() == nullptr) return;
    const std::string_view function = text_of(site->function, function_size);
    const SiteKey key{site->name != nullptr ? text_of(site->name, name_size) : function,
                      function,
                      text_of(site->file, file_size),
                      site->line,
                      site->color & 0xFFFFFF,
                      site->flags & VISOR_SITE_WAITING};
    site->id = zone_of(intern(key, Origin::run_time));
}

void visor_zone_end(VisorZone zone) {
    if (zone == 0) return;
    const Ticks now = read_ticks();
    // Through site_of(), so that a number that is no zone cannot pass for another kind of event.
    if (Writer* const writer = thread_writer()) writer->put_zone(zone_of(site_of(zone)) | end_bit, now);
}

void visor_zone_text(VisorZone zone, const char* text, size_t size) {
    if (zone != 0) record(ZoneTextEvent{site_of(zone)}, text_of(text, size));
}

void visor_zone_textf(VisorZone zone, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (zone != 0) record_formatted(ZoneTextEvent{site_of(zone)}, format, arguments);
    va_end(arguments);
}

void visor_zone_name(VisorZone zone, const char* name, size_t size) {
    if (zone != 0) record(ZoneNameEvent{site_of(zone)}, text_of(name, size));
}

void visor_zone_namef(VisorZone zone, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (zone != 0) record_formatted(ZoneNameEvent{site_of(zone)}, format, arguments);
    va_end(arguments);
}

void visor_zone_value(VisorZone zone, int64_t value) {
    if (zone != 0) record(ZoneValueEvent{site_of(zone), value});
}

void visor_zone_color(VisorZone zone, uint32_t color) {
    if (zone != 0) record(ZoneColorEvent{site_of(zone), color & 0xFFFFFF});
}

void visor_set_categories(uint32_t mask) {
    set_categories(mask);
}

void visor_thread_name(const char* name) {
    set_thread_name(text_of(name));
}

void visor_fiber_enter(uint64_t fiber, const char* name) {
    record(FiberEvent{fiber}, cut_to(SiteTable::max_name_bytes, text_of(name)));
}

void visor_fiber_leave() {
    record(FiberEvent{0});
}

void visor_frame(const char* name) {
    record_frame(name, FrameEvent::Kind::mark);
}

void visor_frame_begin(const char* name) {
    record_frame(name, FrameEvent::Kind::begin);
}

void visor_frame_end(const char* name) {
    record_frame(name, FrameEvent::Kind::end);
}

void visor_plot(const char* name, double value) {
    visor_plot_in(name, value, VISOR_UNIT_NONE);
}

void visor_plot_in(const char* name, double value, VisorUnit unit) {
    const std::uint32_t flags = unit == VISOR_UNIT_BYTES     ? site_in_bytes
                                : unit == VISOR_UNIT_PERCENT ? site_in_percent
                                                             : 0;
    Writer* const writer = unpaused_writer();
    PlotEvent event{SiteId::none, value};
    if (writer != nullptr && intern_name(*writer, name, event.plot, flags)) writer->put(event, read_ticks());
}

void visor_message(VisorSeverity severity, const char* text, size_t size) {
    if (unpaused_writer() != nullptr) record(message_event(severity), text_of(text, size));
}

void visor_messagef(VisorSeverity severity, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (unpaused_writer() != nullptr) record_formatted(message_event(severity), format, arguments);
    va_end(arguments);
}

void visor_frame_image(const void* top_row, uint32_t width, uint32_t height, ptrdiff_t pitch, uint32_t frames_ago) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || top_row == nullptr || width == 0 || height == 0) return;
    const std::size_t step = (std::max(width, height) - 1) / max_image_side + 1;
    const auto rows = static_cast<std::uint32_t>((height - 1) / step + 1);
    const std::size_t columns = (width - 1) / step + 1;
    const Ticks now = read_ticks();
    std::array<std::uint32_t, max_image_side> pixels;
    for (std::uint32_t row = 0; row < rows; ++row) {
        const char* const source = static_cast<const char*>(top_row) + static_cast<std::ptrdiff_t>(row * step) * pitch;
        for (std::size_t column = 0; column < columns; ++column) {
            std::memcpy(&pixels[column], source + 4 * column * step, 4);
        }
        const std::string_view bytes(reinterpret_cast<const char*>(pixels.data()), 4 * columns);
        if (!writer->put(ImageRowEvent{row, rows, frames_ago}, now, bytes)) return;
    }
}

void visor_frame_total(const VisorSite* site, uint32_t frames_ago, uint32_t calls, double self_ms, double total_ms) {
    if (site == nullptr || site->id == 0 || unpaused_writer() == nullptr) return;
    record(TotalEvent{site_of(site->id), frames_ago, calls, self_ms, total_ms});
}

void visor_bookmark(const char* text) {
    record(BookmarkEvent{false}, cut_to(max_label_bytes, text_of(text)));
}

void visor_hitch() {
    record(BookmarkEvent{true}, "visor_hitch");
}

void visor_pause() {
    set_paused(true);
}

void visor_resume() {
    set_paused(false);
}

void visor_stay_dormant() {
    stay_dormant();
}

bool visor_is_recording() {
    return is_recording();
}

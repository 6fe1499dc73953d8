// Tracy's C functions for plots and messages.
#include <array>
#include <atomic>
#include <string>
#include <string_view>

#include "../tracy/TracyC.h"

namespace {

// Plotting takes no lock, since a game may plot from inside its allocator. A slot is a name's hash with the
// unit in its low bits, and the slots fill from the first.
constexpr size_t unit_bits = 3;
std::array<std::atomic<size_t>, 256> plot_units{};

size_t plot_key(const char* name) {
    return (std::hash<std::string_view>()(name != nullptr ? name : "") | 4) & ~unit_bits;
}

VisorUnit unit_of_plot(const char* name) {
    if (plot_units[0].load(std::memory_order_relaxed) == 0) return VISOR_UNIT_NONE;
    const size_t key = plot_key(name);
    for (const std::atomic<size_t>& slot : plot_units) {
        const size_t entry = slot.load(std::memory_order_relaxed);
        if (entry == 0 || (entry & ~unit_bits) == key) return static_cast<VisorUnit>(entry & unit_bits);
    }
    return VISOR_UNIT_NONE;
}

}  // namespace

void ___tracy_emit_plot_config(const char* name, int32_t format, int32_t /*step*/, int32_t /*fill*/,
                               uint32_t /*color*/) {
    const size_t key = plot_key(name);
    const VisorUnit unit = format == TracyPlotFormatMemory       ? VISOR_UNIT_BYTES
                           : format == TracyPlotFormatPercentage ? VISOR_UNIT_PERCENT
                                                                 : VISOR_UNIT_NONE;
    for (std::atomic<size_t>& slot : plot_units) {
        size_t entry = 0;
        if (slot.compare_exchange_strong(entry, key) || (entry & ~unit_bits) == key) return slot.store(key | unit);
    }
}

void ___tracy_emit_plot(const char* name, double value) {
    visor_plot_in(name, value, unit_of_plot(name));
}

void ___tracy_emit_plot_float(const char* name, float value) {
    ___tracy_emit_plot(name, value);
}

void ___tracy_emit_plot_int(const char* name, int64_t value) {
    ___tracy_emit_plot(name, static_cast<double>(value));
}

void ___tracy_emit_message_appinfo(const char* text, size_t size) {
    static std::atomic<int> count{0};
    visor_tag(("app info " + std::to_string(++count)).c_str(), std::string(text, size).c_str());
}

void ___tracy_emit_logString(int8_t severity, int32_t color, int32_t depth, size_t size, const char* text) {
    visor_tracy_message(severity, static_cast<uint32_t>(color), depth, size, text);
}

void ___tracy_emit_logStringL(int8_t severity, int32_t color, int32_t depth, const char* text) {
    ___tracy_emit_logString(severity, color, depth, VISOR_TERMINATED, text);
}

void ___tracy_emit_message(const char* text, size_t size, int32_t depth) {
    ___tracy_emit_messageC(text, size, 0, depth);
}

void ___tracy_emit_messageL(const char* text, int32_t depth) {
    ___tracy_emit_messageC(text, VISOR_TERMINATED, 0, depth);
}

void ___tracy_emit_messageC(const char* text, size_t size, uint32_t color, int32_t depth) {
    visor_tracy_message(VISOR_SEVERITY_INFO, color, depth, size, text);
}

void ___tracy_emit_messageLC(const char* text, uint32_t color, int32_t depth) {
    ___tracy_emit_messageC(text, VISOR_TERMINATED, color, depth);
}

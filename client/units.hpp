// The clocks and ids that the client and the worker share. They are distinct types so that one
// cannot be passed as another.
#pragma once

#include <cstdint>
#include <type_traits>

namespace visor {

// A reading of the CPU's timer, whose rate is known only to the collector.
enum class Ticks : std::uint64_t {};

// Nanoseconds on the OS's monotonic clock (CLOCK_MONOTONIC, or the performance counter).
enum class OsTime : std::int64_t {};

// Sites also name plots and frame sets. Ids hold for the life of the process.
enum class SiteId : std::uint32_t {
    none,      // also names the main frames
    lost,      // a zone whose beginning was dropped
    overflow,  // a zone whose site did not fit in the table
};

// A thread or a fiber. Never reused.
enum class TrackId : std::uint32_t { none };

enum class GpuContextId : std::uint32_t { none };

template <typename Enum>
constexpr std::underlying_type_t<Enum> raw(Enum value) {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

}  // namespace visor

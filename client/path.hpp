// Paths and files' times as Visor uses them. On Windows, a path that is made of chars takes them for the
// game's code page, or with MinGW for Latin-1.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

namespace visor {

inline std::filesystem::path path_from(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

inline std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

// The standard lets a library give either to_sys or clock_cast.
inline std::chrono::system_clock::time_point system_time_of(std::filesystem::file_time_type time) {
    const auto from_now = time - std::filesystem::file_time_type::clock::now();
    return std::chrono::system_clock::now() + std::chrono::duration_cast<std::chrono::system_clock::duration>(from_now);
}

}  // namespace visor

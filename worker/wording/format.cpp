#include "worker/wording/format.hpp"

#include <cmath>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "client/log.hpp"

namespace visor {
namespace {

// In integers, since dozens of numbers are written on every frame.
std::string with_decimals(std::int64_t digits, int decimals, std::string_view unit = {}) {
    if (decimals == 2) return fmt::format(FMT_COMPILE("{}.{:02}{}"), digits / 100, digits % 100, unit);
    if (decimals == 1) return fmt::format(FMT_COMPILE("{}.{}{}"), digits / 10, digits % 10, unit);
    return fmt::format(FMT_COMPILE("{}{}"), digits, unit);
}

}  // namespace

std::string format_time(Time length) {
    if (length < 0) return "-" + format_time(-length);
    if (length < 1000) return with_decimals(length, 0, " ns");
    int exponent = 0;
    Time divisor = 1;
    for (; (length + divisor / 2) / divisor >= 1000 && exponent < 9; divisor *= 10) {
        ++exponent;
    }
    const Time digits = (length + divisor / 2) / divisor;
    return with_decimals(digits, (3 - exponent % 3) % 3, exponent <= 3 ? " µs" : exponent <= 6 ? " ms" : " s");
}

std::string format_moment(Time time, Time precision) {
    if (time < 0) return "-" + format_moment(-time, precision);
    std::string text = fmt::format("{}.{:09}", time / one_second, time % one_second / precision * precision);
    for (int group = 0; group < 2 && text.ends_with("000"); ++group) {
        text.resize(text.size() - 3);
    }
    return text + " s";
}

std::string format_number(double number) {
    if (number >= 99.95) return with_decimals(std::llrint(number), 0);
    return number >= 9.995 ? with_decimals(std::llrint(number * 10), 1) : with_decimals(std::llrint(number * 100), 2);
}

std::string format_value(double value) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value > 0 ? "infinity" : "-infinity";
    if (std::abs(value) >= 1e15 || (value != std::floor(value) && std::abs(value) < 1e4)) {
        return fmt::format("{:.5g}", value);
    }
    return (value < 0 ? "-" : "") + format_count(static_cast<std::uint64_t>(std::llround(std::abs(value))));
}

std::string format_count(std::uint64_t count) {
    std::string text = fmt::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) {
        text.insert(end - 3, 1, ',');
    }
    return text;
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    constexpr std::string_view prefixes = "KMGTPE";
    double scaled = static_cast<double>(bytes) / 1024;
    std::size_t prefix = 0;
    for (; scaled >= 999.5; scaled /= 1024) {
        ++prefix;
    }
    return fmt::format("{} {}B", format_number(scaled), prefixes[prefix]);
}

std::string format_count(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string shown(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) return printable(text);
    for (int back = 0; back < 3 && (static_cast<unsigned char>(text[limit]) & 0xC0) == 0x80; ++back) {
        --limit;
    }
    return printable(text.substr(0, limit)) + "…";
}

std::string short_location(const Site& site) {
    if (site.file.empty()) return shown(site.function);
    return fmt::format("{}:{}", shown(std::string_view(site.file).substr(site.file.find_last_of("/\\") + 1)),
                       site.line);
}

std::string csv_cell(std::string_view bytes) {
    const std::string text = printable(bytes);
    // A spreadsheet would run it as a formula, even in quotes.
    const std::size_t sign = text.find_first_of("=+-@");
    const bool is_formula = sign != std::string::npos && sign == text.find_first_not_of(' ');
    std::string quoted = is_formula ? "\"'" : "\"";
    for (const char byte : text) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    return quoted + '"';
}

std::string site_name(const Site& site) {
    if (site.name.empty() && site.function.empty()) return "(unnamed)";
    return shown(site.title());
}

std::string track_name(const Track& track) {
    if (!track.name.empty()) return shown(track.name);
    return track.is_fiber ? fmt::format("fiber {}", raw(track.id)) : fmt::format("thread {}", track.os_id);
}

}  // namespace visor

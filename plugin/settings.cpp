#include "plugin/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "client/log.hpp"
#include "client/path.hpp"
#include "client/platform.hpp"
#include "client/sized_settings.hpp"
#include "client/text.hpp"
#include "worker/file/output_stream.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/model/code.hpp"
#include "worker/stream/address.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

void pass_over(const char* name, std::string_view expected) {
    log_line(
        fmt::format("{} is ignored: expected {}, not \"{}\"", name, expected, printable(environment_variable(name))));
}

template <typename Number>
Number resolve_number(const char* member, Number given, const char* name, Number least, Number most) {
    const auto fits = [&](Number number) { return number >= least && number <= most; };
    const std::string expected =
        fmt::format("a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", least, most);
    if (!fits(given))
        throw std::invalid_argument(fmt::format("VisorSettings.{}: expected {}, not {}", member, expected, given));
    const std::string text = environment_variable(name);
    if (text.empty()) return given;
    Number number{};
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    if (parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && fits(number)) return number;
    pass_over(name, expected);
    return given;
}

// 0 is no limit.
std::optional<Time> resolve_limit(const char* member, double given_ms, const char* name) {
    const Time limit = std::llround(resolve_number(member, given_ms, name, 0.0, 3'600'000.0) * 1e6);
    return limit > 0 ? std::optional(limit) : std::nullopt;
}

VisorOverlayMode resolve_overlay(const VisorSettings& given) {
    constexpr std::array<std::string_view, 3> names{"hidden", "hud", "timeline"};
    std::uint32_t number = 0;  // C lets an enum hold any value, and C++ does not
    std::memcpy(&number, &given.overlay, sizeof number);
    if (number >= names.size())
        throw std::invalid_argument(fmt::format("VisorSettings.overlay: {} is no mode", number));
    const std::string text = environment_variable("VISOR_OVERLAY");
    const auto found = std::ranges::find(names, text);
    if (found != names.end()) return static_cast<VisorOverlayMode>(found - names.begin());
    if (!text.empty()) pass_over("VISOR_OVERLAY", "hidden, hud or timeline");
    return given.overlay;
}

std::string resolve_text(const char* given, const char* name) {
    const std::string text = environment_variable(name);
    return text.empty() ? std::string(text_of(given)) : text;
}

std::string resolve_listen(const char* given) {
    constexpr std::string_view expected = "PORT or HOST:PORT";
    const std::string_view member = text_of(given);
    if (!member.empty() && !parse_address(member)) {
        throw std::invalid_argument(
            fmt::format("VisorSettings.listen: expected {}, not \"{}\"", expected, printable(member)));
    }
    std::string text = environment_variable("VISOR_LISTEN");
    if (parse_address(text)) return text;
    if (!text.empty()) pass_over("VISOR_LISTEN", expected);
    return std::string(member);
}

std::optional<std::uint16_t> resolve_tracy_port() {
    for (const char* name : {"VISOR_TRACY_PORT", "TRACY_PORT"}) {
        const std::string text = environment_variable(name);
        if (text == "off") break;
        const std::optional<Address> address = text.find(':') == std::string::npos ? parse_address(text) : std::nullopt;
        if (address) return address->port;
        if (!text.empty()) pass_over(name, "a port or off");
    }
    return std::nullopt;
}

// Games change their working folder.
fs::path resolve_path(const char* given, const char* name) {
    const fs::path path = path_from(resolve_text(given, name));
    return path.empty() ? path : fs::absolute(path);
}

// `visor run` says when it began, so that a game does not replace what its launcher wrote before it ended.
fs::path resolve_output(const char* given) {
    fs::path path = resolve_path(given, "VISOR_OUTPUT");
    const std::string began = environment_variable("VISOR_DETAIL_RUN_BEGAN");
    std::int64_t unix_ns = 0;
    std::error_code error;
    if (std::from_chars(began.data(), began.data() + began.size(), unix_ns).ec != std::errc() ||
        !fs::is_regular_file(path, error))
        return path;
    const auto written = system_time_of(fs::last_write_time(path, error));
    return written.time_since_epoch() > std::chrono::nanoseconds(unix_ns) ? output_of_this_process(path) : path;
}

}  // namespace

VisorSettings default_settings() {
    const RecordingOptions options;
    return {.size = sizeof(VisorSettings),
            .overlay = VISOR_OVERLAY_HIDDEN,
            .history_mb = static_cast<std::uint32_t>(options.history_bytes >> 20),
            .pool_mb = static_cast<std::uint32_t>(options.pool_bytes >> 20),
            .frame_budget_ms = 1000.0 / 60,
            .hitch_disk_mb = static_cast<std::uint32_t>(options.hitch_disk_bytes >> 20),
            .crash_capture = 1,
            .collector_priority = options.collector_priority,
            .collector_core = options.collector_core};
}

Settings resolve_settings(const VisorSettings* given) {
    const VisorSettings all =
        given != nullptr ? read_settings(default_settings(), given, "VisorSettings") : default_settings();
    Settings settings;
    settings.overlay = resolve_overlay(all);
    settings.history_bytes = std::size_t{resolve_number("history_mb", all.history_mb, "VISOR_HISTORY_MB", 4U, 65'536U)}
                             << 20;
    settings.pool_bytes = std::size_t{resolve_number("pool_mb", all.pool_mb, "VISOR_POOL_MB", 1U, 1'024U)} << 20;
    settings.frame_budget = std::llround(
        resolve_number("frame_budget_ms", all.frame_budget_ms, "VISOR_FRAME_BUDGET_MS", 0.1, 10'000.0) * 1e6);
    settings.output = resolve_output(all.output);
    settings.capture_dir = resolve_path(all.capture_dir, "VISOR_CAPTURE_DIR");
    settings.hitch_limit = resolve_limit("hitch_ms", all.hitch_ms, "VISOR_HITCH_MS");
    settings.watchdog_limit = resolve_limit("watchdog_ms", all.watchdog_ms, "VISOR_WATCHDOG_MS");
    settings.hitch_disk_bytes =
        std::uint64_t{resolve_number("hitch_disk_mb", all.hitch_disk_mb, "VISOR_HITCH_DISK_MB", 1U, 1'048'576U)} << 20;
    settings.collector_priority =
        resolve_number("collector_priority", all.collector_priority, "VISOR_COLLECTOR_PRIORITY", -20, 19);
    settings.collector_core = resolve_number("collector_core", all.collector_core, "VISOR_COLLECTOR_CORE", -1, 1'023);
    // A game that opts out has a reason, such as a runtime that faults on purpose, so no variable opts back in.
    const bool wanted = all.crash_capture != 0 && resolve_number("crash_capture", 1, "VISOR_CRASH_CAPTURE", 0, 1) != 0;
    settings.saves_crashes = wanted && !settings.capture_dir.empty();
    settings.handles_crashes = settings.saves_crashes || (wanted && !settings.output.empty());
    if (settings.capture_dir.empty()) {
        settings.capture_dir = usual_capture_folder();
    }
    settings.keys = resolve_text(all.keys, "VISOR_KEYS");
    settings.listen = resolve_listen(all.listen);
    settings.token = resolve_text(all.token, "VISOR_TOKEN");
    settings.sample_hz = resolve_number("sample_hz", all.sample_hz, "VISOR_SAMPLE_HZ", 0U, Sampling::max_hz);
    settings.tracy_port = resolve_tracy_port();
    return settings;
}

}  // namespace visor

#include "client/log.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "client/log_route.hpp"

namespace visor {

std::atomic<bool (*)(std::string_view text) noexcept> log_route;

void log_line(std::string_view text) noexcept {
    if (const auto route = log_route.load(); route != nullptr && route(text)) return;
    std::fprintf(stderr, "visor: %.*s\n", static_cast<int>(text.size()), text.data());
}

std::string printable(std::string_view text) {
    if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
    // fmt also adds quotes and escapes quotes and backslashes, which are fine as they were.
    const std::string quoted = fmt::format("{:?}", text);
    std::string result;
    for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
        if (quoted[at] == '\\' && (quoted[at + 1] == '\\' || quoted[at + 1] == '"')) ++at;
        result += quoted[at];
    }
    return result;
}

}  // namespace visor

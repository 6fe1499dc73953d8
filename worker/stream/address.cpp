#include "worker/stream/address.hpp"

#include <charconv>

namespace visor {
namespace {

constexpr std::string_view tracy_scheme = "tracy://";

}  // namespace

std::string Address::text() const {
    return std::string(is_tracy ? tracy_scheme : "") + (host.find(':') == std::string::npos ? host : "[" + host + "]") +
           ":" + std::to_string(port);
}

std::optional<Address> parse_address(std::string_view text) {
    std::string_view host = "127.0.0.1";
    if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
        host = text.substr(0, colon);
        text.remove_prefix(colon + 1);
    }
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (bracketed) host = host.substr(1, host.size() - 2);
    if (host.empty() || host.find_first_of(bracketed ? "/\\ []" : "/\\ []:") != std::string_view::npos) return {};
    Address address{std::string(host)};
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), address.port);
    if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return {};
    return address;
}

std::optional<Address> parse_game_address(std::string_view text) {
    if (!text.starts_with(tracy_scheme)) return parse_address(text);
    text.remove_prefix(tracy_scheme.size());
    std::optional<Address> address = parse_address(text);
    const bool is_number = text.find_first_not_of("0123456789") == std::string_view::npos;
    if (!address && !is_number) address = parse_address(std::string(text) + ":8086");
    if (address) address->is_tracy = true;
    return address;
}

}  // namespace visor

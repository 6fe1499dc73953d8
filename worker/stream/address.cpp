#include "worker/stream/address.hpp"

#include <charconv>

namespace visor {

std::string Address::text() const {
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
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

}  // namespace visor

// Long C++ names, which a cut at the end would leave with their namespace alone.
#pragma once

#include <string>
#include <string_view>

namespace visor {

// A name of over `limit` bytes loses its return type and template arguments, and then its outer scopes until it fits.
// The innermost part stays whole, even if it is longer.
std::string abbreviated_function(std::string_view name, std::size_t limit);

// The same, as shown() writes it.
std::string shown_function(std::string_view name, std::size_t limit = 120);

}  // namespace visor

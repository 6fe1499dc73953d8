// `visor symbolize`: gives a capture the names that its game's files did not have.
#pragma once

#include <filesystem>
#include <vector>

namespace visor {

// Nothing is written if it throws std::runtime_error.
void symbolize_capture(const std::filesystem::path& input, const std::vector<std::filesystem::path>& search,
                       const std::filesystem::path& output);

}  // namespace visor

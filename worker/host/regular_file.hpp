// Reads a file whose path is not to be trusted.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace visor {

struct RegularFile {
    enum class Status : std::uint8_t { read, missing, not_regular, too_large, failed };

    Status status{};
    std::string bytes;
    std::int64_t modified_unix_seconds = 0;
    std::string error;  // the system's words, if it failed
};

// Never opens a pipe or a device, and reads no more than the size that the file claims.
RegularFile read_regular_file(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace visor

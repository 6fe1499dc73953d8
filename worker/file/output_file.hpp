// A file that is being written, with no buffer: what write() was given survives a crash of the game.
#pragma once

#include <filesystem>

#include "worker/blocks/block.hpp"

namespace visor {

// Failures throw std::system_error, whose text names the file.
class OutputFile {
public:
    enum class Mode : std::uint8_t {
        claim,       // replaces the file, unless another OutputFile has claimed it
        create_new,  // unless the file exists
    };

    OutputFile() = default;
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    // Returns false in the case that `mode` excepts, and may then be called again.
    bool open(const std::filesystem::path& path, Mode mode);
    const std::filesystem::path& path() const { return path_; }

    void write(ByteSpan bytes);
    // Writes `bytes`, and then `ending` where the next write will replace it. A pipe does not get the ending.
    void write(ByteSpan bytes, ByteSpan ending);

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    int descriptor_ = -1;  // Windows keeps its handles within 32 bits too
};

// Renames `from`, and replaces what is at `to` even if a viewer has that open. Throws as above.
void move_over(const std::filesystem::path& from, const std::filesystem::path& to);

// Whether an OutputFile of any process has claimed the file.
bool is_claimed(const std::filesystem::path& path);

}  // namespace visor

// A file's bytes, which take memory only while they are being read.
#pragma once

#include <filesystem>

#include "worker/blocks/block.hpp"

namespace visor {

// Failures throw std::system_error, whose text does not name the file.
class MappedFile {
public:
    // A pipe is read to its end instead.
    explicit MappedFile(const std::filesystem::path& path);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    // If another program shortens the file, which Windows prevents, what is gone reads as zeros.
    ByteSpan bytes() const { return bytes_; }
    // Says that this part will not be read again soon.
    void release(ByteSpan part) const;

    // Notes how the first `size` bytes begin and end.
    void watch(std::size_t size);
    // Whether those have changed since, or a read has found a part missing.
    bool has_changed() const;

    // The size below which the file cannot be shortened: on Windows, which forbids that while it is mapped, its own.
    std::size_t least_size() const;
    // Replaces all that follows `offset`, if `path` still leads to this file. On failure the file is as it was.
    void replace_from(const std::filesystem::path& path, std::size_t offset, ByteSpan ending) const;

private:
    struct Watched {
        std::size_t offset = 0;
        Bytes bytes;
    };

    void load();

    int descriptor_;
    ByteSpan bytes_;
    Bytes from_pipe_;
    struct MappedRange* range_ = nullptr;
    std::vector<Watched> watched_;
};

}  // namespace visor

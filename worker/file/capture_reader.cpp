#include "worker/file/capture_reader.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>

#include "worker/file/signature.hpp"

namespace visor {
namespace {

class Input {
public:
    explicit Input(const std::filesystem::path& path) : file_(std::fopen(path.c_str(), "rb"), std::fclose) {
        if (!file_) throw std::system_error(errno, std::generic_category(), "cannot open it");
    }

    // Appends up to `count` bytes, and returns whether there were so many.
    bool read(Bytes& bytes, std::size_t count) {
        const std::size_t before = bytes.size();
        bytes.resize(before + count);
        const std::size_t got = count == 0 ? 0 : std::fread(&bytes[before], 1, count, file_.get());
        if (std::ferror(file_.get()) != 0) throw std::system_error(errno, std::generic_category(), "cannot read it");
        bytes.resize(before + got);
        offset_ += got;
        return got == count;
    }

    std::size_t offset() const { return offset_; }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::size_t offset_ = 0;
};

void check_signature(Input& input) {
    Bytes bytes;
    input.read(bytes, file_signature.size());
    if (bytes.empty()) throw std::runtime_error("it is empty");
    if (std::equal(bytes.begin(), bytes.end(), file_signature.begin())) return;
    if (bytes.size() < file_signature.size() || std::memcmp(bytes.data(), file_signature.data(), magic_size) != 0) {
        throw std::runtime_error("it is not a Visor capture");
    }
    std::uint32_t version = 0;
    std::memcpy(&version, &bytes[magic_size], sizeof version);
    throw std::runtime_error(
        fmt::format("it has format version {}, and this Visor reads version {}", version, format_version));
}

bool is_zero(ByteSpan bytes) {
    return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; });
}

// After a power cut, a file can have its full length with zeros where its last writes should be.
bool only_zeros_follow(Input& input) {
    for (bool more = true; more;) {
        Bytes bytes;
        more = input.read(bytes, 65536);
        if (!is_zero(bytes)) return false;
    }
    return true;
}

std::size_t zeros_at_end(ByteSpan bytes) {
    return std::find_if(bytes.rbegin(), bytes.rend(), std::identity()) - bytes.rbegin();
}

// Null where the file is cut.
BlockPtr read_block(Input& input) {
    Bytes stored;
    if (!input.read(stored, BlockHeader::size)) return nullptr;
    std::size_t zeros = zeros_at_end(stored);
    try {
        if (!input.read(stored, BlockHeader::parse(stored).payload_size)) return nullptr;
        zeros = zeros_at_end(stored);
        return std::make_shared<const Block>(std::move(stored));
    } catch (const FormatError&) {
        // A whole file ends with a checksum, which is never this many zeros.
        constexpr std::size_t telltale = 8;
        const std::size_t end = input.offset();
        if (zeros > 0 && only_zeros_follow(input) && zeros + input.offset() - end >= telltale) return nullptr;
        throw;
    }
}

void read_blocks(Input& input, Snapshot& snapshot) {
    for (snapshot.truncated = true; snapshot.truncated;) {
        const std::size_t offset = input.offset();
        try {
            const BlockPtr block = read_block(input);
            if (!block) return;
            snapshot.add(block);
            snapshot.truncated = block->series().type != BlockType::end;
        } catch (const FormatError& error) {
            throw std::runtime_error(fmt::format("it cannot be read from byte {} on: {}", offset, error.what()));
        }
    }
    if (Bytes extra; input.read(extra, 1)) {
        throw std::runtime_error(fmt::format("other data follows the capture, at byte {}", input.offset() - 1));
    }
}

}  // namespace

SnapshotPtr open_capture(const std::filesystem::path& path) {
    try {
        Input input(path);
        check_signature(input);
        auto snapshot = std::make_shared<Snapshot>();
        read_blocks(input, *snapshot);
        return snapshot;
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

}  // namespace visor

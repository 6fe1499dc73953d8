#include "worker/file/capture_file.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "client/path.hpp"
#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/mapped_file.hpp"
#include "worker/file/signature.hpp"
#include "worker/parallel.hpp"

namespace visor {
namespace {

// So much is checked at a time, and then let go.
constexpr std::size_t window_bytes = std::size_t{16} << 20;
constexpr Series notes_list{BlockType::list, raw(BlockType::notes)};

bool has_magic(ByteSpan bytes) {
    bytes = bytes.first(std::min(bytes.size(), magic_size));
    return std::equal(bytes.begin(), bytes.end(), file_signature.begin());
}

void check_signature(ByteSpan bytes) {
    if (bytes.empty()) throw std::runtime_error("it is empty");
    bytes = bytes.first(std::min(bytes.size(), file_signature.size()));
    if (std::equal(bytes.begin(), bytes.end(), file_signature.begin())) return;
    if (bytes.size() < file_signature.size() || !has_magic(bytes)) {
        throw std::runtime_error("it is not a Visor capture");
    }
    std::uint32_t version = 0;
    std::memcpy(&version, &bytes[magic_size], sizeof version);
    throw std::runtime_error(
        fmt::format("it has format version {}, and this Visor reads version {}", version, format_version));
}

// A block's bytes, or only its header if that is bad.
struct StoredBlock {
    ByteSpan bytes;
    BlockPtr block;
    std::string fault;
};

// The next whole blocks, up to the end block. Empty where the file is cut.
std::vector<StoredBlock> next_window(ByteSpan rest) {
    std::vector<StoredBlock> window;
    for (std::size_t taken = 0; taken < window_bytes && rest.size() - taken >= BlockHeader::size;) {
        try {
            const BlockHeader header = BlockHeader::parse(rest.subspan(taken));
            const std::size_t size = BlockHeader::size + header.payload_size;
            if (size > rest.size() - taken) break;
            window.push_back({rest.subspan(taken, size)});
            taken += size;
            if (header.series.type == BlockType::end) break;
        } catch (const FormatError&) {
            window.push_back({rest.subspan(taken, BlockHeader::size)});
            break;
        }
    }
    return window;
}

void check_window(std::vector<StoredBlock>& window, const std::shared_ptr<const void>& owner) {
    parallel_for(window.size(), [&](std::size_t index) {
        StoredBlock& stored = window[index];
        try {
            stored.block = std::make_shared<const Block>(stored.bytes, owner);
            // Their place in the file may be written again.
            if (stored.block->series() == notes_list) {
                stored.block = std::make_shared<const Block>(Bytes(stored.bytes.begin(), stored.bytes.end()));
            }
        } catch (const FormatError& error) {
            stored.fault = error.what();
        }
    });
}

// After a power cut, a file can have its full length with zeros where its last writes should be.
bool ends_in_zeros(ByteSpan rest, std::size_t bad_bytes) {
    // A whole file ends with a checksum, which is never this many zeros.
    constexpr std::size_t telltale = 8;
    const std::size_t zeros = std::find_if(rest.rbegin(), rest.rend(), std::identity()) - rest.rbegin();
    return zeros >= telltale && zeros > rest.size() - bad_bytes;
}

// Returns the offset of the end block, or of the notes that come just before it, or of the cut.
std::size_t read_blocks(const std::shared_ptr<MappedFile>& file, Snapshot& snapshot, Progress& progress) {
    const ByteSpan all = file->bytes();
    std::size_t offset = std::min(all.size(), file_signature.size());
    std::size_t ending = offset;
    progress.done = offset;
    for (snapshot.truncated = true; snapshot.truncated;) {
        std::vector<StoredBlock> window = next_window(all.subspan(offset));
        if (window.empty()) return offset;
        check_window(window, file);
        const std::size_t first = offset;
        for (const StoredBlock& stored : window) {
            try {
                if (!stored.block && ends_in_zeros(all.subspan(offset), stored.bytes.size())) return offset;
                if (!stored.fault.empty()) throw FormatError(stored.fault);
                snapshot.add(stored.block);
            } catch (const FormatError& error) {
                throw std::runtime_error(fmt::format("it cannot be read from byte {} on: {}", offset, error.what()));
            }
            snapshot.truncated = stored.block->series().type != BlockType::end;
            if (snapshot.truncated) ending = offset + (stored.block->series() == notes_list ? 0 : stored.bytes.size());
            offset += stored.bytes.size();
        }
        file->release(all.subspan(first, offset - first));
        progress.advance(offset - first);
    }
    if (offset < all.size())
        throw std::runtime_error(fmt::format("other data follows the capture, at byte {}", offset));
    return ending;
}

}  // namespace

CaptureFile::CaptureFile(std::filesystem::path path, Progress* progress, Importer importer) : path_(std::move(path)) {
    try {
        mapping_ = std::make_shared<MappedFile>(path_);
        auto snapshot = std::make_shared<Snapshot>();
        Progress unwatched;
        Progress& watched = progress != nullptr ? *progress : unwatched;
        watched.total = mapping_->bytes().size();
        if (importer != nullptr && !has_magic(mapping_->bytes())) {
            const auto on_read = [&](ByteSpan part) {
                mapping_->release(part);
                watched.advance(part.size());
            };
            import_remarks_ = importer(mapping_->bytes(), on_read, *snapshot, watched);
            if (snapshot->info.program.empty()) snapshot->info.program = utf8_of(path_.filename());
            mapping_.reset();
        } else {
            check_signature(mapping_->bytes());
            ending_offset_ = read_blocks(mapping_, *snapshot, watched);
            mapping_->watch(ending_offset_);
        }
        snapshot_ = std::move(snapshot);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", utf8_of(path_), error.what()));
    }
}

bool CaptureFile::has_changed() const {
    return mapping_ && mapping_->has_changed();
}

void CaptureFile::check_unchanged() const {
    if (has_changed()) throw std::runtime_error(utf8_of(path_) + ": another program wrote into it while it was read");
}

void CaptureFile::store_notes(const std::vector<Note>& notes) {
    try {
        if (is_imported()) throw std::runtime_error("it is not a .visor file");
        if (snapshot_->truncated) throw std::runtime_error("it is truncated, or still being written");
        const BlockPtr list = encode_list(notes);
        Bytes ending(list->stored().begin(), list->stored().end());
        const std::lock_guard lock(mutex_);
        const std::size_t size = ending_offset_ + ending.size() + BlockHeader::size;
        const Bytes padding(std::max(mapping_->least_size(), size) - size, 0xFF);
        const Block end({BlockType::end}, snapshot_->range, 0, padding);
        ending.insert(ending.end(), end.stored().begin(), end.stored().end());
        mapping_->replace_from(path_, ending_offset_, ending);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", utf8_of(path_), error.what()));
    }
}

}  // namespace visor

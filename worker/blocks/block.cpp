#include "worker/blocks/block.hpp"

#include <atomic>
#include <bit>
#include <cstring>

#include <fmt/core.h>
#include <xxhash.h>

namespace visor {
namespace {

static_assert(std::endian::native == std::endian::little, "the header is stored as it lies in memory");

struct StoredHeader {
    std::uint16_t type;
    std::uint16_t version;
    std::uint32_t stream;
    std::int64_t start;
    std::int64_t end;
    std::uint32_t count;
    std::uint32_t payload_size;
    std::uint64_t payload_checksum;
    // Tells a damaged length from a file that was cut short.
    std::uint64_t header_checksum;
};
static_assert(sizeof(StoredHeader) == BlockHeader::size);

std::uint64_t checksum_of(const StoredHeader& header) {
    return XXH3_64bits(&header, offsetof(StoredHeader, header_checksum));
}

StoredHeader stored_header(ByteSpan bytes) {
    StoredHeader header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    return header;
}

std::uint64_t next_serial() {
    static std::atomic<std::uint64_t> last{0};
    return ++last;
}

}  // namespace

BlockHeader BlockHeader::parse(ByteSpan bytes) {
    const StoredHeader header = stored_header(bytes);
    if (header.header_checksum != checksum_of(header)) throw FormatError("a block's header fails its checksum");
    if (header.payload_size > max_payload) {
        throw FormatError(fmt::format("a block has {} bytes, and the limit is {}", header.payload_size, max_payload));
    }
    if (header.start < 0 || header.end < header.start || header.end > max_time) {
        throw FormatError("a block's times are out of range");
    }
    return {{BlockType{header.type}, header.stream},
            {header.start, header.end},
            header.count,
            header.payload_size,
            header.version};
}

Block::Block(Series series, TimeRange range, std::uint32_t count, ByteSpan payload)
    : header_{series, range, count, static_cast<std::uint32_t>(payload.size())},
      own_bytes_(BlockHeader::size + payload.size()),
      stored_(own_bytes_),
      serial_(next_serial()) {
    StoredHeader header{raw(series.type),
                        header_.version,
                        series.stream,
                        range.start,
                        range.end,
                        count,
                        header_.payload_size,
                        XXH3_64bits(payload.data(), payload.size()),
                        0};
    header.header_checksum = checksum_of(header);
    std::memcpy(own_bytes_.data(), &header, sizeof header);
    std::copy(payload.begin(), payload.end(), own_bytes_.begin() + sizeof header);
}

Block::Block(Bytes stored)
    : header_(BlockHeader::parse(stored)), own_bytes_(std::move(stored)), stored_(own_bytes_), serial_(next_serial()) {
    check_payload();
}

Block::Block(ByteSpan stored, std::shared_ptr<const void> owner)
    : header_(BlockHeader::parse(stored)), owner_(std::move(owner)), stored_(stored), serial_(next_serial()) {
    check_payload();
}

void Block::check_payload() const {
    if (payload().size() != header_.payload_size ||
        stored_header(stored_).payload_checksum != XXH3_64bits(payload().data(), payload().size())) {
        throw FormatError("a block's contents fail their checksum");
    }
}

bool is_table(BlockType type) {
    return type >= BlockType::info && type <= BlockType::code;
}

bool is_events(BlockType type) {
    return type >= BlockType::zones && type < BlockType::events_end;
}

std::uint64_t events_in(const Block& block) {
    return std::uint64_t{block.header().count} * (block.series().type == BlockType::zones ? 2 : 1);
}

}  // namespace visor

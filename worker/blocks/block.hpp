// The unit of storage, the same bytes in memory and in a file. docs/file-format.md has the layout.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "worker/model/basics.hpp"

namespace visor {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

// Stored bytes do not say what the format requires. The text names the cause.
struct FormatError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class BlockType : std::uint16_t {
    // Tables, which outlive eviction.
    info = 1,
    sites,
    track,
    gpu_context,
    extent,
    end,
    list,  // its stream is the type of its records
    code,  // the same, but it adds to those before
    // Events.
    zones = 32,
    gpu_zones,
    frames,
    plot,
    messages,
    gaps,
    locks,
    memory,
    spans,
    flows,
    awaits,
    fiber_runs,
    sections,
    pauses,
    bookmarks,
    images,
    hitches,
    checkpoints,  // of memory, with records of that kind
    gpu_semaphores,
    samples,
    wait_stacks,
    thread_spans,
    stack_costs,
    totals,
    events_end,
    // Records that come only in lists.
    host = 64,
    tags,
    parameters,
    budgets,
    pools,
    incidents,
    pins,
    notes,
    modules,
    sampling,
    // And only in blocks of the type `code`.
    stack_nodes,
    locations,
    symbol_code,
};

// The blocks of one type for one track, GPU context, frame set, plot or pool.
struct Series {
    BlockType type{};
    std::uint32_t stream = 0;

    auto operator<=>(const Series&) const = default;
};

struct BlockHeader {
    static constexpr std::size_t size = 48;
    static constexpr std::size_t max_payload = std::size_t{64} << 20;
    static constexpr std::uint16_t current_version = 1;

    Series series;
    TimeRange range;
    std::uint32_t count = 0;  // zones that end whole in the block, or records
    std::uint32_t payload_size = 0;
    std::uint16_t version = current_version;

    // Checks the header's own checksum. `bytes` must hold `size` bytes.
    static BlockHeader parse(ByteSpan bytes);
};

// Immutable.
class Block {
public:
    Block(Series series, TimeRange range, std::uint32_t count, ByteSpan payload);
    // Takes a header and its payload as stored, and checks both checksums.
    explicit Block(Bytes stored);
    // The same for bytes that stay where they are, which `owner` keeps valid.
    Block(ByteSpan stored, std::shared_ptr<const void> owner);
    // Stands for `original`, with its serial. `copy` has the same bytes, and must outlive it.
    Block(const Block& original, ByteSpan copy) : header_(original.header_), stored_(copy), serial_(original.serial_) {}
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    const BlockHeader& header() const { return header_; }
    Series series() const { return header_.series; }
    TimeRange range() const { return header_.range; }
    ByteSpan stored() const { return stored_; }
    ByteSpan payload() const { return stored().subspan(BlockHeader::size); }

    // Unique in the process, unlike an address: a key for caches.
    std::uint64_t serial() const { return serial_; }
    // With an allowance for the allocator and the lists that hold it.
    std::size_t memory_bytes() const { return stored_.size() + sizeof(Block) + 112; }

private:
    void check_payload() const;

    BlockHeader header_;
    Bytes own_bytes_;
    std::shared_ptr<const void> owner_;
    ByteSpan stored_;
    std::uint64_t serial_;
};

using BlockPtr = std::shared_ptr<const Block>;

bool is_table(BlockType type);
bool is_events(BlockType type);

// How many events are lost with it.
std::uint64_t events_in(const Block& block);

}  // namespace visor

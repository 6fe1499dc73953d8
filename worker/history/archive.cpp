#include "worker/history/archive.hpp"

#include <array>
#include <optional>
#include <utility>

#include "worker/blocks/records.hpp"

namespace visor {
namespace {

constexpr std::size_t max_thinned_frames = 2048;

// Keeps the first frame, which says when the run began, and the slowest that starts in each `cell` of time.
void keep_slowest(std::vector<Frame>& kept, const Frame& frame, Time cell) {
    if (kept.size() < 2 || kept.back().start / cell != frame.start / cell) {
        kept.push_back(frame);
    } else if (frame.length() > kept.back().length()) {
        kept.back() = frame;
    }
}

struct Bundle {
    static constexpr std::size_t max_blocks = 32;
    static constexpr std::size_t max_bytes = std::size_t{64} << 10;

    Bytes bytes;
    std::array<std::optional<Block>, max_blocks> blocks;
};

}  // namespace

bool outlives_detail(BlockType type) {
    using enum BlockType;
    return type == frames || type == hitches || type == sections || type == bookmarks || type == pauses;
}

void Archive::Shelf::push(const BlockPtr& block) {
    blocks.push_back(block);
    bytes += block->memory_bytes();
}

BlockPtr Archive::Shelf::pop() {
    BlockPtr block = std::move(blocks.front());
    blocks.pop_front();
    bytes -= block->memory_bytes();
    return block;
}

// Thousands of small blocks that stay for hours would cut the heap's holes into pieces that no large block fits. Copies
// that share one allocation therefore take their place.
void Archive::bundle_newest(Shelf& shelf) {
    const std::size_t count = std::min(std::exchange(shelf.loose, 0), shelf.blocks.size());
    const auto first = shelf.blocks.end() - static_cast<std::ptrdiff_t>(count);
    std::size_t bytes = 0;
    std::for_each(first, shelf.blocks.end(), [&](const BlockPtr& block) { bytes += block->stored().size(); });
    if (bytes > Bundle::max_bytes) return;
    const auto bundle = std::make_shared<Bundle>();
    bundle->bytes.resize(bytes);
    std::span<std::uint8_t> rest = bundle->bytes;
    for (auto block = first; block != shelf.blocks.end(); ++block) {
        const ByteSpan stored = (*block)->stored();
        std::ranges::copy(stored, rest.begin());
        *block = {bundle, &bundle->blocks[block - first].emplace(**block, rest.first(stored.size()))};
        rest = rest.subspan(stored.size());
        changes_.series.insert((*block)->series());
    }
}

Archive::Archive(std::size_t budget_bytes)
    : pinned_{budget_bytes / 8}, frames_{budget_bytes / 16}, notes_{budget_bytes / 32} {}

bool Archive::take(const BlockPtr& block) {
    const BlockType type = block->series().type;
    if (!outlives_detail(type)) return type != BlockType::checkpoints && take_if_pinned(block);
    Shelf& shelf = type == BlockType::frames ? frames_ : notes_;
    shelf.push(block);
    changes_.series.insert(block->series());
    if (shelf.bytes > shelf.quota) make_room(shelf);
    if (++shelf.loose == Bundle::max_blocks) bundle_newest(shelf);
    return true;
}

bool Archive::take_if_pinned(const BlockPtr& block) {
    if (!pins_.overlap(block->range())) return false;
    pinned_.push(block);
    changes_.series.insert(block->series());
    newest_pinned_ = std::max(newest_pinned_, block->range().end);
    while (pinned_.bytes > pinned_.quota) {
        unpin(pins_.least_worth_keeping(newest_pinned_));
    }
    return true;
}

void Archive::pin(TimeRange range, double severity, std::size_t bytes) {
    if (bytes > pinned_.quota / 2) return;
    pins_.add(range, severity);
    if (pins_.ranges().size() > Pins::max_count) unpin(pins_.least_worth_keeping(max_time));
}

void Archive::unpin(TimeRange range) {
    pins_.remove(range);
    for (std::size_t count = pinned_.blocks.size(); count > 0; --count) {
        BlockPtr block = pinned_.pop();
        if (pins_.overlap(block->range())) {
            pinned_.push(block);
        } else {
            changes_.series.insert(block->series());
            changes_.released.push_back(std::move(block));
        }
    }
}

void Archive::make_room(Shelf& shelf) {
    std::vector<BlockPtr> oldest;
    // In steps, so that the collector is never long at it.
    const std::size_t target = shelf.quota - std::min<std::size_t>(shelf.quota / 4, 256 << 10);
    while (shelf.bytes > target) {
        changes_.series.insert(oldest.emplace_back(shelf.pop())->series());
    }
    if (&shelf == &frames_) thin_out(oldest);
    for (const BlockPtr& block : oldest) {
        if (!take_if_pinned(block)) changes_.released.push_back(block);
    }
}

void Archive::thin_out(const std::vector<BlockPtr>& blocks) {
    Series leading = (thinned_ ? thinned_ : blocks.front())->series();
    for (const BlockPtr& block : blocks) {
        leading = std::min(leading, block->series());
    }
    std::vector<BlockPtr> sources = blocks;
    if (thinned_) {
        changes_.series.insert(thinned_->series());
        changes_.released.push_back(*sources.insert(sources.begin(), thinned_));
    }
    std::erase_if(sources, [&](const BlockPtr& block) { return block->series() != leading; });

    const std::size_t most = std::clamp<std::size_t>(frames_.quota / 64, 4, max_thinned_frames);
    const auto length = static_cast<std::uint64_t>(sources.back()->range().end - sources.front()->range().start);
    const auto cell = static_cast<Time>(std::bit_ceil(length / most + 1));
    std::vector<Frame> kept;
    for (const BlockPtr& block : sources) {
        for (const Frame& frame : decode_records<Frame>(*block)) {
            keep_slowest(kept, frame, cell);
        }
    }
    thinned_ = encode_records(leading, kept);
}

std::vector<BlockPtr> Archive::blocks(Series series) const {
    std::vector<BlockPtr> found;
    if (thinned_ && thinned_->series() == series) found.push_back(thinned_);
    const auto add = [&](const Shelf& shelf) {
        std::ranges::copy_if(shelf.blocks, std::back_inserter(found),
                             [&](const BlockPtr& block) { return block->series() == series; });
    };
    add(pinned_);
    if (outlives_detail(series.type)) add(series.type == BlockType::frames ? frames_ : notes_);
    return found;
}

std::size_t Archive::bytes() const {
    return pinned_.bytes + frames_.bytes + notes_.bytes + (thinned_ ? thinned_->memory_bytes() : 0);
}

Archive::Changes Archive::take_changes() {
    return std::exchange(changes_, {});
}

}  // namespace visor

#include "worker/file/capture_writer.hpp"

#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/signature.hpp"

namespace visor {
namespace {

struct Pending {
    std::uint64_t serial;
    TimeRange range;
    std::weak_ptr<const Block> block;
};

std::vector<BlockPtr> tables_of(const Snapshot& snapshot) {
    std::vector<BlockPtr> tables{encode_info(snapshot.info)};
    Compressor compressor;
    for (std::uint32_t first = 0; first < snapshot.sites.size(); first += max_sites_per_block) {
        std::vector<Site> sites(std::min(max_sites_per_block, snapshot.sites.size() - first));
        for (std::size_t index = 0; index < sites.size(); ++index) {
            sites[index] = *snapshot.sites[first + index];
        }
        tables.push_back(encode_sites(SiteId{first}, sites, compressor));
    }
    for (const auto& [id, track] : snapshot.tracks) {
        tables.push_back(encode_track(track));
    }
    for (const auto& [id, context] : snapshot.gpu_contexts) {
        tables.push_back(encode_gpu_context(context));
    }
    for (const auto& [type, list] : snapshot.lists) {
        tables.push_back(list);
    }
    return tables;
}

}  // namespace

void write_capture(SnapshotPtr snapshot, OutputFile& file, const WriteOptions& /*options*/) {
    std::vector<TimeRange> pins = snapshot->pins;
    TimeRange range = snapshot->range;
    const std::vector<BlockPtr> tables = tables_of(*snapshot);
    std::vector<Pending> events;
    std::vector<BlockPtr> newest;  // a tail among them has no other owner
    for (const auto& [series, blocks] : snapshot->series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            // Thinned frames are made later than those that follow them, and must not be written later.
            const bool first_frames = series.type == BlockType::frames && index == 0;
            events.push_back({first_frames ? 0 : blocks[index]->serial(), blocks[index]->range(), blocks[index]});
        }
        newest.push_back(blocks.back());
    }
    snapshot.reset();
    // The order in which they were made, and in which all but the archived ones are evicted.
    std::ranges::sort(events, {}, &Pending::serial);

    file.write(file_signature);
    file.write(encode_range(BlockType::extent, {range.start, range.start})->stored());
    for (const BlockPtr& table : tables) {
        file.write(table->stored());
    }
    for (const Pending& pending : events) {
        if (const BlockPtr block = pending.block.lock()) {
            file.write(block->stored());
        } else {
            range.start = std::clamp(pending.range.end, range.start, range.end);
            std::erase_if(pins, [&](TimeRange pin) { return pin.overlaps(pending.range); });
        }
    }
    if (!pins.empty()) file.write(encode_list(pins)->stored());
    file.write(encode_range(BlockType::end, range)->stored());
}

}  // namespace visor

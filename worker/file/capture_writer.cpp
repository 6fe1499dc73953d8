#include "worker/file/capture_writer.hpp"

#include <fmt/core.h>

#include "worker/blocks/recompression.hpp"
#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/file/signature.hpp"
#include "worker/parallel.hpp"

namespace visor {
namespace {

struct Pending {
    std::uint64_t serial;
    TimeRange range;
    std::size_t size;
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
    for (std::size_t index = 0; index < snapshot.code.size(); ++index) {
        tables.push_back(snapshot.code[index]);
    }
    for (const auto& [type, list] : snapshot.lists) {
        if (type != BlockType::notes) tables.push_back(list);
    }
    return tables;
}

// In the order in which they were made, and in which all but the archived ones are evicted.
std::vector<Pending> events_of(const Snapshot& snapshot) {
    std::vector<Pending> events;
    for (const auto& [series, blocks] : snapshot.series) {
        const std::size_t first = events.size();
        events.resize(first + blocks.size());
        // Within a series the order stands, even where a block was made later than those that follow it.
        std::uint64_t serial = UINT64_MAX;
        for (std::size_t index = blocks.size(); index-- > 0;) {
            const BlockPtr& block = blocks[index];
            serial = std::min(serial, block->serial());
            events[first + index] = {serial, block->range(), block->stored().size(), block};
        }
    }
    std::ranges::stable_sort(events, {}, &Pending::serial);
    return events;
}

// Null for those that are gone. At a high level a batch takes many seconds, so progress goes by the block.
std::vector<BlockPtr> take_batch(std::span<const Pending> rest, int zstd_level, Progress& progress) {
    constexpr std::size_t batch_bytes = std::size_t{8} << 20;
    constexpr std::size_t blocks_per_turn = 8;
    if (zstd_level == 0) {
        progress.advance(rest.front().size);
        return {rest.front().block.lock()};
    }
    std::vector<BlockPtr> batch;
    for (std::size_t bytes = 0; batch.size() < rest.size() && bytes < batch_bytes;) {
        bytes += rest[batch.size()].size;
        batch.push_back(rest[batch.size()].block.lock());
    }
    parallel_for((batch.size() + blocks_per_turn - 1) / blocks_per_turn, [&](std::size_t turn) {
        Compressor compressor(zstd_level);
        const std::size_t first = turn * blocks_per_turn;
        for (std::size_t index = first; index < std::min(first + blocks_per_turn, batch.size()); ++index) {
            if (batch[index]) batch[index] = recompress(batch[index], compressor);
            progress.advance(rest[index].size);
        }
    });
    return batch;
}

}  // namespace

void write_capture(SnapshotPtr snapshot, OutputFile& file, const WriteOptions& options) {
    std::vector<TimeRange> pins = snapshot->pins;
    TimeRange range = snapshot->range;
    const bool truncated = snapshot->truncated;
    const std::vector<BlockPtr> tables = tables_of(*snapshot);
    const auto listed = snapshot->lists.find(BlockType::notes);
    const BlockPtr notes = listed != snapshot->lists.end() ? listed->second : nullptr;
    const std::vector<Pending> events = events_of(*snapshot);
    std::vector<BlockPtr> newest;  // a tail among them has no other owner
    for (const auto& [series, blocks] : snapshot->series) {
        newest.push_back(blocks.back());
    }
    snapshot.reset();

    Progress unwatched;
    Progress& progress = options.progress != nullptr ? *options.progress : unwatched;
    for (const Pending& pending : events) {
        progress.total += pending.size;
    }
    file.write(file_signature);
    file.write(encode_range(BlockType::extent, {range.start, range.start})->stored());
    for (const BlockPtr& table : tables) {
        file.write(table->stored());
    }
    for (std::size_t done = 0; done < events.size();) {
        for (const BlockPtr& block : take_batch(std::span(events).subspan(done), options.zstd_level, progress)) {
            const Pending& pending = events[done++];
            if (block) {
                file.write(block->stored());
            } else {
                range.start = std::clamp(pending.range.end, range.start, range.end);
                std::erase_if(pins, [&](TimeRange pin) { return pin.overlaps(pending.range); });
            }
        }
    }
    if (!pins.empty()) file.write(encode_list(pins)->stored());
    if (notes) file.write(notes->stored());
    file.write(encode_range(truncated ? BlockType::extent : BlockType::end, range)->stored());
}

void open_new(OutputFile& file, const std::filesystem::path& stem, std::string_view extension) {
    for (int number = 1;; ++number) {
        const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
        const std::filesystem::path path = std::filesystem::path(stem).concat(suffix).concat(extension);
        if (file.open(path, OutputFile::Mode::create_new)) return;
    }
}

void replace_file(const std::filesystem::path& path, const std::function<void(OutputFile&)>& write) {
    OutputFile file;
    open_new(file, path, ".part");
    try {
        write(file);
        move_over(file.path(), path);
    } catch (const std::exception&) {
        std::error_code ignored;
        std::filesystem::remove(file.path(), ignored);
        throw;
    }
}

void save_capture(const SnapshotPtr& snapshot, const std::filesystem::path& path, const WriteOptions& options) {
    replace_file(path, [&](OutputFile& file) { write_capture(snapshot, file, options); });
}

}  // namespace visor

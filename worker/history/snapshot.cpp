#include "worker/history/snapshot.hpp"

#include <fmt/core.h>

#include "client/site_table.hpp"
#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"

namespace visor {
namespace {

// Never destroyed, since a view's thread may be running during exit.
template <typename Value>
const Value& blank() {
    static const Value* const value = new Value();
    return *value;
}

// No game comes near these, but a forged capture could otherwise take any amount of memory.
constexpr std::size_t max_tracks = std::size_t{1} << 22;
constexpr std::size_t max_gpu_contexts = std::size_t{1} << 16;
constexpr std::size_t max_entry_bytes = std::size_t{2} << 10;
constexpr std::uint32_t list_types = 256;

void check_entry(const Block& block, std::size_t entries, std::size_t most, const char* what) {
    if (block.payload().size() > max_entry_bytes) throw FormatError(fmt::format("one of its {} has over 2 KB", what));
    if (entries > most) throw FormatError(fmt::format("it has more than {} {}", most, what));
}

void add_sites(SharedList<std::shared_ptr<const Site>>& sites, const Block& block) {
    if (block.series().stream != sites.size()) throw FormatError("its table of sites has a hole or a repeat");
    if (sites.size() + block.header().count > SiteTable::max_sites) throw FormatError("it has too many sites");
    std::vector<std::shared_ptr<const Site>> added;
    for (Site& site : decode_sites(block)) {
        added.push_back(std::make_shared<const Site>(std::move(site)));
    }
    sites.append(added);
}

}  // namespace

bool Snapshot::knows(TimeRange times) const {
    // A pin may reach into `range`, and the two are then one stretch.
    const auto covers = [&](TimeRange pin) {
        return TimeRange{pin.start, pin.end >= range.start ? range.end : pin.end}.contains(times);
    };
    return range.contains(times) || std::ranges::any_of(pins, covers);
}

const Site& Snapshot::site(SiteId id) const {
    return raw(id) < sites.size() ? *sites[raw(id)] : blank<Site>();
}

const Track& Snapshot::track(TrackId id) const {
    const auto found = tracks.find(id);
    return found != tracks.end() ? found->second : blank<Track>();
}

const BlockList& Snapshot::blocks(Series key) const {
    const auto found = series.find(key);
    return found != series.end() ? found->second : blank<BlockList>();
}

std::vector<std::uint32_t> Snapshot::streams(BlockType type) const {
    std::vector<std::uint32_t> ids;
    for (auto at = series.lower_bound({type}); at != series.end() && at->first.type == type; ++at) {
        ids.push_back(at->first.stream);
    }
    return ids;
}

void Snapshot::add(const BlockPtr& block) {
    const Series key = block->series();
    if (!is_table(key.type) && !is_events(key.type)) return;
    if (block->header().version != BlockHeader::current_version) {
        throw FormatError("it has a block from a newer version of Visor");
    }
    range.end = std::max(range.end, block->range().end);
    switch (key.type) {
        case BlockType::info:
            info = decode_info(*block);
            break;
        case BlockType::sites:
            add_sites(sites, *block);
            break;
        case BlockType::track:
            check_entry(*block, tracks.size(), max_tracks, "tracks");
            tracks[TrackId{key.stream}] = decode_track(*block);
            break;
        case BlockType::gpu_context:
            check_entry(*block, gpu_contexts.size(), max_gpu_contexts, "GPU contexts");
            gpu_contexts[GpuContextId{key.stream}] = decode_gpu_context(*block);
            break;
        case BlockType::end:
            // The blocks of an excerpt reach past its end.
            range.end = std::max(range.start, block->range().end);
            [[fallthrough]];
        case BlockType::extent:
            range.start = std::max(range.start, block->range().start);
            break;
        case BlockType::list:
            if (block->payload().size() > 2 * max_column_bytes) throw FormatError("one of its lists has over 4 MB");
            if (key.stream == raw(BlockType::pins)) {
                pins = decode_records<TimeRange>(*block);
            } else if (key.stream < list_types) {
                lists[static_cast<BlockType>(key.stream)] = block;
            }
            break;
        case BlockType::code:
            code.push_back(block);
            break;
        default:
            BlockList& list = series[key];
            if (key.type == BlockType::zones && !list.empty() && block->range().start < list.back()->range().end) {
                throw FormatError("a track's blocks are out of order");
            }
            list.push_back(block);
    }
}

}  // namespace visor

#include "worker/stream/feed.hpp"

#include <utility>

#include <xxhash.h>

#include "worker/blocks/records.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/history/oldest_first.hpp"
#include "worker/stream/protocol.hpp"

namespace visor {

using protocol::append;

Feed::Feed(const Snapshot& snapshot, Bytes& out)
    : joined_at_(snapshot.range.end),
      evicted_before_joining_(snapshot.ledger.evicted_serial),
      events_(snapshot.ledger.evicted_events),
      sent_{snapshot.range.start, snapshot.range.start} {
    std::uint64_t bytes = 0;
    for (const auto& [series, blocks] : snapshot.series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            bytes += blocks[index]->stored().size();
        }
    }
    append(out, protocol::encode(protocol::Message::welcome, bytes));
    append(out, encode_info(snapshot.info));
    append(out, encode_range(BlockType::extent, sent_));
}

bool Feed::append_sealed(const Snapshot& snapshot, Bytes& out) {
    if (!append_sites(snapshot, out)) return false;
    while (code_ < snapshot.ledger.sealed_code) {
        if (out.size() >= batch_bytes) return false;
        append(out, snapshot.code[code_++]);
    }
    append_tables(snapshot, out);
    if (!append_events(snapshot, out)) return false;
    // Only now is each of them sure to have been sent whole. Later ones lie in what the viewer has anyway.
    if (!std::exchange(has_sent_pins_, true) && !snapshot.pins.empty()) append(out, encode_list(snapshot.pins));
    return true;
}

bool Feed::append_sites(const Snapshot& snapshot, Bytes& out) {
    while (sites_ < snapshot.sites.size() && out.size() < batch_bytes) {
        std::vector<Site> sites(std::min(max_sites_per_block, snapshot.sites.size() - sites_));
        const SiteId first{static_cast<std::uint32_t>(sites_)};
        for (Site& site : sites) {
            site = *snapshot.sites[sites_++];
        }
        Compressor compressor;
        append(out, encode_sites(first, sites, compressor));
    }
    return sites_ == snapshot.sites.size();
}

void Feed::append_tables(const Snapshot& snapshot, Bytes& out) {
    std::map<Series, std::uint64_t> hashes;
    const auto append_if_changed = [&](const BlockPtr& table) {
        const std::uint64_t hash = XXH3_64bits(table->stored().data(), BlockHeader::size);
        const auto sent = table_hashes_.find(table->series());
        if (sent == table_hashes_.end() || sent->second != hash) append(out, table);
        hashes.emplace_hint(hashes.end(), table->series(), hash);
    };
    for (const auto& [id, track] : snapshot.tracks) {
        append_if_changed(encode_track(track));
    }
    for (const auto& [id, context] : snapshot.gpu_contexts) {
        append_if_changed(encode_gpu_context(context));
    }
    for (const auto& [type, list] : snapshot.lists) {
        append_if_changed(list);
    }
    table_hashes_ = std::move(hashes);
}

bool Feed::append_events(const Snapshot& snapshot, Bytes& out) {
    const Ledger& ledger = snapshot.ledger;
    for (const auto& [series, blocks] : snapshot.series) {
        if (!has_sent_thinned_ && blocks[0]->serial() == ledger.thinned_serial) append(out, blocks[0]);
    }
    has_sent_thinned_ = true;
    for (OldestFirst unsent(snapshot, cursor_); !unsent.empty();) {
        if (out.size() >= batch_bytes) return false;
        const BlockPtr& block = unsent.pop();
        if (block->serial() > ledger.evicted_serial) pass_evicted(snapshot, out);
        append(out, block);
        cursor_ = block->serial();
        if (cursor_ > evicted_before_joining_) events_ += events_in(*block);
        // Archived blocks are islands, which say nothing of what lies around them.
        if (cursor_ > ledger.evicted_serial) sent_.end = std::max(sent_.end, block->range().end);
    }
    pass_evicted(snapshot, out);
    return true;
}

void Feed::pass_evicted(const Snapshot& snapshot, Bytes& out) {
    const Ledger& ledger = snapshot.ledger;
    if (ledger.evicted_events <= events_) return;
    const std::uint64_t missed = ledger.evicted_events - std::exchange(events_, ledger.evicted_events);
    cursor_ = std::max(cursor_, ledger.evicted_serial);
    const Time end = snapshot.range.start;
    if (end <= joined_at_) {
        // The viewer might as well have joined a moment later.
        sent_ = {end, std::max(end, sent_.end)};
        append(out, encode_range(BlockType::extent, {end, end}));
    } else {
        const Time start = std::min(std::max(sent_.start, sent_.end - overlap_of_blocks), end);
        append(out, protocol::encode(protocol::Message::missed, missed, {start, end}));
    }
}

void Feed::append_update(const Snapshot& snapshot, bool may_be_last, Bytes& out) {
    std::vector<BlockPtr> tails;
    std::size_t bytes = 0;
    for (const auto& [series, blocks] : snapshot.series) {
        const BlockPtr& last = blocks.back();
        if (last->serial() <= snapshot.ledger.newest_serial || last->serial() == snapshot.ledger.thinned_serial)
            continue;
        bytes += last->memory_bytes();
        if (bytes <= protocol::max_update_bytes) tails.push_back(last);
    }
    for (std::size_t index = snapshot.ledger.sealed_code; index < snapshot.code.size(); ++index) {
        tails.push_back(snapshot.code[index]);
    }
    ByteWriter payload;
    payload.number(tails.size());
    payload.number(may_be_last ? 1 : 0);
    append(out, protocol::encode(protocol::Message::update, payload, {0, snapshot.range.end}));
    for (const BlockPtr& tail : tails) {
        append(out, tail);
    }
}

}  // namespace visor

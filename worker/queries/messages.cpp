#include "worker/queries/messages.hpp"

#include <deque>

#include "worker/queries/records.hpp"

namespace visor {

std::vector<Message> messages_in(const Snapshot& snapshot, TimeRange range, std::size_t limit) {
    const BlockList& blocks = snapshot.blocks({BlockType::messages});
    std::deque<Message> newest;
    for (std::size_t index = blocks.size(); index-- > 0 && limit > 0;) {
        const Block& block = *blocks[index];
        if (!block.range().overlaps(range) || (newest.size() == limit && block.range().end <= newest.front().time))
            continue;
        std::vector<Message> older = decode_records<Message>(block);
        std::erase_if(older, [&](const Message& message) { return !range.contains(message.time); });
        const auto overlap = std::ranges::upper_bound(newest, block.range().end, {}, &Message::time) - newest.begin();
        newest.insert(newest.begin(), std::move_iterator(older.begin()), std::move_iterator(older.end()));
        const auto middle = newest.begin() + std::ssize(older);
        std::ranges::inplace_merge(newest.begin(), middle, middle + overlap, {}, &Message::time);
        while (newest.size() > limit) {
            newest.pop_front();
        }
    }
    return {std::move_iterator(newest.begin()), std::move_iterator(newest.end())};
}

std::vector<MessageCluster> message_clusters(const Snapshot& snapshot, TimeRange range, Time resolution,
                                             const std::stop_token& stop) {
    std::map<Time, MessageCluster> cells;
    const auto add = [&](Message& message) {
        MessageCluster& cluster =
            cells.try_emplace(message.time / std::max<Time>(resolution, 1), MessageCluster{{}, 0}).first->second;
        Message& gravest = cluster.gravest;
        if (cluster.count++ == 0 || message.severity > gravest.severity ||
            (message.severity == gravest.severity && message.time < gravest.time)) {
            gravest = std::move(message);
        }
    };
    visit_records<Message>(snapshot, {BlockType::messages}, range, add, stop);
    std::vector<MessageCluster> clusters;
    clusters.reserve(cells.size());
    for (auto& [cell, cluster] : cells) {
        clusters.push_back(std::move(cluster));
    }
    return clusters;
}

}  // namespace visor

#include "worker/queries/messages.hpp"

#include <deque>

#include "worker/queries/records.hpp"
#include "worker/queries/site_list.hpp"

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

MessagePage search_messages(const Snapshot& snapshot, TimeRange range, const MessageFilter& filter,
                            MessageCursor before, std::size_t limit, const std::stop_token& stop) {
    MessagePage page;
    std::map<MessageCursor, Message> newest;
    std::uint64_t ordinal = 0;
    const auto add = [&](Message& message) {
        if (message.severity < filter.least || message.track != filter.track.value_or(message.track)) return;
        if (!holds_text(message.text, filter.text)) return;
        const MessageCursor place{message.time, ordinal++};
        if (place >= before) {
            ++page.newer;
            return;
        }
        newest.emplace_hint(newest.end(), place, std::move(message));
        if (newest.size() <= limit) return;
        newest.erase(newest.begin());
        ++page.older;
    };
    visit_records<Message>(snapshot, {BlockType::messages}, range, add, stop);
    if (!newest.empty()) page.first = newest.begin()->first;
    for (auto& [place, message] : newest) {
        page.messages.push_back(std::move(message));
    }
    return page;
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

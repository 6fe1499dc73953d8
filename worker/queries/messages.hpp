// The game's messages, and Visor's own reports of wrong markup.
#pragma once

#include <stop_token>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// The newest `limit` messages in `range`, oldest first.
std::vector<Message> messages_in(const Snapshot& snapshot, TimeRange range, std::size_t limit = SIZE_MAX);

// The messages in one `resolution` of time.
struct MessageCluster {
    Message gravest;  // the first of the highest severity
    std::uint32_t count = 1;
};

std::vector<MessageCluster> message_clusters(const Snapshot& snapshot, TimeRange range, Time resolution,
                                             const std::stop_token& stop = {});

}  // namespace visor

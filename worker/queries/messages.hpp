// The game's messages, and Visor's own reports of wrong markup.
#pragma once

#include <stop_token>
#include <vector>

#include "worker/history/snapshot.hpp"

namespace visor {

// The newest `limit` messages in `range`, oldest first.
std::vector<Message> messages_in(const Snapshot& snapshot, TimeRange range, std::size_t limit = SIZE_MAX);

struct MessageFilter {
    std::string text;  // that it holds, whatever the case of its ASCII letters
    VisorSeverity least = VISOR_SEVERITY_TRACE;
    std::optional<TrackId> track;

    bool operator==(const MessageFilter&) const = default;
};

// A place among the matches of one search. The default lies after them all.
struct MessageCursor {
    Time time = max_time + 1;
    std::uint64_t ordinal = 0;  // tells apart those of one time

    auto operator<=>(const MessageCursor&) const = default;
};

struct MessagePage {
    std::vector<Message> messages;  // oldest first
    MessageCursor first;
    std::uint64_t older = 0;  // matches on either side of the page
    std::uint64_t newer = 0;
};

// The newest `limit` matches before the cursor. Reads every message in `range`.
MessagePage search_messages(const Snapshot& snapshot, TimeRange range, const MessageFilter& filter,
                            MessageCursor before, std::size_t limit, const std::stop_token& stop = {});

// The messages in one `resolution` of time.
struct MessageCluster {
    Message gravest;  // the first of the highest severity
    std::uint32_t count = 1;
};

std::vector<MessageCluster> message_clusters(const Snapshot& snapshot, TimeRange range, Time resolution,
                                             const std::stop_token& stop = {});

}  // namespace visor

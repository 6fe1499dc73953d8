// The messages within the scope that a search finds, a page at a time.
#pragma once

#include <array>

#include "overlay/views/stack_text.hpp"

namespace visor {

class MessageList {
public:
    explicit MessageList(QueryThread& thread);

    // For the line above the list.
    void show_search(const Snapshot& snapshot, bool takes_keyboard);
    // Fills the rest of the current ImGui window.
    void show(Inspection& inspection);

private:
    struct Question {
        SnapshotPtr snapshot;
        TimeRange range;
        MessageFilter filter;
        MessageCursor before;

        bool operator==(const Question&) const = default;
    };

    static MessagePage load(const Question& question, const QueryContext& context);
    void show_threads(const Snapshot& snapshot);
    void show_paging(const MessagePage& page, bool is_current);
    std::string_view why_empty(const Inspection& inspection) const;

    Query<Question, MessagePage> query_;
    StackText stack_;
    std::array<char, 128> text_{};
    MessageFilter filter_;
    // The search that the pages are of, and where each but the newest ends.
    std::pair<TimeRange, MessageFilter> paged_;
    std::vector<MessageCursor> pages_;
};

}  // namespace visor

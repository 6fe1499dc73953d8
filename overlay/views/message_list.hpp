// The messages within the scope.
#pragma once

#include "overlay/views/inspection.hpp"

namespace visor {

class MessageList {
public:
    explicit MessageList(QueryThread& thread);

    // Fills the rest of the current ImGui window.
    void show(Inspection& inspection);

private:
    struct Question {
        SnapshotPtr snapshot;
        TimeRange range;

        bool operator==(const Question&) const = default;
    };

    static std::vector<Message> load(const Question& question, const QueryContext& context);

    Query<Question, std::vector<Message>> query_;
};

}  // namespace visor

// One call stack, a line for each frame.
#pragma once

#include "overlay/views/table.hpp"

namespace visor {

class StackText {
public:
    explicit StackText(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

    // At the cursor of the current ImGui window.
    void put(const SnapshotPtr& snapshot, StackId stack) {
        put_answer(query_, Question{snapshot, stack}, [](const std::vector<std::string>& lines) {
            for (const std::string& line : lines) {
                put_text(line);
            }
        });
    }

private:
    using Question = std::pair<SnapshotPtr, StackId>;

    static std::vector<std::string> load(const Question& question, const QueryContext& /*context*/) {
        return describe_stack(*question.first, question.second);
    }

    Query<Question, std::vector<std::string>> query_;
};

}  // namespace visor

// The tabs of what holds for the whole recording. Each fills the rest of the current ImGui window.
#pragma once

#include "overlay/overlay.hpp"
#include "overlay/views/table.hpp"
#include "worker/model/facts.hpp"

namespace visor {

class ParametersTab {
public:
    explicit ParametersTab(QueryThread& thread);

    void show(const SnapshotPtr& snapshot, std::vector<ParameterChange>& changes);

    bool reaches_game = true;  // if not, the values can only be read

private:
    void put_control(const Parameter& parameter, std::vector<ParameterChange>& changes);

    Query<SnapshotPtr, std::vector<Parameter>> query_;
    struct Value {
        std::int32_t recorded = 0;
        // What the user has set since, which a frozen snapshot cannot know. For a trigger, how often it was pressed.
        std::int32_t shown = 0;
    };
    std::map<std::string, Value> values_;
};

class InfoTab {
public:
    explicit InfoTab(QueryThread& thread);

    void show(const SnapshotPtr& snapshot);

private:
    // Both are fit to show.
    struct Answer {
        std::vector<HostFact> facts;
        std::vector<HostFact> tags;
    };

    static Answer load(const SnapshotPtr& snapshot, const QueryContext& context);

    Query<SnapshotPtr, Answer> query_;
};

}  // namespace visor

// The line above the tables: what they cover, and the list of sections to choose from.
#pragma once

#include "overlay/views/table.hpp"

namespace visor {

class ScopeLine {
public:
    explicit ScopeLine(QueryThread& thread);

    // At the cursor of the current ImGui window.
    void show(Inspection& inspection);

private:
    struct Entry {
        Scope scope;
        std::string times;
    };

    static std::vector<Entry> load(const SnapshotPtr& snapshot, const QueryContext& context);
    static void show_sections(Inspection& inspection, const std::vector<Entry>& sections);

    Query<SnapshotPtr, std::vector<Entry>> sections_;
};

}  // namespace visor

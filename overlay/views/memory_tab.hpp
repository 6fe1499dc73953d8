// The pools, what was allocated within the scope, and what was live at its end.
#pragma once

#include "overlay/analysis/memory_stacks.hpp"

namespace visor {

class MemoryTab {
public:
    explicit MemoryTab(QueryThread& thread);

    // For the line above the tables.
    void show_choices(const Snapshot& snapshot);
    // Fills the rest of the current ImGui window.
    void show(Inspection& inspection);

private:
    enum class Listing : std::uint8_t { by_zone, by_frame, live_by_zone, live, by_stack, never_freed };

    struct Question {
        SnapshotPtr snapshot;
        TimeRange range;
        Listing listing{};
        std::optional<SiteId> pool;  // none for all

        bool operator==(const Question&) const = default;
    };
    struct Answer {
        Listing listing{};
        std::string caption;
        std::span<const TableColumn> columns;
        TableRows rows;
        std::string if_empty;
    };

    static TableRows load_pools(const SnapshotPtr& snapshot, const QueryContext& context);
    static Answer load(const Question& question, const QueryContext& context);
    static Answer list_by_zone(const Question& question, const std::stop_token& stop);
    static Answer list_by_frame(const Question& question, const std::stop_token& stop);
    static Answer list_live(const Question& question, const std::stop_token& stop);
    static void show_listing(Inspection& inspection, const Answer& answer);

    Query<SnapshotPtr, TableRows> pools_;
    Query<Question, Answer> query_;
    MemoryStacks stacks_;
    Listing listing_ = Listing::by_zone;
    std::optional<SiteId> pool_;
};

}  // namespace visor

// The tabs of locks and of jobs and spans, within the scope. Each fills the rest of the current ImGui window.
#pragma once

#include "overlay/views/table.hpp"

namespace visor {

class LocksTab {
public:
    explicit LocksTab(QueryThread& thread);

    void show(Inspection& inspection);

private:
    struct Contention {
        TableRows blockings;
        std::size_t left_out = 0;
        ActivityPtr longest_wait;  // null if nobody waited
    };
    struct Answer {
        TableRows locks;
        std::map<SiteId, Contention> contention;
    };

    static Answer load(const RangeQuestion& question, const QueryContext& context);
    static void show_contention(Inspection& inspection, const TableRow& lock, const Contention& contention);

    Query<RangeQuestion, Answer> query_;
};

class JobsTab {
public:
    explicit JobsTab(QueryThread& thread);

    void show(Inspection& inspection);

private:
    struct Answer {
        TableRows jobs;
        TableRows spans;
    };

    static Answer load(const RangeQuestion& question, const QueryContext& context);

    Query<RangeQuestion, Answer> query_;
};

}  // namespace visor

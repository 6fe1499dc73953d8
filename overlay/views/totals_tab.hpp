// The table of what an engine reports as sums for each frame.
#pragma once

#include "overlay/views/activity_tabs.hpp"

namespace visor {

class TotalsTab {
public:
    explicit TotalsTab(QueryThread& thread);

    void show(Inspection& inspection);

private:
    static TableRows load(const RangeQuestion& question, const QueryContext& context);

    Query<RangeQuestion, TableRows> query_;
};

}  // namespace visor

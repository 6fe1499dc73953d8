// The four ways to look at costs by call stack, for samples and for memory.
#pragma once

#include "overlay/analysis/call_tabs.hpp"

namespace visor {

struct StackAnswer {
    CallPaths paths;
    std::vector<FunctionCost> costs;
    std::array<TableRows, 2> rows;  // of those: an inlined function's shares are of the whole, or of its symbol

    static StackAnswer of(const Snapshot& snapshot, const StackWeights& weights, StackView view,
                          CallPaths::Measure measure);
};

class StackViews {
public:
    const StackView& view() const { return view_; }
    // For the line above.
    void show_choices();
    // Fills the rest of the current ImGui window. `is_new` says that the answer is not the last call's.
    void show(Inspection& inspection, const StackAnswer& answer, bool is_new, std::string_view root_name);

private:
    enum Form : std::uint8_t { flames, table, top_down, bottom_up };

    int form_ = flames;
    StackView view_;
    bool shares_of_symbol_ = false;
    FlameGraph flame_;
    std::array<CallTable, 2> trees_;
};

}  // namespace visor

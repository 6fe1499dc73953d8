// The flame graph and the call tree, which show the same paths.
#pragma once

#include "overlay/analysis/patient_query.hpp"
#include "overlay/analysis/widgets.hpp"
#include "overlay/views/scope_line.hpp"
#include "worker/queries/stack_costs.hpp"

namespace visor {

struct CallPaths {
    CallTree top_down;
    CallTree bottom_up;
    double frames = 0;  // that the scope covers

    // For stacks, whose nodes are functions, and whose times are amounts of this.
    enum class Measure : std::uint8_t { time, samples, waits, bytes } measure{};
    std::shared_ptr<const CodeIndex> code;
    std::map<SiteId, const Function*> functions;

    static CallPaths of_stacks(std::shared_ptr<const CodeIndex> code, const StackWeights& weights, StackView view,
                               Measure measure);
    bool is_of_zones() const { return measure == Measure::time; }
    std::string format(Time amount) const;
    const char* hint() const { return is_of_zones() ? "G: Find zone." : "Enter: its source and assembly."; }
};

// The name of a node that is not the root.
std::string call_name(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node);
ImU32 call_color(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node);
void put_call_tooltip(const Snapshot& snapshot, const CallPaths& paths, const CallNode& node, std::string_view hint);

// Both fill the current ImGui window, and return the site that the user points at or has selected. They
// remember paths by their sites, since the nodes move from one answer to the next.
class FlameGraph {
public:
    SiteId show(const Snapshot& snapshot, const CallPaths& paths, std::string_view root_name);

private:
    std::vector<SiteId> zoom_;
};

class CallTable {
public:
    void forget_rows() { rows_.clear(); }
    SiteId show(const Snapshot& snapshot, const CallPaths& paths, bool is_bottom_up);

private:
    struct Line {
        std::uint32_t node = 0;
        std::uint32_t depth = 0;
        std::uint64_t path = 0;  // a hash
    };

    void list_rows(const Snapshot& snapshot, const CallPaths& paths, const CallTree& tree);
    void toggle(const CallTree& tree, const Line& row, bool along_widest);
    bool follow_keys(const CallTree& tree);

    std::vector<Line> rows_;  // that are not folded away
    std::set<std::uint64_t> unfolded_;
    std::uint64_t selected_ = 0;
    int sorted_by_ = 0;
    bool descending_ = true;
    bool is_stale_ = false;
};

class CallTabs {
public:
    explicit CallTabs(QueryThread& thread);

    // As above.
    SiteId show_flame_graph(Inspection& inspection, ScopeLine& scope);
    SiteId show_tree(Inspection& inspection, ScopeLine& scope);
    bool is_gpu() const { return paths_.answer() && paths_.options().is_gpu; }
    void cancel() { paths_.cancel(); }

private:
    void show_source(Inspection& inspection, ScopeLine& scope);
    void put_paths(const std::function<void(const CallPaths&)>& show) const;

    ZoneScope source_;  // with no range
    PatientQuery<ZoneScope, CallPaths> paths_;
    FlameGraph flame_;
    std::array<CallTable, 2> tables_;
    int direction_ = 0;  // in `tables_`: top-down or bottom-up
};

}  // namespace visor

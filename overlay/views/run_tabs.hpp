// The panel's tabs for what went wrong in the run, and when: hitches, a crash or a stall, budgets and bookmarks.
#pragma once

#include "overlay/views/hitch_list.hpp"
#include "overlay/views/scope_line.hpp"
#include "overlay/views/stack_text.hpp"
#include "overlay/views/tab_strip.hpp"
#include "overlay/views/time_axis.hpp"
#include "worker/queries/budgets.hpp"
#include "worker/queries/thread_states.hpp"

namespace visor {

class RunTabs {
public:
    explicit RunTabs(QueryThread& thread)
        : hitches_(thread),
          budgets_(thread, load_budgets, Overtaken::cancelled),
          states_(thread, load_states),
          stack_(thread) {}

    // Call before any of the others. They are those of the inspection's snapshot, or of one just before.
    void set_landmarks(std::shared_ptr<const Landmarks> landmarks) { landmarks_ = std::move(landmarks); }

    // These three also bring their tab to the front.
    void go_to_hitch(std::size_t index, Inspection& inspection);
    void step_to_hitch(bool later, Inspection& inspection);
    void go_to_incident(std::size_t index, Inspection& inspection);
    void show_latest_hitch() { hitches_.deselect(); }

    void add_tabs(std::vector<Tab>& tabs, Inspection& inspection, ScopeLine& scope);

private:
    struct Budgets {
        std::vector<BudgetState> states;
        std::size_t frames = 0;
    };

    struct StatesQuestion {
        SnapshotPtr snapshot;
        Time time = 0;
        TrackId at_fault{};

        bool operator==(const StatesQuestion&) const = default;
    };

    static Budgets load_budgets(const RangeQuestion& question, const QueryContext& context);
    void show_states(Inspection& inspection, const Incident& incident);
    static std::vector<ThreadState> load_states(const StatesQuestion& question, const QueryContext& context);

    void show_incident(Inspection& inspection);
    void show_budgets(Inspection& inspection, ScopeLine& scope);

    std::shared_ptr<const Landmarks> landmarks_;
    HitchList hitches_;
    Query<RangeQuestion, Budgets> budgets_;
    Query<StatesQuestion, std::vector<ThreadState>> states_;
    StackText stack_;
    std::size_t incident_ = SIZE_MAX;  // past the end means the latest
};

// A line down `area` for each bookmark, crash or stall that is in view, with its name at the foot.
void draw_landmarks(const Canvas& canvas, const TimeAxis& axis, const Rect& area, const Landmarks& landmarks);

// With the frame in which it was set.
void go_to_bookmark(const Bookmark& bookmark, Inspection& inspection);

}  // namespace visor

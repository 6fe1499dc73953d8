// For the Compare tab: chooses its two sides. B is the inspection's scope; A is another range, or the baseline.
#pragma once

#include "overlay/views/table.hpp"
#include "worker/compare/run.hpp"

namespace visor {

constexpr ImU32 side_a_color = colors::dim_text;
constexpr ImU32 side_b_color = colors::cpu;

struct SideA {
    SnapshotPtr baseline;  // null if it is a range of the same recording as B
    TimeRange range;

    // With no selection, B is all of the history, or what follows A in it. `snapshot` must outlive the result.
    compare::Sides against(const Snapshot& snapshot, const Scope& scope) const;
    bool operator==(const SideA&) const = default;
};

// One frame has no distribution, so it counts as no selection.
Scope side_b(const Inspection& inspection);

class SideChooser {
public:
    explicit SideChooser(QueryThread& thread);

    // At the cursor of the current ImGui window. Returns A, once the user has chosen one.
    std::optional<SideA> show(Inspection& inspection);

private:
    using SectionQuery = Query<SnapshotPtr, std::vector<Scope>>;

    void notice_new_baseline(Workspace& workspace);
    void show_entries_for_a(Inspection& inspection);
    void show_entries_for_b(Inspection& inspection);
    std::string describe_a(const Workspace& workspace) const;

    SectionQuery sections_;
    SectionQuery baseline_sections_;
    std::weak_ptr<const Snapshot> known_baseline_;
    Scope section_;           // of this recording, that was last chosen as A
    Scope baseline_section_;  // with no range for all of it
};

}  // namespace visor

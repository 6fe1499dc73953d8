// What the user has arranged, written and opened. It outlasts inspect mode, and the desktop profiler stores it.
#pragma once

#include <optional>
#include <set>

#include "worker/history/snapshot.hpp"
#include "worker/model/facts.hpp"
#include "worker/symbols/disassembly.hpp"

namespace visor {

// Rows of the timeline go by name, which holds from one run to the next.
struct Layout {
    float panel_share = 0.38F;           // of the height that the panel and the timeline share
    std::string tab;                     // the label of the panel's open tab
    std::vector<std::string> row_order;  // rows that it does not name follow those that it does
    std::set<std::string> hidden_rows;
    std::vector<std::string> source_folders;  // where to look for a source file that is not at its recorded path

    bool operator==(const Layout&) const = default;
};

struct Workspace {
    bool on_desktop = false;
    Disassembler disassemble = nullptr;  // only there
    Layout layout;

    std::vector<Note> notes;     // in order of start
    bool notes_changed = false;  // by a view, since the host last heard of them

    SnapshotPtr baseline;  // another capture to compare with, or null
    std::string baseline_name;
    bool wants_baseline = false;              // a view asks the desktop profiler for a file dialog
    std::optional<TimeRange> baseline_range;  // of this recording, to compare with instead
};

}  // namespace visor

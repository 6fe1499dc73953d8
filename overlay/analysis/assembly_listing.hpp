// A function's instructions with their costs, the arrows of its jumps, and the names of what it calls.
#pragma once

#include <functional>

#include "overlay/views/canvas.hpp"
#include "worker/queries/stack_costs.hpp"
#include "worker/symbols/disassembly.hpp"

namespace visor {

// The two columns at the left of a line of source or assembly.
struct Shares {
    std::uint64_t of_symbol = 0;
    std::uint64_t of_run = 0;

    // Takes their room off the left of `row`. The part of the bar that is in calls is fainter.
    void draw(const Canvas& canvas, Rect& row, CodeCost cost) const;
};

// Fills the current ImGui window with rows under the titles of those columns. Returns the one that was clicked.
std::optional<std::size_t> put_cost_rows(const char* title, std::size_t count, std::optional<std::size_t> centred,
                                         const std::function<void(const Canvas&, Rect, std::size_t)>& draw_row);

class AssemblyListing {
public:
    AssemblyListing() = default;
    // `code` must outlive it.
    AssemblyListing(const CodeIndex& code, const SymbolCosts& costs, std::vector<Instruction> instructions);

    bool empty() const { return rows_.empty(); }

    struct Click {
        CodeAddress callee{};
        std::span<const CodeFrame> frames;
    };
    // It marks the sampled instructions of that line of the source, and with `scrolls` goes to the hottest.
    Click show(const Shares& shares, const std::string& file, std::uint32_t line, bool scrolls) const;

private:
    struct Row {
        Instruction instruction;
        CodeCost cost;
        std::span<const CodeFrame> frames;  // if it has a cost
        std::string callee;
    };
    struct Jump {
        std::size_t from = 0;
        std::size_t to = 0;
        std::size_t lane = 0;  // short ones are nearest the text
    };

    void place_jumps();
    void draw_jumps(const Canvas& canvas, const Rect& rect, std::size_t row) const;

    std::vector<Row> rows_;
    std::vector<Jump> jumps_;
};

}  // namespace visor

#include "overlay/analysis/stack_views.hpp"

#include "overlay/analysis/symbol_tab.hpp"
#include "overlay/views/sample_rows.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {

StackAnswer StackAnswer::of(const Snapshot& snapshot, const StackWeights& weights, StackView view,
                            CallPaths::Measure measure) {
    const std::shared_ptr<const CodeIndex> code = CodeIndex::of(snapshot);
    StackAnswer answer{CallPaths::of_stacks(code, weights, view, measure), function_costs(*code, weights, view)};
    answer.costs.resize(std::min(answer.costs.size(), 5 * most_table_rows));
    const std::uint64_t all = total_of(weights);
    std::map<CodeAddress, FunctionCost> symbols;
    for (const FunctionCost& cost : function_costs(*code, weights, {})) {
        symbols[cost.function->symbol] = cost;
    }
    for (const FunctionCost& cost : answer.costs) {
        const Function& function = *cost.function;
        const FunctionCost& symbol = symbols[function.symbol];
        const bool is_within = function.is_inlined && symbol.function != nullptr;
        const auto amount = [&](std::uint64_t part) {
            return Cell{answer.paths.format(static_cast<Time>(part)), static_cast<double>(part)};
        };
        for (const bool of_symbol : {false, true}) {
            const auto whole =
                static_cast<double>(of_symbol && function.symbol != CodeAddress::none ? symbol.total : all);
            const auto share = [&](std::uint64_t part) {
                return Cell{format_share(static_cast<double>(part), whole),
                            static_cast<double>(part) / std::max(1.0, whole), colors::dim_text};
            };
            TableRows& rows = answer.rows.at(of_symbol ? 1 : 0);
            rows.push_back(
                {.cells = {{.text = shown_function(function.name) +
                                    (is_within ? ", inlined in " + shown_function(symbol.function->name) : ""),
                            .swatch = function_color(function)},
                           amount(cost.self),
                           share(cost.self),
                           amount(cost.total),
                           share(cost.total),
                           {.text = function_location(function), .color = colors::dim_text}}});
        }
    }
    return answer;
}

void StackViews::show_choices() {
    form_ = put_choice(form_, {"Flames", "Table", "Top-down", "Bottom-up"});
    same_line_if_room(px(130), px(12));
    ImGui::Checkbox("Hide external", &view_.hides_external);
    ImGui::SetItemTooltip("The cost of the system's code goes to the game's code that called it");
    same_line_if_room(px(110), px(10));
    ImGui::Checkbox("List inlined", &view_.lists_inlined);
    if (form_ != table || !view_.lists_inlined) return;
    same_line_if_room(px(150), px(10));
    ImGui::Checkbox("Shares of symbol", &shares_of_symbol_);
}

void StackViews::show(Inspection& inspection, const StackAnswer& answer, bool is_new, std::string_view root_name) {
    if (is_new) std::ranges::for_each(trees_, &CallTable::forget_rows);
    const Function* wanted = nullptr;
    if (form_ == table) {
        constexpr TableColumn columns[] = {{"Function"},  {"Self", 66},    {"Self %", 62},
                                           {"Total", 66}, {"Total %", 66}, {"Location", 0, 640}};
        const TableRows& rows = answer.rows.at(shares_of_symbol_ && view_.lists_inlined ? 1 : 0);
        if (const TableRow* row = put_table(columns, rows, "")) wanted = answer.costs[row - rows.data()].function;
    } else {
        const Snapshot& snapshot = *inspection.snapshot;
        const SiteId site = form_ == flames
                                ? flame_.show(snapshot, answer.paths, root_name)
                                : trees_.at(form_ - top_down).show(snapshot, answer.paths, form_ == bottom_up);
        if (site != SiteId::none && is_plain_key_pressed(ImGuiKey_Enter, false))
            wanted = answer.paths.functions.at(site);
    }
    if (wanted != nullptr) SymbolTab::open(inspection, wanted->symbol);
}

}  // namespace visor

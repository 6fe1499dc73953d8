#include "overlay/analysis/memory_stacks.hpp"

namespace visor {

StackAnswer MemoryStacks::load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                               const std::stop_token& stop) {
    const StackWeights weights =
        options.never_freed ? live_by_stack(snapshot, snapshot.range.end, options.pool, stop)
                            : allocated_by_stack(snapshot, scope.range.value_or(snapshot.range), options.pool, stop);
    return StackAnswer::of(snapshot, weights, options.view, CallPaths::Measure::bytes);
}

void MemoryStacks::show(Inspection& inspection, std::optional<SiteId> pool, bool never_freed) {
    views_.show_choices();
    const bool is_new = query_.ask(inspection.snapshot, inspection.scope, {pool, never_freed, views_.view()});
    query_.put([&](const StackAnswer& answer) {
        if (answer.costs.empty())
            return put_wrapped_text("None of these allocations has a stack. Put VISOR_STACK(16) before VISOR_ALLOC.",
                                    colors::dim_text);
        views_.show(inspection, answer, is_new,
                    query_.options().never_freed ? "Live at the end of the history" : "Allocated");
    });
}

}  // namespace visor

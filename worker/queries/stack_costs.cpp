#include "worker/queries/stack_costs.hpp"

#include <xxhash.h>

#include "worker/queries/memory.hpp"
#include "worker/queries/records.hpp"

namespace visor {
namespace {

void add_weight(StackWeight& weight, std::uint64_t amount) {
    weight = {weight.count + 1, weight.amount + amount};
}

// Innermost first. A stack that is all external keeps its innermost function.
std::vector<const Function*> functions_along(const CodeIndex& index, const StackWeights::key_type& stack,
                                             StackView view) {
    std::vector<const Function*> path;
    const std::vector<CodeAddress> addresses = index.addresses_of(stack.second, stack.first);
    for (const CodeAddress address : addresses) {
        for (const CodeFrame& frame : index.frames_at(address)) {
            const Function* const function = frame.function;
            const bool is_hidden =
                (function->is_inlined && !view.lists_inlined) || (function->is_external && view.hides_external);
            const bool repeats_nameless =
                function->symbol == CodeAddress::none && !path.empty() && path.back() == function;
            if (!is_hidden && !repeats_nameless) path.push_back(function);
        }
    }
    if (path.empty()) path.push_back(&index.function_at(addresses.empty() ? CodeAddress::unknown : addresses.front()));
    return path;
}

std::vector<SiteId> pools_among(const Snapshot& snapshot, std::optional<SiteId> pool) {
    std::vector<SiteId> sites;
    for (const Pool& each : list_of<Pool>(snapshot)) {
        if (each.site == pool.value_or(each.site)) sites.push_back(each.site);
    }
    return sites;
}

}  // namespace

void add_samples(StackWeights& weights, const Snapshot& snapshot, const SampleScope& scope,
                 const std::stop_token& stop) {
    const BlockType type = scope.waits ? BlockType::wait_stacks : BlockType::samples;
    const auto add = [&](const auto& sample) { add_weight(weights[{sample.address, sample.callers}], 1); };
    for (const std::uint32_t stream : snapshot.streams(type)) {
        if (scope.track != TrackId::none && raw(scope.track) != stream) continue;
        scope.waits ? visit_records<WaitStack>(snapshot, {type, stream}, scope.range, add, stop)
                    : visit_records<Sample>(snapshot, {type, stream}, scope.range, add, stop);
    }
}

StackWeights allocated_by_stack(const Snapshot& snapshot, TimeRange range, std::optional<SiteId> pool,
                                const std::stop_token& stop) {
    StackWeights weights;
    const auto add = [&](const MemoryEvent& event) {
        if (event.kind == MemoryEvent::Kind::allocated && event.allocation.stack != StackId::none)
            add_weight(weights[{CodeAddress::none, event.allocation.stack}], event.allocation.size);
    };
    for (const SiteId site : pools_among(snapshot, pool)) {
        visit_records<MemoryEvent>(snapshot, {BlockType::memory, raw(site)}, range, add, stop);
    }
    return weights;
}

StackWeights live_by_stack(const Snapshot& snapshot, Time time, std::optional<SiteId> pool,
                           const std::stop_token& stop) {
    StackWeights weights;
    for (const SiteId site : pools_among(snapshot, pool)) {
        for (const Allocation& live :
             live_allocations(snapshot, site, time, stop).value_or(std::vector<Allocation>())) {
            if (live.stack != StackId::none) add_weight(weights[{CodeAddress::none, live.stack}], live.size);
        }
    }
    return weights;
}

std::uint64_t total_of(const StackWeights& weights) {
    std::uint64_t total = 0;
    for (const auto& [stack, weight] : weights) {
        total += weight.amount;
    }
    return total;
}

std::vector<FunctionCost> function_costs(const CodeIndex& index, const StackWeights& weights, StackView view) {
    std::unordered_map<const Function*, FunctionCost> by_function;
    for (const auto& [stack, weight] : weights) {
        std::vector<const Function*> path = functions_along(index, stack, view);
        by_function[path.front()].self += weight.amount;
        // Recursion counts once.
        std::ranges::sort(path);
        for (const Function* function : std::span(path.begin(), std::unique(path.begin(), path.end()))) {
            by_function[function].total += weight.amount;
        }
    }
    std::vector<FunctionCost> costs;
    costs.reserve(by_function.size());
    for (const auto& [function, cost] : by_function) {
        costs.push_back({function, cost.self, cost.total});
    }
    std::ranges::sort(costs, [](const FunctionCost& a, const FunctionCost& b) {
        return std::tie(b.self, b.total, a.function->name) < std::tie(a.self, a.total, b.function->name);
    });
    return costs;
}

StackTree stack_tree(const CodeIndex& index, const StackWeights& weights, StackView view) {
    StackTree made;
    std::unordered_map<const Function*, SiteId> ids;
    const auto id_of = [&](const Function* function) {
        SiteId& id = ids[function];
        if (id != SiteId::none) return id;
        id = SiteId{XXH32(function->name.data(), function->name.size(), 0) | 1};
        while (made.functions.try_emplace(id, function).first->second->name != function->name) {
            id = SiteId{raw(id) + 2};
        }
        return id;
    };
    std::vector<WeighedPath> paths;
    for (const auto& [stack, weight] : weights) {
        const std::vector<const Function*> functions = functions_along(index, stack, view);
        WeighedPath& path = paths.emplace_back(
            WeighedPath{{}, weight.count, static_cast<Time>(std::min<std::uint64_t>(weight.amount, max_time))});
        std::transform(functions.rbegin(), functions.rend(), std::back_inserter(path.sites), id_of);
    }
    made.tree = tree_of(paths);
    return made;
}

std::map<CodeAddress, SymbolCosts> symbol_costs(const CodeIndex& index, const StackWeights& weights, CodeAddress only) {
    std::map<CodeAddress, SymbolCosts> symbols;
    std::vector<const CodeCost*> counted;
    for (const auto& entry : weights) {
        const std::vector<CodeAddress> addresses = index.addresses_of(entry.first.second, entry.first.first);
        counted.clear();
        for (const CodeAddress& address : addresses) {
            const CodeAddress symbol = index.function_at(address).symbol;
            if (symbol == CodeAddress::none || (only != CodeAddress::none && symbol != only)) continue;
            // Recursion counts once, and the innermost comes first.
            const auto add = [&](CodeCost& cost) {
                if (std::ranges::count(counted, &cost) > 0) return;
                counted.push_back(&cost);
                cost.total += entry.second.amount;
                cost.self += &address == addresses.data() ? entry.second.amount : 0;
            };
            SymbolCosts& costs = symbols[symbol];
            add(costs.whole);
            add(costs.addresses[address]);
            for (const CodeFrame& frame : index.frames_at(address)) {
                if (frame.line > 0) add(costs.lines[*frame.file][frame.line]);
            }
        }
    }
    return symbols;
}

}  // namespace visor

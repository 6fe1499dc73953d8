// Samples, waits or allocated bytes by call stack, and from that by function, line and instruction.
#pragma once

#include "worker/queries/call_tree.hpp"
#include "worker/queries/code_index.hpp"

namespace visor {

struct StackWeight {
    std::uint64_t count = 0;
    std::uint64_t amount = 0;  // bytes; of samples, the count again
};

// By the innermost address, which is none for an allocation, and the rest.
using StackWeights = std::map<std::pair<CodeAddress, StackId>, StackWeight>;

struct SampleScope {
    TimeRange range;
    TrackId track{};     // none for all
    bool waits = false;  // wait stacks instead; the two are never added up
};

void add_samples(StackWeights& weights, const Snapshot& snapshot, const SampleScope& scope,
                 const std::stop_token& stop = {});
// These take all pools if none is given, and leave out the allocations that have no stack.
StackWeights allocated_by_stack(const Snapshot& snapshot, TimeRange range, std::optional<SiteId> pool,
                                const std::stop_token& stop = {});
StackWeights live_by_stack(const Snapshot& snapshot, Time time, std::optional<SiteId> pool,
                           const std::stop_token& stop = {});
std::uint64_t total_of(const StackWeights& weights);

struct StackView {
    bool hides_external = false;  // its cost goes to the game's code that called it
    bool lists_inlined = false;   // otherwise their cost is their symbol's

    bool operator==(const StackView&) const = default;
};

struct FunctionCost {
    const Function* function = nullptr;
    std::uint64_t self = 0;
    std::uint64_t total = 0;
};

// Greatest self first.
std::vector<FunctionCost> function_costs(const CodeIndex& index, const StackWeights& weights, StackView view);

// A node's site is a hash of its function's name, so it holds from one tree to the next. Its times are amounts.
struct StackTree {
    CallTree tree;
    std::map<SiteId, const Function*> functions;
};
StackTree stack_tree(const CodeIndex& index, const StackWeights& weights, StackView view);

struct CodeCost {
    std::uint64_t self = 0;
    std::uint64_t total = 0;  // with the calls that it makes
};

struct SymbolCosts {
    CodeCost whole;
    std::map<CodeAddress, CodeCost> addresses;
    // The cost of inlined code is on its own line, and on that of each call that it was inlined through.
    std::map<std::string, std::map<std::uint32_t, CodeCost>> lines;  // by file
};
// For all symbols, or for `only` that one.
std::map<CodeAddress, SymbolCosts> symbol_costs(const CodeIndex& index, const StackWeights& weights,
                                                CodeAddress only = CodeAddress::none);

}  // namespace visor

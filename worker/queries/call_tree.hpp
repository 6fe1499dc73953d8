// Time by call path: from the outermost zones down, as in a flame graph, or from each site up to its callers.
#pragma once

#include "worker/queries/zone_walk.hpp"

namespace visor {

struct CallTimes {
    std::uint64_t count = 0;
    Time total = 0;
    Time self = 0;
    // The time within the range of the calls that do not count: those that reach beyond it, are still open or
    // were cut. It is in none of the above.
    Time partial = 0;

    Time width() const { return total + partial; }
    bool operator==(const CallTimes&) const = default;
};

struct CallNode : CallTimes {
    SiteId site{};  // none for the root, and for the node that stands for the paths that did not fit
    std::uint32_t parent = 0;
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;
    Time below = 0;  // the widths of its children together, in a top-down tree
};

struct CallTree {
    static constexpr std::size_t usual_limit = std::size_t{1} << 16;

    // The root, which sums up the outermost zones, comes first. A node's children are in a row, widest first.
    std::vector<CallNode> nodes;
    bool overflowed = false;

    std::span<const CallNode> children_of(const CallNode& node) const {
        return std::span(nodes).subspan(node.first_child, node.children);
    }
};

// Past `most_paths`, new paths share one more node under their parent, with all that is inside them; the other nodes
// stay exact. Decodes every block in the scope. A cancelled call returns part of the answer.
CallTree top_down_tree(const Snapshot& snapshot, const ZoneScope& scope, const std::stop_token& stop = {},
                       std::size_t most_paths = CallTree::usual_limit);

struct WeighedPath {
    std::vector<SiteId> sites;  // outermost first
    std::uint64_t count = 0;
    Time amount = 0;
};

// The same for paths that are not of zones. Each is self time of its last site.
CallTree tree_of(std::span<const WeighedPath> paths);

// The root's children are the sites, and a node's children divide its calls by their next caller. A call within
// another call of the same node adds to its count and self time, but not again to its total. Past `most_paths`, the
// farthest callers share a node.
CallTree bottom_up_tree(const CallTree& top_down, const std::stop_token& stop = {},
                        std::size_t most_paths = CallTree::usual_limit);

}  // namespace visor

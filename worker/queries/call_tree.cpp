#include "worker/queries/call_tree.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

#include "worker/parallel.hpp"

namespace visor {
namespace {

// Only a forged file gets that far.
void add_capped(Time& sum, Time more) {
    sum = std::min(sum + std::clamp<Time>(more, 0, max_time), max_time);
}

void add_times(CallTimes& sum, const CallTimes& more) {
    sum.count += more.count;
    add_capped(sum.total, more.total);
    add_capped(sum.self, more.self);
    add_capped(sum.partial, more.partial);
}

bool comes_first(const CallNode& a, const CallNode& b) {
    return std::pair(b.width(), a.site) < std::pair(a.width(), b.site);
}

// Numbers the paths for all threads, so that one that has a node has it in every part. Parents get lower numbers.
class PathTable {
public:
    struct Path {
        std::uint32_t node = 0;
        bool is_overflow = false;
    };

    explicit PathTable(std::size_t most) : most_(most) {}

    static std::uint64_t key_of(std::uint32_t parent, SiteId site) { return std::uint64_t{parent} << 32 | raw(site); }

    Path find(std::uint32_t parent, SiteId site) {
        const std::lock_guard lock(mutex_);
        if (nodes_.size() > most_ && !numbers_.contains(key_of(parent, site))) site = SiteId::none;
        const auto [entry, is_new] = numbers_.try_emplace(key_of(parent, site), nodes_.size());
        if (is_new) nodes_.push_back({{}, site, parent});
        return {entry->second, site == SiteId::none};
    }

    void add(const std::vector<CallTimes>& times) {
        const std::lock_guard lock(mutex_);
        for (std::size_t node = 0; node < times.size(); ++node) {
            add_times(nodes_[node], times[node]);
        }
    }

    // Without the paths that have nothing in the range.
    CallTree tree() const {
        std::vector<std::vector<std::uint32_t>> children(nodes_.size());
        for (auto node = static_cast<std::uint32_t>(nodes_.size()); --node > 0;) {
            if (nodes_[node].count > 0 || nodes_[node].partial > 0 || !children[node].empty())
                children[nodes_[node].parent].push_back(node);
        }
        CallTree tree{{CallNode{}}};
        std::vector<std::uint32_t> origins{0};
        for (std::uint32_t index = 0; index < origins.size(); ++index) {
            std::vector<std::uint32_t>& below = children[origins[index]];
            std::ranges::sort(below, comes_first, [&](std::uint32_t node) { return nodes_[node]; });
            tree.nodes[index].first_child = static_cast<std::uint32_t>(tree.nodes.size());
            tree.nodes[index].children = static_cast<std::uint32_t>(below.size());
            for (const std::uint32_t node : below) {
                origins.push_back(node);
                tree.nodes.emplace_back(nodes_[node]).parent = index;
                add_capped(tree.nodes[index].below, nodes_[node].width());
                tree.overflowed |= nodes_[node].site == SiteId::none;
                if (index == 0)
                    add_times(tree.nodes[0], {nodes_[node].count, nodes_[node].total, 0, nodes_[node].partial});
            }
        }
        return tree;
    }

private:
    std::size_t most_;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
    std::vector<CallNode> nodes_{1};
};

class PathCounter final : public ZoneWalk::Visitor {
public:
    PathCounter(const ZoneWalk& walk, PathTable& table) : walk_(walk), table_(table) {}

    void enter(SiteId site, Time /*start*/) override {
        const PathTable::Path parent = open_[depth_];
        open_[++depth_] = parent.is_overflow ? parent : path_of(parent.node, site);
    }

    void leave(const Zone& zone) override {
        CallTimes& sum = times[open_[depth_].node];
        const bool shares_parents_node = open_[--depth_].is_overflow;
        if (walk_.counts(zone)) {
            ++sum.count;
            add_capped(sum.self, zone.self);
            if (!shares_parents_node) add_capped(sum.total, zone.end - zone.start);
        } else if (!shares_parents_node) {
            add_capped(sum.partial, walk_.partial_time(*this, zone));
        }
    }

    std::vector<CallTimes> times;  // by node

private:
    struct Recent {
        std::uint64_t key = UINT64_MAX;
        PathTable::Path path;
    };
    static constexpr int recent_bits = 13;

    PathTable::Path path_of(std::uint32_t parent, SiteId site) {
        const std::uint64_t key = PathTable::key_of(parent, site);
        Recent& recent = recent_[key * 0x9E3779B97F4A7C15 >> (64 - recent_bits)];
        if (recent.key != key) {
            recent = {key, table_.find(parent, site)};
            if (recent.path.node >= times.size()) times.resize(recent.path.node + 1);
        }
        return recent.path;
    }

    const ZoneWalk& walk_;
    PathTable& table_;
    std::array<PathTable::Path, max_zone_depth + 1> open_{};  // from 1
    std::uint32_t depth_ = 0;
    std::vector<Recent> recent_ = std::vector<Recent>(std::size_t{1} << recent_bits);  // spares the table's lock
};

// A node of the top-down tree, on its way up through its callers.
struct Climb {
    std::uint32_t origin = 0;
    std::uint32_t at = 0;
    // In a depth-first order, the places of the origin and of the first node that is not below it.
    std::uint32_t place = 0;
    std::uint32_t place_after = 0;
};

// In depth-first order.
std::vector<Climb> climbs_of(const CallTree& tree) {
    const auto count = static_cast<std::uint32_t>(tree.nodes.size());
    std::vector<std::uint32_t> sizes(count, 1);
    for (std::uint32_t node = count; --node > 0;) {
        sizes[tree.nodes[node].parent] += sizes[node];
    }
    std::vector<std::uint32_t> places(count);
    std::vector<Climb> climbs(count);
    for (std::uint32_t node = 0; node < count; ++node) {
        climbs[places[node]] = {node, node, places[node], places[node] + sizes[node]};
        const CallNode& parent = tree.nodes[node];
        for (std::uint32_t child = 0, place = places[node] + 1; child < parent.children; ++child) {
            places[parent.first_child + child] = place;
            place += sizes[parent.first_child + child];
        }
    }
    return climbs;
}

CallTimes sum_of(const CallTree& tree, const std::vector<Climb>& climbs) {
    CallTimes sum;
    std::uint32_t inside_until = 0;
    for (const Climb& climb : climbs) {
        const CallNode& origin = tree.nodes[climb.origin];
        const bool is_inside = climb.place < inside_until;
        add_times(sum, is_inside ? CallTimes{origin.count, 0, origin.self} : CallTimes(origin));
        if (!is_inside) inside_until = climb.place_after;
    }
    return sum;
}

}  // namespace

CallTree top_down_tree(const Snapshot& snapshot, const ZoneScope& scope, const std::stop_token& stop,
                       std::size_t most_paths) {
    const ZoneWalk walk(snapshot, scope, std::nullopt, stop);
    PathTable table(most_paths);
    parallel_for(walk.parts(), [&](std::size_t part) {
        PathCounter counter(walk, table);
        walk.walk(part, counter);
        table.add(counter.times);
    });
    return table.tree();
}

CallTree tree_of(std::span<const WeighedPath> paths) {
    PathTable table(CallTree::usual_limit);
    std::vector<CallTimes> times(1);
    for (const WeighedPath& path : paths) {
        PathTable::Path at;
        for (auto site = path.sites.begin(); site != path.sites.end() && !at.is_overflow; ++site) {
            at = table.find(at.node, *site);
            times.resize(std::max<std::size_t>(times.size(), at.node + 1));
            add_times(times[at.node], {path.count, path.amount});
        }
        add_capped(times[at.node].self, path.amount);
    }
    table.add(times);
    return table.tree();
}

CallTree bottom_up_tree(const CallTree& top_down, const std::stop_token& stop, std::size_t most_paths) {
    CallTree tree{{CallNode{CallTimes(top_down.nodes[0])}}, top_down.overflowed};
    // Those of each node whose children are yet to be made. The nearest callers come first, so they are what fits.
    std::deque<std::vector<Climb>> waiting{climbs_of(top_down)};
    for (std::uint32_t index = 0; !waiting.empty() && !stop.stop_requested(); ++index, waiting.pop_front()) {
        const bool is_full = tree.nodes.size() > most_paths;
        std::map<SiteId, std::vector<Climb>> by_site;
        for (Climb climb : waiting.front()) {
            if (climb.at == 0) continue;
            const CallNode& caller = top_down.nodes[climb.at];
            climb.at = is_full ? 0 : caller.parent;
            by_site[is_full ? SiteId::none : caller.site].push_back(climb);
            tree.overflowed |= is_full;
        }
        std::vector<CallNode> children;
        children.reserve(by_site.size());
        for (const auto& [site, climbs] : by_site) {
            children.push_back({sum_of(top_down, climbs), site, index});
        }
        std::ranges::sort(children, comes_first);
        tree.nodes[index].first_child = static_cast<std::uint32_t>(tree.nodes.size());
        tree.nodes[index].children = static_cast<std::uint32_t>(children.size());
        for (const CallNode& child : children) {
            tree.nodes.push_back(child);
            waiting.push_back(std::move(by_site[child.site]));
        }
    }
    return tree;
}

}  // namespace visor

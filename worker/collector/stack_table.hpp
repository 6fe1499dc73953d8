// Gives each distinct stack an id, and stores the nodes that are new.
#pragma once

#include <unordered_map>

#include "worker/blocks/block_builder.hpp"

namespace visor {

class StackTable {
public:
    static constexpr std::size_t node_bytes = 56;

    StackTable(BlockBuilder& builder, std::size_t max_nodes) : builder_(builder), max_nodes_(max_nodes) {}

    // Innermost first. None if it does not fit. `on_new` gets the address of each new node.
    StackId intern(std::span<const CodeAddress> addresses, const auto& on_new) {
        StackId stack{};
        for (std::size_t index = addresses.size(); index-- > 0;) {
            const Key key{stack, addresses[index]};
            auto found = ids_.find(key);
            if (found == ids_.end()) {
                if (is_full()) return StackId::none;
                found = ids_.emplace(key, StackId{static_cast<std::uint32_t>(ids_.size() + 1)}).first;
                builder_.add(code_series<StackNode>, StackNode{stack, addresses[index]});
                on_new(addresses[index]);
            }
            stack = found->second;
        }
        return stack;
    }

    bool is_full() const { return ids_.size() >= max_nodes_; }
    std::size_t memory_bytes() const { return ids_.size() * node_bytes; }

private:
    using Key = std::pair<StackId, CodeAddress>;
    struct Hash {
        std::size_t operator()(const Key& key) const { return raw(key.first) * 0x9E3779B97F4A7C15 + raw(key.second); }
    };

    BlockBuilder& builder_;
    const std::size_t max_nodes_;
    std::unordered_map<Key, StackId, Hash> ids_;
};

}  // namespace visor

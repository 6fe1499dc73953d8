// Keeps a list from being emitted again while it stays the same.
#pragma once

#include <map>

#include "worker/blocks/block.hpp"

namespace visor {

class ChangedLists {
public:
    // Those that differ from the last that were emitted.
    std::vector<BlockPtr> among(std::vector<BlockPtr> lists, bool emitting) {
        std::erase_if(lists, [&](const BlockPtr& list) {
            BlockPtr& last = emitted_[list->series()];
            const bool same = last ? std::ranges::equal(last->stored(), list->stored()) : list->header().count == 0;
            if (emitting) last = list;
            return same;
        });
        return lists;
    }

private:
    std::map<Series, BlockPtr> emitted_;
};

}  // namespace visor

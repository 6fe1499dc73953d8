// How the zones that have a budget keep to it.
#pragma once

#include <span>
#include <stop_token>

#include "worker/history/snapshot.hpp"

namespace visor {

// A frame spends the length of the CPU zones of that name that end in it, on any track, and of the
// GPU zones that it submitted. A zone inside another of the same name is not counted again.
struct BudgetState {
    std::string name;
    Time limit = 0;
    std::uint64_t frames_over = 0;
    Time mean = 0;
    Time worst = 0;
    Frame worst_frame;
};

// One for each budget. `frames` are of one set, oldest first. Decodes each block that has such a zone.
std::vector<BudgetState> budget_states(const Snapshot& snapshot, std::span<const Frame> frames,
                                       const std::stop_token& stop = {});

}  // namespace visor

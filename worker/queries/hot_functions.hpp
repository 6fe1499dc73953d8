// What samples and totals add to the explanation of a hitch.
#pragma once

#include "worker/history/snapshot.hpp"
#include "worker/model/hitch.hpp"

namespace visor {

// Sets Cause::functions and Cause::preempted of the causes that made it slow. For many hitches, hold a CodeIndex
// meanwhile.
void name_hot_functions(const Snapshot& snapshot, Hitch& hitch);

}  // namespace visor

// Spreads work over the machine's cores, in a program that has them to itself.
#pragma once

#include <cstddef>
#include <functional>

namespace visor {

// For the `visor` program. Inside a game nobody calls it, and the work stays on the calling thread.
void use_cores(unsigned count);

// Calls `work` with each index below `count`, in any order and on any thread. If calls throw, the
// exception of the lowest index is passed on once all calls have returned; later indexes may be left out.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace visor

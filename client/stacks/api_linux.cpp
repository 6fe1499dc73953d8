// visor_stack(), which walks the calling thread's stack with no lock and no allocation.

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "client/clock.hpp"
#include "client/recorder.hpp"
#include "client/stacks/frame_rules.hpp"
#include "client/stacks/unwind.hpp"

extern "C" void* __libc_stack_end;

namespace visor {
namespace {

// The part of the thread's own stack that is known to be there. Asking the C library would allocate.
struct KnownStack {
    std::uint64_t low;
    std::uint64_t high;
    bool is_whole;
};
VISOR_THREAD_LOCAL KnownStack known_stack{};

[[gnu::noinline]] void extend_down_to(std::uint64_t address, KnownStack& stack) {
    constexpr std::uint64_t page = CheckedMemory::page_bytes;
    constexpr std::uint64_t largest_stack = std::uint64_t{64} << 20;
    if (stack.high == 0) {
        // The C library keeps a thread's descriptor at the top of its stack, and a guard page beneath it.
        const std::uint64_t top =
            gettid() == getpid() ? reinterpret_cast<std::uintptr_t>(__libc_stack_end) : pthread_self();
        stack.low = stack.high = top / page * page + page;
    }
    while (address < stack.low && stack.high - address < largest_stack && !stack.is_whole) {
        stack.is_whole = !is_readable(stack.low - page);
        if (!stack.is_whole) stack.low -= page;
    }
}

// On a fiber's stack, only the present page is known.
CheckedMemory memory_above(std::uint64_t address) {
    KnownStack& stack = own_copy(known_stack);
    if (address - stack.low >= stack.high - stack.low) extend_down_to(address, stack);
    if (address - stack.low < stack.high - stack.low) return {address, stack.high};
    return {address, (address | (CheckedMemory::page_bytes - 1)) + 1};
}

}  // namespace
}  // namespace visor

using namespace visor;

[[gnu::noinline]] void visor_stack(uint32_t depth) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || depth == 0) return;
    const Ticks start = read_ticks();
    const auto* const frame = static_cast<const std::uint64_t*>(__builtin_frame_address(0));
    const Registers caller{frame[0], reinterpret_cast<std::uintptr_t>(frame + 2), (frame[1] & return_address_mask) - 1};
    CheckedMemory memory = memory_above(reinterpret_cast<std::uintptr_t>(frame));
    writer->put_stack(start, std::min<std::size_t>(depth, max_stack_depth),
                      [&](std::span<Word> addresses) { return walk_stack(caller, memory, addresses); });
}

// The stack of a thread that has been stopped. A caller's address is that of the last byte of its call.
#pragma once

#include <cstdint>
#include <span>

namespace visor {

constexpr std::size_t max_stack_depth = 128;

// `context` is a signal handler's ucontext_t, or on Windows a CONTEXT. Each returns how many addresses it wrote.
std::size_t unwind_held_thread(const void* context, std::span<std::uint64_t> addresses);
// From a copy of the stack, from its pointer up. On Linux `context` is Registers, and on Windows the copy is changed.
std::size_t unwind_copy(const void* context, std::span<std::uint64_t> copy, std::span<std::uint64_t> addresses);

// Call when a module has been unloaded, since another may come to its addresses.
void forget_frame_rules();

}  // namespace visor

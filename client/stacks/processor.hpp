// What walking a stack on Linux must know of the processor.
#pragma once

#include <cstdint>

namespace visor {

struct Registers {
    std::uint64_t fp = 0;
    std::uint64_t sp = 0;
    std::uint64_t ip = 0;
};

#if defined(__aarch64__)
constexpr int user_address_bits = 48;
// The rest of a saved return address may be its signature.
constexpr std::uint64_t return_address_mask = (std::uint64_t{1} << user_address_bits) - 1;
#else
constexpr int user_address_bits = 47;
constexpr std::uint64_t return_address_mask = UINT64_MAX;
#endif

// For perf_event_open: those of Registers, which it then gives in that order.
std::uint64_t perf_register_mask();

// From a signal handler's ucontext_t. After a call through a bad pointer, they are the caller's.
Registers interrupted_registers(const void* context);

}  // namespace visor

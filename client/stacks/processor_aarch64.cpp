// Here compilers keep frame pointers unless told not to, and stacks follow those alone. A function that calls no
// other has no frame, so a stack that begins in one lacks its caller.

#include <asm/perf_regs.h>
#include <ucontext.h>

#include "client/stacks/frame_rules.hpp"

namespace visor {

FrameRule read_frame_rule(std::uint64_t /*address*/) {
    return frame_pointer_rule;
}

std::uint64_t perf_register_mask() {
    return 1ULL << PERF_REG_ARM64_X29 | 1ULL << PERF_REG_ARM64_SP | 1ULL << PERF_REG_ARM64_PC;
}

Registers interrupted_registers(const void* context) {
    const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
    return {machine.regs[29], machine.sp, is_readable(machine.pc) ? machine.pc : machine.regs[30] - 1};
}

}  // namespace visor

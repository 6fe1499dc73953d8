#include <asm/perf_regs.h>
#include <ucontext.h>

#include "client/stacks/frame_rules.hpp"

namespace visor {

std::uint64_t perf_register_mask() {
    return 1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP | 1 << PERF_REG_X86_IP;
}

Registers interrupted_registers(const void* context) {
    const auto value = [&](int name) {
        return static_cast<std::uint64_t>(static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[name]);
    };
    Registers at{value(REG_RBP), value(REG_RSP), value(REG_RIP)};
    if (!is_readable(at.ip) && CheckedMemory(0, 0).read(at.sp, at.ip)) return {at.fp, at.sp + 8, at.ip - 1};
    return at;
}

}  // namespace visor

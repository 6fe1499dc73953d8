#include "worker/symbols/disassembly.hpp"

#include <capstone/capstone.h>

namespace visor {
namespace {

std::optional<std::uint64_t> target_of(csh engine, const cs_insn& found, Module::Machine machine) {
    if (found.id == 0 || (!cs_insn_group(engine, &found, CS_GRP_JUMP) && !cs_insn_group(engine, &found, CS_GRP_CALL)))
        return std::nullopt;
    const auto last_number = [](const auto& detail, auto number_type) -> std::optional<std::uint64_t> {
        if (detail.op_count == 0 || detail.operands[detail.op_count - 1].type != number_type) return std::nullopt;
        return detail.operands[detail.op_count - 1].imm;
    };
    return machine == Module::Machine::x86_64 ? last_number(found.detail->x86, X86_OP_IMM)
                                              : last_number(found.detail->arm64, ARM64_OP_IMM);
}

}  // namespace

std::vector<Instruction> disassemble(Module::Machine machine, CodeAddress start, std::string_view code) {
    const bool is_x86 = machine == Module::Machine::x86_64;
    csh engine = 0;
    if (machine == Module::Machine::other ||
        cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM, &engine) != CS_ERR_OK)
        return {};
    cs_option(engine, CS_OPT_DETAIL, CS_OPT_ON);
    cs_option(engine, CS_OPT_SKIPDATA, CS_OPT_ON);
    cs_insn* const found = cs_malloc(engine);
    std::vector<Instruction> instructions;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(code.data());
    std::size_t size = code.size();
    for (std::uint64_t offset = offset_of(start); cs_disasm_iter(engine, &bytes, &size, &offset, found);) {
        const std::optional<std::uint64_t> target = target_of(engine, *found, machine);
        instructions.push_back({code_address(module_of(start), found->address), found->size, found->mnemonic,
                                found->op_str, target ? code_address(module_of(start), *target) : CodeAddress::none});
    }
    cs_free(found, 1);
    cs_close(&engine);
    return instructions;
}

}  // namespace visor

// Machine code as text. It is a library of its own, which only the desktop profiler links.
#pragma once

#include "worker/model/code.hpp"

namespace visor {

struct Instruction {
    CodeAddress address{};
    std::uint32_t size = 0;
    std::string mnemonic;
    std::string operands;
    CodeAddress target{};  // of a direct jump or call
};

// Bytes that are no instruction become data. Empty for a machine that is not known.
std::vector<Instruction> disassemble(Module::Machine machine, CodeAddress start, std::string_view code);

using Disassembler = decltype(&disassemble);

}  // namespace visor

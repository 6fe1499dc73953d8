// Call stacks, samples and scheduling, and the tables that say what an address is, as plain values.
#pragma once

#include "worker/model/basics.hpp"

namespace visor {

// A module's number, from 1, and an address as its file has it. So it still means one thing after the module
// has been unloaded. A caller's is that of the last byte of its call.
enum class CodeAddress : std::uint64_t { none, unknown };

constexpr int code_offset_bits = 40;

constexpr CodeAddress code_address(std::size_t module, std::uint64_t offset) {
    return CodeAddress{std::uint64_t{module} << code_offset_bits |
                       (offset & ((std::uint64_t{1} << code_offset_bits) - 1))};
}
constexpr std::size_t module_of(CodeAddress address) {
    return raw(address) >> code_offset_bits;
}
constexpr std::uint64_t offset_of(CodeAddress address) {
    return raw(address) & ((std::uint64_t{1} << code_offset_bits) - 1);
}

struct Module {
    static constexpr std::size_t max_count = 4096;
    static constexpr std::string_view kernel = "[kernel]";

    enum class Machine : std::uint8_t { x86_64, aarch64, other };

    std::string path;
    std::string build_id;    // in hexadecimal; on Windows the PDB's GUID, and then its age
    std::string debug_file;  // the PDB's path
    std::uint64_t bias = 0;  // what the loader added to the file's addresses
    Machine machine{};
};

// The stacks are a tree, in which a stack's id is the number of its innermost node, from 1.
struct StackNode {
    StackId caller{};
    CodeAddress address{};
};

struct SourceFrame {
    std::string function;
    std::string file;
    std::uint32_t line = 0;
};

// A later one for the same address replaces it.
struct CodeLocation {
    static constexpr std::size_t max_frames = 64;
    static constexpr std::size_t max_text_bytes = 512;

    CodeAddress address{};
    CodeAddress symbol{};             // where the function that holds it begins
    std::string image;                // only where the module's path does not say
    std::vector<SourceFrame> frames;  // the inlined ones first, innermost first, and then the symbol's
};

struct SymbolCode {
    static constexpr std::size_t max_bytes = std::size_t{128} << 10;

    CodeAddress symbol{};
    std::string bytes;
};

// What a running thread was doing when the timer fell due.
struct Sample {
    Time time = 0;
    CodeAddress address{};
    StackId callers{};
    Time period = 0;
};

// Where a thread was when it left its core.
struct WaitStack {
    Time time = 0;
    CodeAddress address{};
    StackId callers{};
};

// A long one is stored in pieces.
struct ThreadSpan {
    enum class State : std::uint8_t { running, waiting, preempted };

    Time start = 0;
    Time end = 0;
    State state{};
    std::uint32_t core = 0;  // that it runs on, or last ran on
};

// The time that the game's thread spent on taking a stack.
struct StackCost {
    Time start = 0;
    Time end = 0;
};

struct Sampling {
    static constexpr std::uint32_t usual_hz = 1000;
    static constexpr std::uint32_t max_hz = 10'000;

    std::uint32_t hz = 0;        // 0 while it is off
    bool is_privileged = false;  // it sees the kernel, and takes wait stacks
    std::string problem;         // why it is off, and what to change
};

}  // namespace visor

// A recording's stacks and symbols, decoded. Unknown ids and addresses give empty or nameless answers.
#pragma once

#include <set>
#include <unordered_map>

#include "worker/history/snapshot.hpp"
#include "worker/model/code.hpp"

namespace visor {

// A function has one for its own symbol, and one for each symbol that it is inlined in.
struct Function {
    std::string name;   // "[libfoo.so]" for all of a module's code that has no symbol
    std::string image;  // the module's file name
    std::string file;
    std::uint32_t line = 0;  // the first that is known
    CodeAddress symbol{};    // none if it has no name
    bool is_inlined = false;
    bool is_external = false;  // of the system, its headers or Visor
};

struct CodeFrame {
    const Function* function = nullptr;
    const std::string* file = nullptr;
    std::uint32_t line = 0;
};

class CodeIndex {
public:
    // Shared with whoever still holds the last one, if that was for the same tables.
    static std::shared_ptr<const CodeIndex> of(const Snapshot& snapshot);

    CodeIndex() = default;
    CodeIndex(const CodeIndex&) = delete;
    CodeIndex& operator=(const CodeIndex&) = delete;

    // Takes in the first `blocks` of the snapshot's code, of which it has seen the same ones so far.
    void update(const Snapshot& snapshot, std::size_t blocks);

    // Innermost first, after `address` unless that is none.
    std::vector<CodeAddress> addresses_of(StackId stack, CodeAddress address = CodeAddress::none) const;
    // Innermost first, and never empty. The last is the symbol's.
    std::span<const CodeFrame> frames_at(CodeAddress address) const;
    const Function& function_at(CodeAddress address) const { return *frames_at(address).back().function; }
    std::string_view code_of(CodeAddress symbol) const;
    const Module& module(CodeAddress address) const;
    const std::vector<StackNode>& nodes() const { return nodes_; }

    // The one whose name is `name`, or ends in "::" and that. Null if there is none or more.
    const Function* only_symbol_named(std::string_view name) const;

private:
    void add(const CodeLocation& location);
    const Function* function_for(const CodeLocation& location, const SourceFrame& frame);

    BlockPtr module_list_;
    std::size_t blocks_ = 0;
    std::vector<Module> modules_;
    std::vector<StackNode> nodes_;
    std::set<std::string> files_;
    std::map<std::tuple<CodeAddress, bool, std::string>, Function> functions_;
    std::unordered_map<CodeAddress, std::vector<CodeFrame>> frames_;
    std::vector<CodeFrame> nameless_;  // by module
    std::unordered_map<CodeAddress, std::string> code_;
};

// A line for each frame, innermost first: "update (game.cpp:12)".
std::vector<std::string> describe_stack(const CodeIndex& index, StackId stack);
// The same. It is empty at no cost if there is no stack.
std::vector<std::string> describe_stack(const Snapshot& snapshot, StackId stack);

}  // namespace visor

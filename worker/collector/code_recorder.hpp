// Turns the addresses of this process into stacks, and has their symbols looked up. It costs nothing until the first.
#pragma once

#include "worker/collector/markup_reports.hpp"
#include "worker/collector/module_map.hpp"
#include "worker/collector/stack_table.hpp"
#include "worker/symbols/symbol_thread.hpp"

namespace visor {

class CodeRecorder {
public:
    // Its tables, the stored symbols and the open files may each take `share_bytes`.
    CodeRecorder(BlockBuilder& builder, MarkupReports& reports, std::size_t share_bytes)
        : builder_(builder),
          reports_(reports),
          share_bytes_(share_bytes),
          stacks_(builder, share_bytes / 2 / StackTable::node_bytes) {}

    // At the start of each pass.
    void begin_pass(Time now);
    // Innermost first. The code of what is sampled is stored too.
    StackId intern(std::span<const std::uint64_t> addresses, Time time, bool is_sampled = false);
    // Of the innermost frame of a sample.
    CodeAddress locate_sampled(std::uint64_t address, Time time);
    // Stores the symbols that have been found, after waiting up to `patience` for all of them.
    void take_symbols(Time patience);

    // Null until there is a stack.
    const BlockPtr& module_list() const { return module_list_; }
    std::size_t memory_bytes() const { return stacks_.memory_bytes() + asked_.size() * address_bytes; }

private:
    static constexpr std::size_t address_bytes = 40;

    struct Recent {
        std::uint64_t hash = 0;
        StackId stack{};
    };

    void refresh_modules();
    void ask(CodeAddress address, bool wants_code, Time time);

    BlockBuilder& builder_;
    MarkupReports& reports_;
    const std::size_t share_bytes_;
    ModuleMap modules_;
    BlockPtr module_list_;
    bool has_refreshed_ = false;  // in this pass
    Time now_ = 0;
    Time last_pass_ = 0;
    StackTable stacks_;
    std::vector<Recent> recent_;  // by the hash of the addresses
    std::vector<CodeAddress> located_;
    std::unordered_map<CodeAddress, bool> asked_;  // whether for its code too
    std::optional<SymbolThread> symbols_;
    std::size_t stored_bytes_ = 0;
};

}  // namespace visor

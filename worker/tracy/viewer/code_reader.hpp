// The stacks and symbols of a Tracy client. Nothing waits for their replies.
#pragma once

#include <unordered_set>
#include <utility>

#include "worker/collector/stack_table.hpp"
#include "worker/tracy/protocol.hpp"

namespace visor::tracy_wire {

class CodeReader {
public:
    CodeReader(BlockBuilder& builder, const Welcome& welcome)
        : builder_(builder), welcome_(welcome), stacks_(builder, max_nodes) {}

    void stage(std::string_view return_addresses);
    // These two take what is staged. A sample's first address is that of no call.
    StackId take_stack();
    std::pair<CodeAddress, StackId> take_sample();
    // Of the kinds frame_count, stack_frame and code, with the texts that came ahead.
    void take_reply(const Event& reply, const std::string& text, const std::string& second_text);

    std::vector<Query> take_queries() { return std::exchange(queries_, {}); }
    bool awaits_replies() const { return awaited_ > 0; }
    const std::vector<Module>& modules() const { return modules_; }

private:
    static constexpr std::size_t max_nodes = std::size_t{1} << 22;
    static constexpr std::size_t max_code_bytes = std::size_t{256} << 20;

    CodeAddress locate(std::uint64_t address);
    void ask(std::uint64_t address, bool is_return);
    void finish_location(const Event& last_frame);

    BlockBuilder& builder_;
    const Welcome welcome_;
    StackTable stacks_;
    std::vector<Module> modules_;  // Tracy names none, so each stands for a range of addresses
    std::vector<std::uint64_t> staged_;
    std::vector<Query> queries_;
    std::size_t awaited_ = 0;

    enum Use : std::uint8_t { as_return = 1, as_sampled = 2 };
    std::unordered_map<std::uint64_t, std::uint8_t> addresses_;
    std::unordered_set<std::uint64_t> symbols_;  // whose code has been asked for
    std::size_t code_bytes_ = 0;

    // The reply that is arriving.
    std::uint64_t address_ = 0;
    std::uint64_t frames_to_come_ = 0;
    CodeLocation location_;
};

}  // namespace visor::tracy_wire

#include "worker/tracy/viewer/code_reader.hpp"

#include <cstring>

#include "client/text.hpp"
#include "worker/symbols/symbol_reader.hpp"

namespace visor::tracy_wire {

CodeAddress CodeReader::locate(std::uint64_t address) {
    const std::uint64_t bias = address >> code_offset_bits << code_offset_bits;
    const auto index = static_cast<std::size_t>(std::ranges::find(modules_, bias, &Module::bias) - modules_.begin());
    if (index == Module::max_count) return CodeAddress::unknown;
    if (index == modules_.size()) {
        using Machine = Module::Machine;
        modules_.push_back({.bias = bias,
                            .machine = welcome_.architecture == 2   ? Machine::x86_64
                                       : welcome_.architecture == 4 ? Machine::aarch64
                                                                    : Machine::other});
    }
    return code_address(index + 1, address);
}

// A return address is asked for as the byte before it, which is within the call.
void CodeReader::ask(std::uint64_t address, bool is_return) {
    if (addresses_.size() >= max_nodes) return;
    std::uint8_t& uses = addresses_[address];
    const std::uint8_t use = is_return ? as_return : as_sampled;
    if ((uses & use) != 0 || (is_return && uses != 0)) return;
    uses |= use;
    queries_.push_back({Query::Type::stack_frame, address});
    ++awaited_;
}

void CodeReader::stage(std::string_view return_addresses) {
    staged_.resize(return_addresses.size() / sizeof(std::uint64_t));
    if (!staged_.empty()) std::memcpy(staged_.data(), return_addresses.data(), staged_.size() * sizeof(std::uint64_t));
}

StackId CodeReader::take_stack() {
    std::vector<CodeAddress> callers;
    for (const std::uint64_t address : std::exchange(staged_, {})) {
        callers.push_back(locate(address - 1));
    }
    return stacks_.intern(callers, [this](CodeAddress address) {
        if (address != CodeAddress::unknown) ask(modules_[module_of(address) - 1].bias + offset_of(address), true);
    });
}

std::pair<CodeAddress, StackId> CodeReader::take_sample() {
    if (staged_.empty()) return {CodeAddress::unknown, StackId::none};
    const std::uint64_t sampled = staged_.front();
    staged_.erase(staged_.begin());
    ask(sampled, false);
    return {locate(sampled), take_stack()};
}

void CodeReader::take_reply(const Event& reply, const std::string& text, const std::string& second_text) {
    const auto cut = [](const std::string& long_text) {
        return std::string(cut_to(CodeLocation::max_text_bytes, long_text));
    };
    if (reply.kind != Kind::stack_frame) awaited_ -= std::min<std::size_t>(awaited_, 1);
    if (reply.kind == Kind::frame_count) {
        address_ = reply.key;
        frames_to_come_ = reply.value;
        location_ = {.address = locate(reply.key), .image = cut(text)};
    } else if (reply.kind == Kind::code) {
        if (reply.payload.size() <= SymbolCode::max_bytes && symbols_.contains(reply.key))
            builder_.add(code_series<SymbolCode>, SymbolCode{locate(reply.key), std::string(reply.payload)});
    } else if (reply.kind == Kind::stack_frame && frames_to_come_ > 0) {
        if (location_.frames.size() == CodeLocation::max_frames) location_.frames.pop_back();
        const auto line = static_cast<std::uint32_t>(reply.value);
        location_.frames.push_back({cut(without_parameters(text)), line > 0 ? cut(second_text) : "", line});
        if (--frames_to_come_ == 0) finish_location(reply);
    }
}

void CodeReader::finish_location(const Event& last_frame) {
    const std::uint64_t symbol = last_frame.key;
    if (symbol == 0) {
        const std::string name = location_.image.substr(location_.image.find_last_of("/\\") + 1);
        location_.frames = {{name.starts_with('[') ? name : "[" + name + "]"}};
        return builder_.add(code_series<CodeLocation>, location_);
    }
    location_.symbol = locate(symbol);
    builder_.add(code_series<CodeLocation>, location_);
    const auto uses = addresses_.find(address_);
    if (uses == addresses_.end() || (uses->second & as_sampled) == 0 || !symbols_.insert(symbol).second) return;
    ask(symbol, true);
    const std::uint64_t size = last_frame.extra;
    if ((welcome_.flags & Welcome::has_code) == 0 || size == 0 || size > SymbolCode::max_bytes ||
        code_bytes_ > max_code_bytes)
        return;
    code_bytes_ += size;
    queries_.push_back({Query::Type::code, symbol, static_cast<std::uint32_t>(size)});
    ++awaited_;
}

}  // namespace visor::tracy_wire

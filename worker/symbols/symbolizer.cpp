#include "worker/symbols/symbolizer.hpp"

#include <cstring>
#include <numeric>
#include <set>

#include "client/text.hpp"

namespace visor {
namespace {

// So that a viewer can follow a call, without the symbols taking in the whole program.
constexpr std::size_t max_callee_bytes = 1024;

// Wherever the bytes could be a direct call or a far jump on x86-64. Few wrong ones hit the start of a function.
std::set<std::uint64_t> possible_targets(std::string_view code, std::uint64_t start) {
    std::set<std::uint64_t> targets;
    for (std::size_t at = 0; at + 5 <= code.size(); ++at) {
        std::int32_t distance = 0;
        std::memcpy(&distance, &code[at + 1], sizeof distance);
        if (code[at] == '\xE8' || code[at] == '\xE9') targets.insert(start + at + 5 + distance);
    }
    return targets;
}

}  // namespace

bool Symbolizer::resolve(const Module& module, CodeAddress address, bool wants_code, FoundSymbols& found) {
    const std::size_t number = module_of(address);
    const auto [entry, is_new] = open_.try_emplace(number);
    if (is_new) entry->second.reader = SymbolReader::open(module, candidates_);
    entry->second.used_at = ++uses_;
    SymbolReader* const reader = entry->second.reader.get();
    const std::optional<SymbolReader::Symbol> symbol =
        reader != nullptr ? reader->symbol_at(offset_of(address)) : std::nullopt;
    if (!symbol) return false;
    add_location(*reader, address, *symbol, found);
    if (!wants_code || !with_callees_.insert(code_address(number, symbol->start)).second) return true;
    for (const std::uint64_t target : possible_targets(add_code(*reader, number, *symbol, found), symbol->start)) {
        const std::optional<SymbolReader::Symbol> callee = reader->symbol_at(target);
        if (callee && callee->start == target && !with_code_.contains(code_address(number, target))) {
            callee->size <= max_callee_bytes ? void(add_code(*reader, number, *callee, found))
                                             : add_location(*reader, code_address(number, target), *callee, found);
        }
    }
    return true;
}

void Symbolizer::add_location(SymbolReader& reader, CodeAddress address, const SymbolReader::Symbol& symbol,
                              FoundSymbols& found) {
    CodeLocation location{address, code_address(module_of(address), symbol.start), "",
                          reader.frames_at(offset_of(address), symbol)};
    for (SourceFrame& frame : location.frames) {
        frame.function.resize(cut_to(CodeLocation::max_text_bytes, frame.function).size());
        frame.file.resize(cut_to(CodeLocation::max_text_bytes, frame.file).size());
    }
    found.locations.push_back(std::move(location));
}

std::string Symbolizer::add_code(SymbolReader& reader, std::size_t module, const SymbolReader::Symbol& symbol,
                                 FoundSymbols& found) {
    const CodeAddress start = code_address(module, symbol.start);
    std::string bytes = symbol.size <= SymbolCode::max_bytes ? reader.code_of(symbol) : "";
    if (!with_code_.insert(start).second) return bytes;
    add_location(reader, start, symbol, found);
    if (!bytes.empty()) found.code.push_back({start, bytes});
    return bytes;
}

bool Symbolizer::tidy() {
    std::erase_if(open_, [](const auto& entry) { return entry.second.reader && !entry.second.reader->is_current(); });
    const auto add_bytes = [](std::size_t sum, const auto& entry) {
        return sum + (entry.second.reader ? entry.second.reader->memory_bytes() : 0);
    };
    const std::size_t count = open_.size();
    while (std::accumulate(open_.begin(), open_.end(), std::size_t{0}, add_bytes) > memory_bytes_) {
        open_.erase(std::ranges::min_element(open_, {}, [](const auto& entry) { return entry.second.used_at; }));
    }
    return open_.size() < count;
}

}  // namespace visor

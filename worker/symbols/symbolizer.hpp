// Says what addresses are, and fetches the code that was sampled. For one thread.
#pragma once

#include <map>
#include <unordered_set>

#include "worker/symbols/symbol_reader.hpp"

namespace visor {

struct FoundSymbols {
    std::vector<CodeLocation> locations;
    std::vector<SymbolCode> code;
};

class Symbolizer {
public:
    // Past `memory_bytes`, it closes the files that it has not used for longest. See SymbolReader::open().
    explicit Symbolizer(std::size_t memory_bytes, std::vector<std::filesystem::path> candidates = {})
        : memory_bytes_(memory_bytes), candidates_(std::move(candidates)) {}

    // With `wants_code`, it adds the code of the address's symbol, and the names and code of those that it calls.
    // Returns whether there is a symbol. Throws MismatchedBinary or NoSymbolLibrary.
    bool resolve(const Module& module, CodeAddress address, bool wants_code, FoundSymbols& found);
    // Call between batches. Returns whether it closed a file for lack of room.
    bool tidy();

private:
    struct Open {
        std::unique_ptr<SymbolReader> reader;
        std::uint64_t used_at = 0;
    };

    static void add_location(SymbolReader& reader, CodeAddress address, const SymbolReader::Symbol& symbol,
                             FoundSymbols& found);
    std::string add_code(SymbolReader& reader, std::size_t module, const SymbolReader::Symbol& symbol,
                         FoundSymbols& found);

    const std::size_t memory_bytes_;
    const std::vector<std::filesystem::path> candidates_;
    std::map<std::size_t, Open> open_;  // by module
    std::uint64_t uses_ = 0;
    std::unordered_set<CodeAddress> with_code_;
    std::unordered_set<CodeAddress> with_callees_;
};

}  // namespace visor

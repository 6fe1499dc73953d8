// The lines and inlined calls in one file's DWARF.
#pragma once

#include <map>

#include "worker/symbols/elf_file.hpp"

namespace visor {

class DebugInfo {
public:
    // The file must outlive it. Null if it has none.
    static std::unique_ptr<DebugInfo> open(const ElfFile& file);
    ~DebugInfo() { library_.dwarf_end(dwarf_); }
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;

    // As in CodeLocation, but the last has no function. Empty if the address has no line.
    std::vector<SourceFrame> frames_at(std::uint64_t address);
    std::size_t memory_bytes() const { return bytes_; }

private:
    struct Span {
        std::uint64_t end = 0;
        Dwarf_Die entry{};
    };
    using Spans = std::map<std::uint64_t, Span>;  // by start

    explicit DebugInfo(Dwarf* dwarf);

    void add_spans(Dwarf_Die entry, Spans& spans);
    void add_functions(Dwarf_Die parent, int depth);
    std::vector<Dwarf_Die> inlined_calls_at(std::uint64_t address);
    const char* text(Dwarf_Die& entry, unsigned attribute) const;
    std::uint64_t number(Dwarf_Die& entry, unsigned attribute) const;

    const Elfutils& library_ = elfutils();
    Dwarf* const dwarf_;
    Spans units_;
    Spans functions_;                             // of the units that have been read
    std::map<const void*, std::string> folders_;  // of those
    std::size_t bytes_ = 0;
};

}  // namespace visor

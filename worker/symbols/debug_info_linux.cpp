#include "worker/symbols/debug_info.hpp"

#include <dwarf.h>

namespace visor {
namespace {

auto* span_holding(auto& spans, std::uint64_t address) {
    const auto later = spans.upper_bound(address);
    return later != spans.begin() && address < std::prev(later)->second.end ? &std::prev(later)->second : nullptr;
}

}  // namespace

std::unique_ptr<DebugInfo> DebugInfo::open(const ElfFile& file) {
    Dwarf* const dwarf = elfutils().dwarf_begin_elf(file.elf(), DWARF_C_READ, nullptr);
    if (dwarf == nullptr) return nullptr;
    std::unique_ptr<DebugInfo> info(new DebugInfo(dwarf));
    return info->units_.empty() ? nullptr : std::move(info);
}

// Not by .debug_aranges, which Clang leaves out.
DebugInfo::DebugInfo(Dwarf* dwarf) : dwarf_(dwarf) {
    Dwarf_Die entry{};
    for (Dwarf_CU* unit = nullptr;
         library_.dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
        add_spans(entry, units_);
    }
}

void DebugInfo::add_spans(Dwarf_Die entry, Spans& spans) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t at = 0; (at = library_.dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
        // What the linker has discarded is at 0.
        if (start > 1 && start < end && spans.try_emplace(start, Span{end, entry}).second) bytes_ += sizeof(Span) + 48;
    }
}

// A function may be within a namespace, a class or another function.
void DebugInfo::add_functions(Dwarf_Die parent, int depth) {
    Dwarf_Die entry{};
    for (int end = library_.dwarf_child(&parent, &entry); end == 0; end = library_.dwarf_siblingof(&entry, &entry)) {
        const int tag = library_.dwarf_tag(&entry);
        if (tag == DW_TAG_subprogram) add_spans(entry, functions_);
        if (tag != DW_TAG_inlined_subroutine && depth < 32) add_functions(entry, depth + 1);
    }
}

// Outermost first.
std::vector<Dwarf_Die> DebugInfo::inlined_calls_at(std::uint64_t address) {
    std::vector<Dwarf_Die> calls;
    Span* const function = span_holding(functions_, address);
    Dwarf_Die entry{};
    int end = function != nullptr ? library_.dwarf_child(&function->entry, &entry) : 1;
    while (end == 0 && calls.size() + 1 < CodeLocation::max_frames) {
        const bool holds_it = library_.dwarf_haspc(&entry, address) == 1;
        if (holds_it && library_.dwarf_tag(&entry) == DW_TAG_inlined_subroutine) calls.push_back(entry);
        end = holds_it ? library_.dwarf_child(&entry, &entry) : library_.dwarf_siblingof(&entry, &entry);
    }
    return calls;
}

const char* DebugInfo::text(Dwarf_Die& entry, unsigned attribute) const {
    Dwarf_Attribute found{};
    return library_.dwarf_formstring(library_.dwarf_attr_integrate(&entry, attribute, &found));
}

std::uint64_t DebugInfo::number(Dwarf_Die& entry, unsigned attribute) const {
    Dwarf_Attribute found{};
    Dwarf_Word value = 0;
    library_.dwarf_formudata(library_.dwarf_attr_integrate(&entry, attribute, &found), &value);
    return value;
}

std::vector<SourceFrame> DebugInfo::frames_at(std::uint64_t address) {
    Span* const span = span_holding(units_, address);
    if (span == nullptr) return {};
    Dwarf_Die& unit = span->entry;
    const auto [folder, is_new] = folders_.try_emplace(unit.addr);
    if (is_new) {
        if (const char* const compiled_in = text(unit, DW_AT_comp_dir)) folder->second = compiled_in;
        add_functions(unit, 0);
        Dwarf_Lines* lines = nullptr;
        std::size_t count = 0;
        library_.dwarf_getsrclines(&unit, &lines, &count);
        bytes_ += 64 * count;
    }
    const std::filesystem::path base = folder->second;
    const auto path_of = [&](const char* file) {
        return file != nullptr ? (base / file).lexically_normal().string() : "";
    };
    Dwarf_Line* const row = library_.dwarf_getsrc_die(&unit, address);
    int line = 0;
    if (library_.dwarf_lineno(row, &line) != 0) return {};
    std::vector<SourceFrame> frames{
        {"", path_of(library_.dwarf_linesrc(row, nullptr, nullptr)), static_cast<std::uint32_t>(line)}};
    Dwarf_Files* files = nullptr;
    library_.dwarf_getsrcfiles(&unit, &files, nullptr);
    for (std::vector<Dwarf_Die> calls = inlined_calls_at(address); !calls.empty(); calls.pop_back()) {
        Dwarf_Die& call = calls.back();
        const char* const linker_name = text(call, DW_AT_linkage_name);
        const char* const name = text(call, DW_AT_name);
        frames.back().function = linker_name != nullptr ? function_name(linker_name)
                                 : name != nullptr      ? name
                                                        : "(inlined)";
        frames.push_back({"", path_of(library_.dwarf_filesrc(files, number(call, DW_AT_call_file), nullptr, nullptr)),
                          static_cast<std::uint32_t>(number(call, DW_AT_call_line))});
    }
    return frames;
}

}  // namespace visor

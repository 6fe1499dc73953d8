// An ELF file, through elfutils. That is loaded at first use, since a game must start where it is missing.
#pragma once

#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>

#include <functional>

#include "worker/symbols/symbol_reader.hpp"

namespace visor {

// clang-format off
#define VISOR_ELFUTILS_FUNCTIONS(EACH)                                                                               \
    EACH(elf_version) EACH(elf_begin) EACH(elf_memory) EACH(elf_end) EACH(elf_kind) EACH(elf_nextscn)                \
    EACH(elf_getdata) EACH(elf_strptr) EACH(gelf_getshdr) EACH(gelf_getsym) EACH(gelf_getphdr)                       \
    EACH(dwelf_elf_gnu_build_id) EACH(dwelf_elf_gnu_debuglink) EACH(dwarf_begin_elf) EACH(dwarf_end)                 \
    EACH(dwarf_get_units) EACH(dwarf_ranges) EACH(dwarf_getsrc_die) EACH(dwarf_getsrclines) EACH(dwarf_lineno)       \
    EACH(dwarf_linesrc) EACH(dwarf_child) EACH(dwarf_siblingof) EACH(dwarf_tag) EACH(dwarf_haspc)                    \
    EACH(dwarf_attr_integrate) EACH(dwarf_formstring) EACH(dwarf_formudata) EACH(dwarf_getsrcfiles)                  \
    EACH(dwarf_filesrc)
// clang-format on

struct Elfutils {
#define VISOR_DECLARE_FUNCTION(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
    VISOR_ELFUTILS_FUNCTIONS(VISOR_DECLARE_FUNCTION)
#undef VISOR_DECLARE_FUNCTION
};

// Throws NoSymbolLibrary.
const Elfutils& elfutils();

class ElfFile {
public:
    // Null unless it is one. Only a regular file is opened.
    static std::unique_ptr<ElfFile> open(const std::filesystem::path& path);
    // The system's library that has no file.
    static std::unique_ptr<ElfFile> open_vdso();
    ~ElfFile();
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;

    Elf* elf() const { return elf_; }
    std::string build_id() const;
    // The name of its separate debug file, or null.
    const char* debug_link() const;
    // The names last as long as the file.
    void visit_functions(
        const std::function<void(std::uint64_t start, std::uint64_t size, const char* name)>& visit) const;
    // Empty unless the file has all of it.
    std::string read(std::uint64_t address, std::size_t size) const;
    bool has_changed() const { return stamp() != stamp_; }

private:
    ElfFile(int descriptor, Elf* elf) : descriptor_(descriptor), elf_(elf), stamp_(stamp()) {}
    std::int64_t stamp() const;

    const int descriptor_;
    Elf* const elf_;
    const std::int64_t stamp_;
};

}  // namespace visor

#include "worker/symbols/elf_file.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

namespace visor {

const Elfutils& elfutils() {
    static const Elfutils loaded = [] {
        void* const library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
        const auto find = [&](const char* name) {
            void* const found = library != nullptr ? dlsym(library, name) : nullptr;
            if (found == nullptr) throw NoSymbolLibrary("libdw.so.1 cannot be loaded; install elfutils (libdw1)");
            return found;
        };
        Elfutils all{};
#define VISOR_FIND_FUNCTION(name) all.name = reinterpret_cast<decltype(all.name)>(find(#name));
        VISOR_ELFUTILS_FUNCTIONS(VISOR_FIND_FUNCTION)
#undef VISOR_FIND_FUNCTION
        all.elf_version(EV_CURRENT);
        return all;
    }();
    return loaded;
}

std::unique_ptr<ElfFile> ElfFile::open(const std::filesystem::path& path) {
    const Elfutils& library = elfutils();
    std::error_code ignored;
    const int descriptor =
        std::filesystem::is_regular_file(path, ignored) ? ::open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return nullptr;
    std::unique_ptr<ElfFile> file(new ElfFile(descriptor, library.elf_begin(descriptor, ELF_C_READ_MMAP, nullptr)));
    return library.elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

std::unique_ptr<ElfFile> ElfFile::open_vdso() {
    const auto* const header = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
    if (header == nullptr) return nullptr;
    // The library may write to what it is given.
    const auto* const bytes = reinterpret_cast<const char*>(header);
    static auto* const copy =
        new std::string(bytes, header->e_shoff + std::size_t{header->e_shnum} * header->e_shentsize);
    return std::unique_ptr<ElfFile>(new ElfFile(-1, elfutils().elf_memory(copy->data(), copy->size())));
}

ElfFile::~ElfFile() {
    elfutils().elf_end(elf_);
    if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t ElfFile::stamp() const {
    struct stat status {};
    fstat(descriptor_, &status);
    return status.st_mtim.tv_sec ^ status.st_mtim.tv_nsec << 32 ^ status.st_size << 8;
}

std::string ElfFile::build_id() const {
    const void* found = nullptr;
    const ssize_t size = std::max<ssize_t>(0, elfutils().dwelf_elf_gnu_build_id(elf_, &found));
    const auto* const bytes = static_cast<const std::uint8_t*>(found);
    return fmt::format("{:02x}", fmt::join(bytes, bytes + size, ""));
}

const char* ElfFile::debug_link() const {
    GElf_Word checksum = 0;
    return elfutils().dwelf_elf_gnu_debuglink(elf_, &checksum);
}

void ElfFile::visit_functions(const std::function<void(std::uint64_t, std::uint64_t, const char*)>& visit) const {
    const Elfutils& library = elfutils();
    for (Elf_Scn* section = nullptr; (section = library.elf_nextscn(elf_, section)) != nullptr;) {
        GElf_Shdr header{};
        library.gelf_getshdr(section, &header);
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) continue;
        Elf_Data* const table = library.elf_getdata(section, nullptr);
        GElf_Sym symbol{};
        for (int index = 0; library.gelf_getsym(table, index, &symbol) != nullptr; ++index) {
            const char* const name = library.elf_strptr(elf_, header.sh_link, symbol.st_name);
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 && symbol.st_shndx != SHN_UNDEF &&
                name != nullptr)
                visit(symbol.st_value, symbol.st_size, name);
        }
    }
}

std::string ElfFile::read(std::uint64_t address, std::size_t size) const {
    GElf_Phdr segment{};
    for (int index = 0; elfutils().gelf_getphdr(elf_, index, &segment) != nullptr; ++index) {
        const std::uint64_t offset = address - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || offset >= segment.p_filesz || size > segment.p_filesz - offset) continue;
        std::string bytes(size, '\0');
        if (pread(descriptor_, bytes.data(), size, static_cast<off_t>(segment.p_offset + offset)) == std::ssize(bytes))
            return bytes;
    }
    return "";
}

}  // namespace visor

#include "plugin/code_identity.hpp"

#include <link.h>

#include <functional>
#include <span>
#include <string_view>

namespace visor {
namespace {

struct Search {
    std::uintptr_t address;
    CodeIdentity found;
};

std::size_t hash_of(const void* bytes, std::size_t size) {
    return std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

int search_module(dl_phdr_info* module, std::size_t /*size*/, void* data) {
    Search& search = *static_cast<Search*>(data);
    const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
    bool holds_it = false;
    for (const ElfW(Phdr) & segment : segments) {
        holds_it = holds_it || (segment.p_type == PT_LOAD &&
                                search.address - module->dlpi_addr - segment.p_vaddr < segment.p_memsz);
    }
    if (!holds_it) return 0;
    search.found = {std::hash<std::string_view>()(module->dlpi_name),
                    hash_of(segments.data(), segments.size_bytes()) ^ module->dlpi_addr};
    // The notes have the build id.
    for (const ElfW(Phdr) & segment : segments) {
        if (segment.p_type != PT_NOTE) continue;
        search.found.module_layout_hash ^=
            hash_of(reinterpret_cast<const void*>(module->dlpi_addr + segment.p_vaddr), segment.p_memsz);
    }
    return 1;
}

}  // namespace

// Not dladdr(), whose lock a module's destructor holds while it may be waiting in visor_stop() for this thread.
CodeIdentity identify(const void* function) {
    Search search{reinterpret_cast<std::uintptr_t>(function)};
    dl_iterate_phdr(search_module, &search);
    return search.found;
}

}  // namespace visor

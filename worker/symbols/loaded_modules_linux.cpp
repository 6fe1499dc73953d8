#include "worker/symbols/loaded_modules.hpp"

#include <link.h>

#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "client/log.hpp"

namespace visor {
namespace {

std::string build_id_in(const std::uint8_t* notes, std::size_t size, std::size_t alignment) {
    const auto aligned = [&](std::size_t offset) { return (offset + alignment - 1) / alignment * alignment; };
    for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
        const std::size_t content = aligned(at + sizeof note + note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && content + note.n_descsz <= size)
            return fmt::format("{:02x}", fmt::join(notes + content, notes + content + note.n_descsz, ""));
        at = aligned(content + note.n_descsz);
    }
    return "";
}

LoadedModule describe_module(const dl_phdr_info& info) {
    LoadedModule loaded{{.path = info.dlpi_name, .bias = info.dlpi_addr, .machine = own_machine}, UINT64_MAX};
    for (const ElfW(Phdr) & segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
        const std::uint64_t start = info.dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD) {
            loaded.start = std::min(loaded.start, start);
            loaded.end = std::max(loaded.end, start + segment.p_memsz);
        } else if (segment.p_type == PT_NOTE && loaded.module.build_id.empty()) {
            loaded.module.build_id = build_id_in(reinterpret_cast<const std::uint8_t*>(start), segment.p_memsz,
                                                 segment.p_align == 8 ? 8 : 4);
        }
    }
    return loaded;
}

}  // namespace

std::uint64_t module_version() {
    std::uint64_t version = 0;
    const auto read_counts = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        *static_cast<std::uint64_t*>(data) = info->dlpi_adds + info->dlpi_subs;
        return 1;
    };
    dl_iterate_phdr(read_counts, &version);
    return version;
}

std::vector<LoadedModule> loaded_modules() {
    std::vector<LoadedModule> all;
    const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        guarded([&] { static_cast<decltype(all)*>(data)->push_back(describe_module(*info)); });
        return 0;
    };
    dl_iterate_phdr(add, &all);
    for (LoadedModule& loaded : all) {
        std::string& path = loaded.module.path;
        std::error_code error;
        if (path.empty()) path = std::filesystem::read_symlink("/proc/self/exe", error);
        if (path.find('/') != std::string::npos) path = std::filesystem::absolute(path, error).lexically_normal();
    }
    constexpr std::uint64_t kernel_start = 0xFFFF'FFFF'8000'0000;
    all.push_back({{.path = std::string(Module::kernel), .bias = kernel_start, .machine = own_machine},
                   kernel_start,
                   UINT64_MAX});
    return all;
}

}  // namespace visor

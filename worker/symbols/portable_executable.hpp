// What an executable or a DLL that is mapped as an image says about itself.
#pragma once

#include <fmt/format.h>

#include "client/windows.hpp"
#include "worker/model/code.hpp"

namespace visor {

// It may be unloaded meanwhile, so it is only read through the system.
class MappedImage {
public:
    explicit MappedImage(const void* base)
        : base_(static_cast<const char*>(base)),
          headers_(read<IMAGE_NT_HEADERS64>(read<IMAGE_DOS_HEADER>(0).e_lfanew)) {}

    std::uint32_t size() const { return headers_.OptionalHeader.SizeOfImage; }

    std::string bytes(std::uint64_t offset, std::size_t count) const {
        std::string found(count, '\0');
        return ReadProcessMemory(GetCurrentProcess(), base_ + offset, found.data(), count, nullptr) ? found : "";
    }

    // Sets the build id and the PDB's path.
    void identify(Module& module) const {
        struct CodeView {
            DWORD signature;
            GUID guid;
            DWORD age;
        };
        constexpr DWORD pdb_70 = 0x53445352;
        const IMAGE_DATA_DIRECTORY& entries = headers_.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
        for (std::size_t at = 0; at < std::min<std::size_t>(entries.Size, 1024); at += sizeof(IMAGE_DEBUG_DIRECTORY)) {
            const auto entry = read<IMAGE_DEBUG_DIRECTORY>(entries.VirtualAddress + at);
            const auto record = read<CodeView>(entry.AddressOfRawData);
            if (entry.Type != IMAGE_DEBUG_TYPE_CODEVIEW || record.signature != pdb_70) continue;
            const GUID& guid = record.guid;
            module.build_id = fmt::format("{:08X}{:04X}{:04X}{:02X}{:X}", guid.Data1, guid.Data2, guid.Data3,
                                          fmt::join(guid.Data4, ""), record.age);
            const std::string path = bytes(entry.AddressOfRawData + sizeof record,
                                           std::min<std::size_t>(entry.SizeOfData - sizeof record, 1024));
            module.debug_file = path.substr(0, path.find('\0'));
        }
    }

private:
    template <typename Plain>
    Plain read(std::uint64_t offset) const {
        Plain plain{};
        ReadProcessMemory(GetCurrentProcess(), base_ + offset, &plain, sizeof plain, nullptr);
        return plain;
    }

    const char* base_;
    IMAGE_NT_HEADERS64 headers_;
};

}  // namespace visor

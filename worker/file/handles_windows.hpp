// What the Windows sources do with a file's handle. A failure leaves its cause in the last error.
#pragma once

#include <algorithm>

#include "client/windows.hpp"
#include "worker/blocks/block.hpp"

namespace visor {

// As on Linux, others may read, write, rename and delete the file meanwhile. Null on failure.
inline OwnedHandle open_shared(const std::filesystem::path& path, DWORD access, DWORD creation = OPEN_EXISTING,
                               DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    constexpr DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return owned_handle(CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr));
}

// A claim is a lock on a byte that no file reaches, since a lock keeps readers from the bytes that it covers.
// It ends with the handle. Returns whether another handle has the claim.
inline bool lock_or_find_claim(HANDLE file, bool exclusively) {
    OVERLAPPED place{};
    place.OffsetHigh = 0x4000'0000;
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusively ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    return !LockFileEx(file, flags, 0, 1, 0, &place) && GetLastError() == ERROR_LOCK_VIOLATION;
}

inline bool seek(HANDLE file, std::int64_t offset, DWORD from = FILE_BEGIN) {
    LARGE_INTEGER distance{};
    distance.QuadPart = offset;
    return SetFilePointerEx(file, distance, nullptr, from) != 0;
}

inline std::size_t size_of_file(HANDLE file) {
    LARGE_INTEGER size{};
    GetFileSizeEx(file, &size);
    return size.QuadPart;
}

inline bool write_to(HANDLE file, ByteSpan bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
        const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
        if (!WriteFile(file, bytes.data(), count, &written, nullptr)) return false;
    }
    return true;
}

}  // namespace visor

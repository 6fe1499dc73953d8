#include "worker/file/handles_windows.hpp"
#include "worker/host/regular_file.hpp"

namespace visor {
namespace {

using ReadStatus = RegularFile::Status;

RegularFile failed_read() {
    const DWORD code = GetLastError();
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_INVALID_NAME ||
        code == ERROR_FILENAME_EXCED_RANGE || code == ERROR_INVALID_DRIVE) {
        return {ReadStatus::missing};
    }
    return {.status = ReadStatus::failed, .error = last_error().message()};
}

}  // namespace

RegularFile read_regular_file(const std::filesystem::path& path, std::size_t most_bytes) {
    // Pipes and devices, "COM1" among them, have full names that begin so.
    std::error_code ignored;
    if (absolute(path, ignored).native().starts_with(LR"(\\.\)") || is_directory(path, ignored)) {
        return {ReadStatus::not_regular};
    }
    const OwnedHandle handle = open_shared(path, GENERIC_READ);
    if (!handle) return failed_read();
    if (GetFileType(handle.get()) != FILE_TYPE_DISK) return {ReadStatus::not_regular};
    const std::size_t size = size_of_file(handle.get());
    if (size > most_bytes) return {ReadStatus::too_large};

    constexpr std::int64_t seconds_from_1601_to_1970 = 11'644'473'600;
    FILETIME modified{};
    GetFileTime(handle.get(), nullptr, nullptr, &modified);
    RegularFile file{ReadStatus::read, std::string(size, '\0'),
                     static_cast<std::int64_t>(hundreds_of_ns(modified) / 10'000'000) - seconds_from_1601_to_1970};
    DWORD count = 0;
    if (!ReadFile(handle.get(), file.bytes.data(), static_cast<DWORD>(size), &count, nullptr)) return failed_read();
    file.bytes.resize(count);
    return file;
}

}  // namespace visor

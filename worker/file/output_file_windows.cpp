#include "worker/file/output_file.hpp"

#include <fmt/core.h>

#include "client/clock.hpp"
#include "client/path.hpp"
#include "worker/file/handles_windows.hpp"

namespace visor {
namespace {

[[noreturn]] void fail_to_write(const std::filesystem::path& path) {
    std::error_code cause = last_error();
    // Windows calls that a lack of rights.
    if (std::error_code ignored; is_directory(path, ignored)) cause = make_error_code(std::errc::is_a_directory);
    throw std::system_error(cause, "cannot write " + utf8_of(path));
}

// A file that a viewer has mapped cannot be replaced or shortened, but it can be renamed. Returns the new
// name, or an empty one.
std::filesystem::path set_aside(const std::filesystem::path& path) {
    std::filesystem::path aside = path;
    aside += fmt::format(".{}.old", raw(read_os_time()));
    std::error_code ignored;
    return is_regular_file(path, ignored) && MoveFileW(path.c_str(), aside.c_str()) ? aside : "";
}

void delete_when_closed(const std::filesystem::path& path) {
    open_shared(path, DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

}  // namespace

OutputFile::~OutputFile() {
    if (descriptor_ != -1) CloseHandle(LongToHandle(descriptor_));
}

void OutputFile::fail() const {
    fail_to_write(path_);
}

bool OutputFile::open(const std::filesystem::path& path, Mode mode) {
    path_ = path;
    OwnedHandle file = open_shared(path, GENERIC_WRITE, mode == Mode::create_new ? CREATE_NEW : OPEN_ALWAYS);
    if (!file && GetLastError() == ERROR_FILE_EXISTS) return false;
    if (!file) fail();
    if (mode == Mode::claim && GetFileType(file.get()) == FILE_TYPE_DISK) {
        if (lock_or_find_claim(file.get(), true)) return false;
        if (const auto aside = size_of_file(file.get()) > 0 ? set_aside(path) : ""; !aside.empty()) {
            file.reset();
            delete_when_closed(aside);
            return open(path, mode);
        }
        if (!SetEndOfFile(file.get())) fail();
    }
    descriptor_ = HandleToLong(file.release());
    return true;
}

void OutputFile::write(ByteSpan bytes) {
    if (!write_to(LongToHandle(descriptor_), bytes)) fail();
}

void OutputFile::write(ByteSpan bytes, ByteSpan ending) {
    const HANDLE file = LongToHandle(descriptor_);
    if (GetFileType(file) != FILE_TYPE_DISK) return write(bytes);
    Bytes both(bytes.begin(), bytes.end());
    both.insert(both.end(), ending.begin(), ending.end());
    write(both);
    if (!seek(file, -std::ssize(ending), FILE_CURRENT)) fail();
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return;
    const std::filesystem::path aside = set_aside(to);
    if (MoveFileW(from.c_str(), to.c_str())) return delete_when_closed(aside);
    const DWORD cause = GetLastError();
    if (!aside.empty()) MoveFileW(aside.c_str(), to.c_str());
    SetLastError(cause);
    fail_to_write(to);
}

bool is_claimed(const std::filesystem::path& path) {
    const OwnedHandle file = open_shared(path, GENERIC_READ);
    return file && lock_or_find_claim(file.get(), false);
}

}  // namespace visor

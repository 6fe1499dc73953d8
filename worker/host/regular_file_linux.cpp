#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "worker/host/regular_file.hpp"

namespace visor {
namespace {

using ReadStatus = RegularFile::Status;

RegularFile failed_read() {
    if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return {ReadStatus::missing};
    return {.status = ReadStatus::failed, .error = std::generic_category().message(errno)};
}

struct ReadDescriptor {
    ~ReadDescriptor() {
        if (number >= 0) close(number);
    }

    int number;
};

}  // namespace

RegularFile read_regular_file(const std::filesystem::path& path, std::size_t most_bytes) {
    // Before opening, which is enough to act on some devices, and again after, in case the file was swapped.
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0) return failed_read();
    if (!S_ISREG(facts.st_mode)) return {ReadStatus::not_regular};
    const ReadDescriptor descriptor{open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
    if (descriptor.number < 0 || fstat(descriptor.number, &facts) != 0) return failed_read();
    if (!S_ISREG(facts.st_mode)) return {ReadStatus::not_regular};
    if (static_cast<std::uint64_t>(facts.st_size) > most_bytes) return {ReadStatus::too_large};

    // The files of /proc, where a read can block or consume, claim to be empty.
    RegularFile file{ReadStatus::read, std::string(facts.st_size, '\0'), facts.st_mtim.tv_sec};
    for (std::size_t done = 0; done < file.bytes.size();) {
        const ssize_t count = read(descriptor.number, &file.bytes[done], file.bytes.size() - done);
        if (count < 0 && errno != EINTR) return failed_read();
        if (count == 0) file.bytes.resize(done);
        if (count > 0) done += count;
    }
    return file;
}

}  // namespace visor

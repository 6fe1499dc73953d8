#include "worker/file/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace visor {

OutputFile::~OutputFile() {
    if (descriptor_ < 0) return;
    // A forked child has a copy of the descriptor, which would keep the lock.
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
}

void OutputFile::fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
}

bool OutputFile::open(const std::filesystem::path& path, Mode mode) {
    path_ = path;
    // Without O_NONBLOCK, a pipe that nobody reads would hold up the game's exit for ever.
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK | (mode == Mode::create_new ? O_EXCL : 0);
    descriptor_ = ::open(path.c_str(), flags, 0666);
    if (descriptor_ < 0 && errno == EEXIST) return false;
    if (descriptor_ < 0 || fcntl(descriptor_, F_SETFL, 0) != 0) fail();
    if (mode == Mode::create_new || !std::filesystem::is_regular_file(path)) return true;
    const bool is_taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) fail();
    if (is_taken || status.st_nlink == 0) {
        close(std::exchange(descriptor_, -1));
        return false;
    }
    // A viewer may have the previous run mapped, and keeps it if the name goes to a new file.
    std::error_code error;
    if (status.st_size > 0 && std::filesystem::remove(std::filesystem::canonical(path, error), error)) {
        close(std::exchange(descriptor_, -1));
        return open(path, mode);
    }
    if (ftruncate(descriptor_, 0) != 0) fail();
    return true;
}

void OutputFile::write(ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail();
        if (written > 0) bytes = bytes.subspan(written);
    }
}

void OutputFile::write(ByteSpan bytes, ByteSpan ending) {
    if (lseek(descriptor_, 0, SEEK_CUR) < 0) return write(bytes);
    Bytes both(bytes.begin(), bytes.end());
    both.insert(both.end(), ending.begin(), ending.end());
    write(both);
    if (lseek(descriptor_, -std::ssize(ending), SEEK_CUR) < 0) fail();
}

void move_over(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    if (error) throw std::system_error(error, "cannot write " + to.string());
}

bool is_claimed(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    const bool claimed = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return claimed;
}

}  // namespace visor

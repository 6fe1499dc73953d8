#include "worker/file/mapped_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace visor {

// Entries are used again but never freed, since the signal handler walks them with no lock.
struct MappedRange {
    std::atomic<std::uintptr_t> start{0};
    std::atomic<std::size_t> size{0};  // 0 if the entry is free
    std::atomic<bool> has_hole{false};
    MappedRange* next = nullptr;
};

namespace {

std::mutex ranges_mutex;
std::atomic<MappedRange*> mapped_ranges{nullptr};
struct sigaction earlier_bus_action {};
std::uintptr_t page_mask = 0;

// Reading a page that the file no longer has raises SIGBUS.
void fill_hole(int signal, siginfo_t* info, void* /*context*/) {
    const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    for (MappedRange* range = mapped_ranges; range != nullptr && info->si_code > 0; range = range->next) {
        if (address - range->start >= range->size) continue;
        range->has_hole = true;
        const std::uintptr_t page = address & ~page_mask;
        if (mmap(reinterpret_cast<void*>(page), range->start + range->size - page, PROT_READ,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
            return;
        }
    }
    sigaction(signal, &earlier_bus_action, nullptr);
    if (info->si_code <= 0) raise(signal);
}

MappedRange* guard(ByteSpan bytes) {
    const std::lock_guard lock(ranges_mutex);
    MappedRange* range = mapped_ranges;
    if (range == nullptr) {
        page_mask = getpagesize() - 1;
        struct sigaction action {};
        action.sa_sigaction = fill_hole;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGBUS, &action, &earlier_bus_action);
    }
    while (range != nullptr && range->size != 0) {
        range = range->next;
    }
    if (range == nullptr) mapped_ranges = range = new MappedRange{.next = mapped_ranges};
    range->has_hole = false;
    range->start = reinterpret_cast<std::uintptr_t>(bytes.data());
    range->size = bytes.size();
    return range;
}

[[noreturn]] void fail_to(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

Bytes read_at(int descriptor, std::size_t offset, std::size_t size) {
    Bytes bytes(size);
    bytes.resize(std::max<ssize_t>(0, pread(descriptor, bytes.data(), size, static_cast<off_t>(offset))));
    return bytes;
}

// At each step the file is a capture that opens, if only as a truncated one.
bool end_with(int descriptor, off_t offset, ByteSpan ending) {
    errno = ENOSPC;  // for a short write
    return ftruncate(descriptor, offset) == 0 &&
           pwrite(descriptor, ending.data(), ending.size(), offset) == std::ssize(ending);
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail_to("cannot open it");
    try {
        load();
    } catch (const std::exception&) {
        close(descriptor_);
        throw;
    }
}

void MappedFile::load() {
    struct stat status {};
    if (fstat(descriptor_, &status) != 0) fail_to("cannot read it");
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        const void* const start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
        if (start == MAP_FAILED) fail_to("cannot read it");
        bytes_ = {static_cast<const std::uint8_t*>(start), static_cast<std::size_t>(status.st_size)};
        range_ = guard(bytes_);
        return;
    }
    // A device may never end, and its first bytes show that it is no capture.
    for (ssize_t got = 1; got > 0 && (from_pipe_.empty() || S_ISFIFO(status.st_mode));) {
        std::array<std::uint8_t, 65536> piece{};
        got = read(descriptor_, piece.data(), piece.size());
        if (got < 0) fail_to("cannot read it");
        from_pipe_.insert(from_pipe_.end(), piece.begin(), piece.begin() + got);
    }
    bytes_ = from_pipe_;
}

MappedFile::~MappedFile() {
    if (range_ != nullptr) {
        range_->size = 0;
        munmap(const_cast<std::uint8_t*>(bytes_.data()), bytes_.size());
    }
    close(descriptor_);
}

void MappedFile::release(ByteSpan part) const {
    if (range_ == nullptr) return;
    const std::size_t slack = reinterpret_cast<std::uintptr_t>(part.data()) & page_mask;
    madvise(const_cast<std::uint8_t*>(part.data() - slack), part.size() + slack, MADV_DONTNEED);
}

void MappedFile::watch(std::size_t size) {
    if (range_ == nullptr) return;
    const std::size_t count = std::min<std::size_t>(size, 4096);
    for (const std::size_t offset : {std::size_t{0}, size - count}) {
        watched_.push_back({offset, read_at(descriptor_, offset, count)});
    }
}

bool MappedFile::has_changed() const {
    return (range_ != nullptr && range_->has_hole) || std::ranges::any_of(watched_, [this](const Watched& part) {
               return read_at(descriptor_, part.offset, part.bytes.size()) != part.bytes;
           });
}

std::size_t MappedFile::least_size() const {
    return 0;
}

void MappedFile::replace_from(const std::filesystem::path& path, std::size_t offset, ByteSpan ending) const {
    if (range_ == nullptr) throw std::runtime_error("it is not a regular file");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "r+e"), std::fclose);
    if (!file) fail_to("cannot write it");
    const int descriptor = fileno(file.get());
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw std::runtime_error("a game is still writing it");
    }
    struct stat mapped {};
    struct stat named {};
    if (fstat(descriptor_, &mapped) != 0 || fstat(descriptor, &named) != 0) fail_to("cannot write it");
    const std::size_t earlier_size = named.st_size - offset;
    if (mapped.st_dev != named.st_dev || mapped.st_ino != named.st_ino || has_changed() ||
        earlier_size > BlockHeader::max_payload) {
        throw std::runtime_error("it has been replaced since it was opened");
    }
    const Bytes earlier = read_at(descriptor, offset, earlier_size);
    if (end_with(descriptor, static_cast<off_t>(offset), ending)) return;
    const int cause = errno;
    end_with(descriptor, static_cast<off_t>(offset), earlier);
    throw std::system_error(cause, std::generic_category(), "cannot write it");
}

}  // namespace visor

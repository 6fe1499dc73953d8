#include "client/stacks/perf_ring.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <utility>

namespace visor {

constexpr std::size_t least_ring_bytes = std::size_t{128} << 10;

PerfRing::~PerfRing() {
    for (const int each : descriptors_) {
        // A forked child's copy would keep it going.
        ioctl(each, PERF_EVENT_IOC_DISABLE, 0);
        close(each);
    }
    if (page_ != nullptr) munmap(page_, bytes_ + getpagesize());
}

int PerfRing::follow(perf_event_attr attributes, int thread, int least_descriptor) {
    attributes.watermark = 1;
    attributes.wakeup_watermark = static_cast<std::uint32_t>(std::max(least_ring_bytes, bytes_ / 4) - 4096);
    auto opened = static_cast<int>(syscall(SYS_perf_event_open, &attributes, thread, core_, -1, PERF_FLAG_FD_CLOEXEC));
    if (opened < 0) return errno;
    if (opened < least_descriptor) {
        if (const int moved = fcntl(opened, F_DUPFD_CLOEXEC, least_descriptor); moved >= 0)
            close(std::exchange(opened, moved));
    }
    const int error = page_ == nullptr                                              ? map(opened)
                      : ioctl(opened, PERF_EVENT_IOC_SET_OUTPUT, descriptor()) == 0 ? 0
                                                                                    : errno;
    error == 0 ? descriptors_.push_back(opened) : void(close(opened));
    return error;
}

int PerfRing::map(int descriptor) {
    for (;; bytes_ /= 2) {
        void* const mapped = mmap(nullptr, bytes_ + getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        if (mapped != MAP_FAILED) page_ = static_cast<perf_event_mmap_page*>(mapped);
        if (mapped != MAP_FAILED || bytes_ == least_ring_bytes) return mapped != MAP_FAILED ? 0 : ENOMEM;
    }
}

void PerfRing::drain(const std::function<void(const perf_event_header&, std::span<std::uint64_t>)>& take) {
    if (page_ == nullptr) return;
    constexpr std::size_t word = sizeof(std::uint64_t);
    const std::span words(reinterpret_cast<std::uint64_t*>(page_) + page_->data_offset / word, bytes_ / word);
    const std::uint64_t head = std::atomic_ref(page_->data_head).load(std::memory_order_acquire);
    for (std::uint64_t tail = page_->data_tail; tail < head;) {
        const auto header = std::bit_cast<perf_event_header>(words[tail / word % words.size()]);
        const std::size_t first = (tail / word + 1) % words.size();
        const std::size_t count = header.size / word - 1;
        if (first + count <= words.size()) {
            take(header, words.subspan(first, count));
        } else {
            joined_.assign(words.begin() + static_cast<std::ptrdiff_t>(first), words.end());
            joined_.insert(joined_.end(), words.begin(),
                           words.begin() + static_cast<std::ptrdiff_t>(first + count - words.size()));
            take(header, joined_);
        }
        std::atomic_ref(page_->data_tail).store(tail += header.size, std::memory_order_release);
    }
}

}  // namespace visor

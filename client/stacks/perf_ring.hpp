// The kernel's records of one kind for one core, from any number of threads.
#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace visor {

class PerfRing {
public:
    // It is smaller if the user may not lock so much memory.
    PerfRing(int core, std::size_t bytes) : core_(core), bytes_(bytes) {}
    ~PerfRing();
    PerfRing(const PerfRing&) = delete;
    PerfRing& operator=(const PerfRing&) = delete;

    // Returns 0, or errno. The threads that it starts follow by themselves. Descriptors are `least_descriptor` or more.
    int follow(perf_event_attr attributes, int thread, int least_descriptor);

    int core() const { return core_; }
    // Ready to read when the ring is filling. Negative if it follows no thread.
    int descriptor() const { return descriptors_.empty() ? -1 : descriptors_.front(); }
    // With the words that follow each header.
    void drain(const std::function<void(const perf_event_header&, std::span<std::uint64_t>)>& take);

private:
    int map(int descriptor);

    const int core_;
    std::size_t bytes_;
    std::vector<int> descriptors_;
    perf_event_mmap_page* page_ = nullptr;
    std::vector<std::uint64_t> joined_;  // a record that wraps around
};

}  // namespace visor

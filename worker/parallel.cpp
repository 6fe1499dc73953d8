#include "worker/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace visor {
namespace {

std::atomic<unsigned> usable_cores{1};

}  // namespace

void use_cores(unsigned count) {
    usable_cores = count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::size_t failed_index = count;
    std::exception_ptr failure;
    const auto take_turns = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                work(index);
            } catch (...) {
                next = count;
                const std::lock_guard lock(mutex);
                if (index > failed_index) return;
                failed_index = index;
                failure = std::current_exception();
            }
        }
    };
    {
        std::vector<std::jthread> threads;
        while (threads.size() + 1 < std::min<std::size_t>(count, usable_cores)) {
            threads.emplace_back(take_turns);
        }
        take_turns();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace visor

#include "client/stacks/unwind.hpp"

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "client/stacks/frame_rules.hpp"

namespace visor {
namespace {

class CopiedMemory {
public:
    CopiedMemory(std::uint64_t start, std::span<const std::uint64_t> words) : start_(start), words_(words) {}

    bool read(std::uint64_t address, std::uint64_t& word) const {
        const std::uint64_t index = (address - start_) / sizeof word;
        if (index < words_.size()) word = words_[index];
        return index < words_.size();
    }

    bool read_pair(std::uint64_t address, std::uint64_t& first, std::uint64_t& second) const {
        return read(address + sizeof first, second) && read(address, first);
    }

    // The thread has gone on, and may be unloading the module. That waits for the loader's callback.
    static FrameRule rule(std::uint64_t address) {
        std::pair<std::uint64_t, FrameRule> search{address, {}};
        const auto read_rule = [](dl_phdr_info* /*module*/, std::size_t /*size*/, void* data) {
            auto& [wanted, found] = *static_cast<decltype(search)*>(data);
            found = read_frame_rule(wanted);
            return 1;
        };
        dl_iterate_phdr(read_rule, &search);
        return search.second;
    }

private:
    std::uint64_t start_;
    std::span<const std::uint64_t> words_;
};

}  // namespace

bool is_readable(std::uint64_t address) {
    const int saved_errno = errno;
    // The kernel reads the mask before it rejects the request.
    const bool was_read = address != 0 && syscall(SYS_rt_sigprocmask, -1, address, nullptr, 8) != 0 && errno == EINVAL;
    errno = saved_errno;
    return was_read;
}

std::size_t unwind_held_thread(const void* context, std::span<std::uint64_t> addresses) {
    CheckedMemory memory(0, 0);
    return walk_stack(interrupted_registers(context), memory, addresses);
}

std::size_t unwind_copy(const void* context, std::span<std::uint64_t> copy, std::span<std::uint64_t> addresses) {
    const Registers& at = *static_cast<const Registers*>(context);
    CopiedMemory memory(at.sp, copy);
    return walk_stack(at, memory, addresses);
}

void forget_frame_rules() {
    for (std::atomic<std::uint64_t>& slot : known_frame_rules) {
        if (slot.load(std::memory_order_relaxed) != 0) slot.store(0, std::memory_order_relaxed);
    }
}

}  // namespace visor

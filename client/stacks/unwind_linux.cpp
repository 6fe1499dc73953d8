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

    bool holds_pair(std::uint64_t address) const { return index_of(address) + 1 < words_.size(); }
    std::uint64_t word_at(std::uint64_t address) const { return words_[index_of(address)]; }

    bool read(std::uint64_t address, std::uint64_t& word) const {
        const bool holds = index_of(address) < words_.size();
        if (holds) word = word_at(address);
        return holds;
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
    std::uint64_t index_of(std::uint64_t address) const { return (address - start_) / sizeof(std::uint64_t); }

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

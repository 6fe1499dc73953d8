// How to get from a frame to its caller's on Linux. On x86-64 the rules come from the modules' own .eh_frame, so
// that a machine with no library for it still gives whole stacks, and are kept for each address.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <span>

#include "client/stacks/processor.hpp"

namespace visor {

// Offsets are in words. The frame's top is the stack pointer from before the call that made it.
struct FrameRule {
    enum class Kind : std::uint32_t {
        outermost,
        frame_pointer,  // the usual pair of the caller's frame pointer and the return address
        from_sp,        // the top is `offset` above the stack pointer
        from_fp,
        realigned,  // it has that pair, but its top is stored `offset` below the frame pointer
        signal,
    };

    Kind kind : 3;
    std::uint32_t saved_fp : 8;  // below the top; 0 if the register still holds the caller's
    std::uint32_t offset : 21;
};

constexpr FrameRule frame_pointer_rule{FrameRule::Kind::frame_pointer, 0, 0};

// The address must be in code that stays loaded during the call.
FrameRule read_frame_rule(std::uint64_t address);

// Each has the rest of its address above its rule.
inline std::array<std::atomic<std::uint64_t>, 1 << 15> known_frame_rules;

inline std::atomic<std::uint64_t>& slot_for(std::uint64_t address) {
    return known_frame_rules[address % known_frame_rules.size()];
}

constexpr std::uint64_t tag_for(std::uint64_t address) {
    return ~(address / known_frame_rules.size()) << 32;
}

// Goes up while frames are known to have frame pointers, at a few cycles each. Returns the new count.
template <typename Memory>
[[gnu::always_inline]] inline std::size_t follow_frame_pointers(Registers& at, const Memory& memory,
                                                                std::span<std::uint64_t> addresses, std::size_t count) {
    while (count < addresses.size() && at.fp >= at.sp && memory.holds_pair(at.fp) &&
           slot_for(at.ip).load(std::memory_order_relaxed) ==
               (tag_for(at.ip) | std::bit_cast<std::uint32_t>(frame_pointer_rule))) {
        addresses[count++] = at.ip;
        at = {memory.word_at(at.fp), at.fp + 16, (memory.word_at(at.fp + 8) & return_address_mask) - 1};
    }
    return count;
}

// `memory` has the members of CheckedMemory.
template <typename Memory>
[[gnu::always_inline]] inline std::size_t walk_stack(Registers at, Memory& memory, std::span<std::uint64_t> addresses) {
    using Kind = FrameRule::Kind;
    constexpr std::uint64_t word = 8;
    constexpr std::uint64_t least_code = 4096;
    std::size_t count = follow_frame_pointers(at, memory, addresses, 0);
    while (count < addresses.size() && at.ip - least_code < (std::uint64_t{1} << user_address_bits) - least_code) {
        addresses[count++] = at.ip;
        std::uint64_t entry = slot_for(at.ip).load(std::memory_order_relaxed);
        if ((entry ^ tag_for(at.ip)) >> 32 != 0) [[unlikely]] {
            entry = tag_for(at.ip) | std::bit_cast<std::uint32_t>(memory.rule(at.ip));
            slot_for(at.ip).store(entry, std::memory_order_relaxed);
        }
        const auto rule = std::bit_cast<FrameRule>(static_cast<std::uint32_t>(entry));
        const Registers inner = at;
        if (rule.kind == Kind::frame_pointer) {
            at.sp = inner.fp + 2 * word;
            if (!memory.read(inner.fp + word, at.ip) || !memory.read(inner.fp, at.fp)) break;
        } else if (rule.kind == Kind::from_sp || rule.kind == Kind::from_fp) {
            at.sp = (rule.kind == Kind::from_sp ? inner.sp : inner.fp) + rule.offset * word;
            if (!memory.read(at.sp - word, at.ip)) break;
            // In an epilogue the rule can name a slot that has been popped.
            const std::uint64_t saved = at.sp - rule.saved_fp * word;
            if (rule.saved_fp != 0 && saved >= inner.sp && !memory.read(saved, at.fp)) break;
        } else if (rule.kind == Kind::realigned) {
            if (!memory.read(inner.fp - rule.offset * word, at.sp) || !memory.read(inner.fp + word, at.ip) ||
                !memory.read(inner.fp, at.fp))
                break;
        } else if (rule.kind == Kind::signal) {
            // These are the places of the three in a ucontext_t.
            if (!memory.read(inner.sp + 120, at.fp) || !memory.read(inner.sp + 160, at.sp) ||
                !memory.read(inner.sp + 168, at.ip))
                break;
            continue;
        } else {
            break;
        }
        if (at.sp <= inner.sp) break;
        at.ip = (at.ip & return_address_mask) - 1;
        if (rule.kind == Kind::frame_pointer) count = follow_frame_pointers(at, memory, addresses, count);
    }
    return count;
}

// Whether the word can be read, by a system call that changes nothing.
bool is_readable(std::uint64_t address);

// The memory of this process, with no fault whatever a rule or a frame pointer says.
class CheckedMemory {
public:
    // All from `low`, a word's address, up to `high` can be read.
    CheckedMemory(std::uint64_t low, std::uint64_t high) : low_(low), size_(high - low), pairs_(pairs_in(size_)) {}

    // Whether word_at() is known to be safe for this address and the next word's.
    bool holds_pair(std::uint64_t address) const {
        // The rotation makes a misaligned address a distant one.
        return std::rotr(address - low_, 3) < pairs_;
    }

    [[gnu::no_sanitize_address, gnu::no_sanitize_thread]] static std::uint64_t word_at(std::uint64_t address) {
        return *reinterpret_cast<const std::uint64_t*>(address);
    }

    // False if it cannot be read.
    bool read(std::uint64_t address, std::uint64_t& word) {
        if (address % sizeof word != 0) return false;
        if (address - low_ >= size_) [[unlikely]] {
            if (!is_readable(address)) return false;
            low_ = address / page_bytes * page_bytes;
            size_ = page_bytes;
            pairs_ = pairs_in(size_);
        }
        word = word_at(address);
        return true;
    }

    static FrameRule rule(std::uint64_t address) { return read_frame_rule(address); }

    static constexpr std::uint64_t page_bytes = 4096;

private:
    static std::uint64_t pairs_in(std::uint64_t bytes) { return bytes < 8 ? 0 : bytes / 8 - 1; }

    std::uint64_t low_;
    std::uint64_t size_;
    std::uint64_t pairs_;
};

}  // namespace visor

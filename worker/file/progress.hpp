// How far a long piece of work has come, and a way to end it. Any thread may use it.
#pragma once

#include <atomic>
#include <cstdint>
#include <stdexcept>

namespace visor {

struct Cancelled : std::exception {
    const char* what() const noexcept override { return "it was cancelled"; }
};

struct Progress {
    std::atomic<std::uint64_t> done{0};  // bytes
    std::atomic<std::uint64_t> total{0};
    std::atomic<bool> cancelled{false};

    // For the work. Throws Cancelled.
    void advance(std::uint64_t bytes) {
        done += bytes;
        if (cancelled) throw Cancelled();
    }
};

}  // namespace visor

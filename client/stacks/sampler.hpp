// Samples the stacks of all the process's threads but Visor's, on a thread of its own.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "client/units.hpp"

namespace visor {

struct ThreadEvent {
    enum class Kind : std::uint8_t { named, sample, wait_stack, runs, waits, preempted, ended };

    OsTime time{};
    std::uint64_t thread = 0;
    Kind kind{};
    std::uint32_t core = 0;
    std::vector<std::uint64_t> addresses;  // innermost first
    std::string name;                      // it comes before the thread's first other event
};

struct ThreadEvents {
    std::vector<ThreadEvent> events;  // in order of time
    std::uint64_t lost = 0;
    OsTime complete_until{};
};

class Sampler {
public:
#if defined(_WIN32)
    static constexpr bool sees_switches = false;
#else
    static constexpr bool sees_switches = true;
#endif

    // Throws std::runtime_error, whose text says what to change.
    static std::unique_ptr<Sampler> start(std::uint32_t hz);
    virtual ~Sampler() = default;

    // Whether it sees the kernel, and takes wait stacks.
    virtual bool is_privileged() const = 0;
    // Joins its thread. What it has seen can then be taken once more.
    virtual void stop() = 0;

    // Since the last call. Any thread.
    ThreadEvents take() {
        const std::lock_guard lock(mutex_);
        return std::exchange(taken_, {.complete_until = taken_.complete_until});
    }

protected:
    void deliver(ThreadEvents more) {
        constexpr std::size_t max_waiting = std::size_t{1} << 15;
        const std::lock_guard lock(mutex_);
        taken_.lost += more.lost;
        taken_.complete_until = more.complete_until;
        for (ThreadEvent& event : more.events) {
            const bool is_rare = event.kind == ThreadEvent::Kind::named || event.kind == ThreadEvent::Kind::ended;
            is_rare || taken_.events.size() < max_waiting ? taken_.events.push_back(std::move(event))
                                                          : void(++taken_.lost);
        }
    }

private:
    std::mutex mutex_;
    ThreadEvents taken_;
};

}  // namespace visor

// How long the collector sleeps. Waking a thread costs more than reading the few events of a quiet game, such as one
// under the layer. So it then dozes, and the pool's alarm wakes it if a burst begins.
#pragma once

#include <utility>

#include "client/chunk_pool.hpp"
#include "worker/model/basics.hpp"

namespace visor {

// For the collector's thread.
class Pace {
public:
    static constexpr Time brisk = 4 * millisecond;

    // `wake` ends the collector's sleep, from any thread.
    Pace(ChunkPool& pool, void (*wake)()) : pool_(pool), wake_(wake) {}
    ~Pace() { pool_.clear_alarm(); }
    Pace(const Pace&) = delete;
    Pace& operator=(const Pace&) = delete;

    // After each pass. Returns the time to the next, which is `doze` if the game has been quiet.
    Time after_pass(Time now, Time doze) {
        const std::uint64_t taken = pool_.taken();
        if (taken - taken_before_ > quiet_chunks) is_quiet_ = false;
        if (now - window_start_ >= window) {
            is_quiet_ = taken - std::exchange(taken_before_, taken) <= quiet_chunks;
            window_start_ = now;
        }
        if (is_quiet_ && doze > brisk && pool_.set_alarm(taken + alarm_chunks, wake_)) return doze;
        pool_.clear_alarm();
        return brisk;
    }

    bool is_quiet() const { return is_quiet_; }

private:
    // About 30,000 zones a second. The alarm leaves three quarters of the smallest pool.
    static constexpr Time window = 250 * millisecond;
    static constexpr std::uint64_t quiet_chunks = 8;
    static constexpr std::uint64_t alarm_chunks = 16;

    ChunkPool& pool_;
    void (*wake_)();
    Time window_start_ = 0;
    std::uint64_t taken_before_ = pool_.taken();
    bool is_quiet_ = false;
};

}  // namespace visor

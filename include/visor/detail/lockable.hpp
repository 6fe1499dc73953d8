// What VISOR_LOCKABLE declares. Not for direct use.
#pragma once

#include "../visor.h"

namespace visor::detail {

// `Mutex` needs lock(), try_lock() and unlock(); each other call needs its namesake only if it is used.
// A lock is tried first, which saves a timer read when nobody holds it.
template <typename Mutex, typename GetSite = VisorSite* (*)()>
class Lockable {
public:
    // Through a function, so that a global one is ready before any constructor runs, as std::mutex is.
    constexpr explicit Lockable(GetSite site) : site_(site) {}

    void lock() {
        if (!try_lock()) wait(false, [this] { return mutex_.lock(), true; });
    }
    bool try_lock() { return mutex_.try_lock() && acquired(false); }
    template <typename Duration>
    bool try_lock_for(const Duration& limit) {
        return try_lock() || wait(false, [&] { return mutex_.try_lock_for(limit); });
    }
    template <typename TimePoint>
    bool try_lock_until(const TimePoint& limit) {
        return try_lock() || wait(false, [&] { return mutex_.try_lock_until(limit); });
    }
    void unlock() {
        visor_lock_releasing(this);
        mutex_.unlock();
    }

    void lock_shared() {
        if (!try_lock_shared()) wait(true, [this] { return mutex_.lock_shared(), true; });
    }
    bool try_lock_shared() { return mutex_.try_lock_shared() && acquired(true); }
    template <typename Duration>
    bool try_lock_shared_for(const Duration& limit) {
        return try_lock_shared() || wait(true, [&] { return mutex_.try_lock_shared_for(limit); });
    }
    template <typename TimePoint>
    bool try_lock_shared_until(const TimePoint& limit) {
        return try_lock_shared() || wait(true, [&] { return mutex_.try_lock_shared_until(limit); });
    }
    void unlock_shared() {
        visor_lock_releasing(this);
        mutex_.unlock_shared();
    }

private:
    bool acquired(bool shared) {
        visor_lock_acquired(site_(), this, shared);
        return true;
    }

    template <typename Block>
    bool wait(bool shared, Block block) {
        visor_lock_waiting(site_(), this, shared);
        if (block()) return acquired(shared);
        visor_lock_gave_up(this);
        return false;
    }

    Mutex mutex_{};

protected:
    GetSite site_;
};

}  // namespace visor::detail

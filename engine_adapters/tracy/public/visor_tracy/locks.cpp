// Tracy's C functions for locks. A lock is known by the address of its context.
#include "classes.hpp"

struct __tracy_lockable_context_data : tracy::LockSite {};
struct __tracy_shared_lockable_context_data : tracy::LockSite {};

namespace {

// As in Tracy, the location's strings must last.
VisorSite site_of_lock(const ___tracy_source_location_data& at) {
    return {at.name, at.function, at.file, at.line, at.color, 0, 0, 0};
}

}  // namespace

TracyCLockCtx ___tracy_announce_lockable_ctx(const ___tracy_source_location_data* location) {
    return new __tracy_lockable_context_data{{site_of_lock(*location)}};
}

void ___tracy_terminate_lockable_ctx(TracyCLockCtx lock) {
    delete lock;
}

void ___tracy_mark_lockable_ctx(TracyCLockCtx /*lock*/, const ___tracy_source_location_data* /*location*/) {}

void ___tracy_custom_name_lockable_ctx(TracyCLockCtx lock, const char* name, size_t size) {
    lock->rename(name, size);
}

int32_t ___tracy_before_lock_lockable_ctx(TracyCLockCtx lock) {
    visor_lock_waiting(&lock->site, lock, false);
    return 1;
}

void ___tracy_after_lock_lockable_ctx(TracyCLockCtx lock) {
    visor_lock_acquired(&lock->site, lock, false);
}

void ___tracy_after_try_lock_lockable_ctx(TracyCLockCtx lock, int32_t acquired) {
    if (acquired != 0) visor_lock_acquired(&lock->site, lock, false);
}

void ___tracy_after_unlock_lockable_ctx(TracyCLockCtx lock) {
    visor_lock_releasing(lock);
}

TracyCSharedLockCtx ___tracy_announce_shared_lockable_ctx(const ___tracy_source_location_data* location) {
    return new __tracy_shared_lockable_context_data{{site_of_lock(*location)}};
}

void ___tracy_terminate_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    delete lock;
}

void ___tracy_mark_shared_lockable_ctx(TracyCSharedLockCtx /*lock*/,
                                       const ___tracy_source_location_data* /*location*/) {}

void ___tracy_custom_name_shared_lockable_ctx(TracyCSharedLockCtx lock, const char* name, size_t size) {
    lock->rename(name, size);
}

int32_t ___tracy_before_lock_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_waiting(&lock->site, lock, false);
    return 1;
}

void ___tracy_after_lock_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_acquired(&lock->site, lock, false);
}

void ___tracy_after_try_lock_shared_lockable_ctx(TracyCSharedLockCtx lock, int32_t acquired) {
    if (acquired != 0) visor_lock_acquired(&lock->site, lock, false);
}

void ___tracy_after_unlock_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_releasing(lock);
}

int32_t ___tracy_before_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_waiting(&lock->site, lock, true);
    return 1;
}

void ___tracy_after_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_acquired(&lock->site, lock, true);
}

void ___tracy_after_try_lock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock, int32_t acquired) {
    if (acquired != 0) visor_lock_acquired(&lock->site, lock, true);
}

void ___tracy_after_unlock_shared_shared_lockable_ctx(TracyCSharedLockCtx lock) {
    visor_lock_releasing(lock);
}

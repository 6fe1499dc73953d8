// A game whose operator new and malloc record, under a lock that must not be taken twice. With an
// argument it stays dormant, makes each kind of call, and fails if Visor took any memory.

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <new>
#include <thread>

#include <visor/visor.hpp>

extern "C" {
void* __libc_malloc(std::size_t size);
void __libc_free(void* memory);
}

namespace {

std::mutex new_lock;
std::mutex malloc_lock;
bool records_new = false;
bool records_malloc = false;

void make_each_call() {
    VISOR_LOCKABLE(std::mutex, mutex, "lock");
    const std::lock_guard lock(mutex);
    VISOR_THREAD_NAME("thread");
    VISOR_ZONE("zone");
    VISOR_ZONE_DYNAMIC(named, "named");
    VISOR_SECTION("level", "cave");
    VisorSpan span = 0;
    VISOR_SPAN_BEGIN(span, "span", "text");
    VISOR_SPAN_END(span);
    VISOR_FLOW_SUBMIT("job", 1, 0);
    VISOR_FLOW(1);
    VISOR_ALLOC_IN("arena", 1, 1);
    VISOR_DISCARD("arena");
    VISOR_TAG("map", "cave");
    VISOR_BOOKMARK("here");
    VISOR_ZONE_BUDGET("zone", 1);
    VISOR_PLOT("plot", VISOR_PARAMETER_INT("enemies", 1, 0, 2));
    VISOR_MESSAGEF(VISOR_SEVERITY_INFO, "%d", 1);
    VISOR_FRAME_IMAGE(&span, 1, 1, 4, 0);
    VISOR_FRAME();
    VisorFrameStats stats;
    VISOR_FRAME_STATS(&stats);
}

void make_each_call_unrecorded() {
    make_each_call();
    VISOR_HITCH();
    VISOR_PAUSE();
    VISOR_RESUME();
    VISOR_SAVE(nullptr);
    VISOR_ON_SAVED(nullptr, nullptr);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* malloc(std::size_t size) {
    const std::lock_guard lock(malloc_lock);
    void* const memory = __libc_malloc(size);
    if (records_malloc) VISOR_ALLOC_IN("malloc", memory, size);
    return memory;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
    const std::lock_guard lock(new_lock);
    void* const memory = __libc_malloc(size);
    if (!records_new) return memory;
    VISOR_ZONE("new");
    VISOR_ALLOC(memory, size);
    return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    const std::lock_guard lock(new_lock);
    if (records_new) VISOR_FREE(memory);
    __libc_free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        visor_stay_dormant();
        const struct mallinfo2 before = mallinfo2();
        make_each_call_unrecorded();
        const struct mallinfo2 after = mallinfo2();
        return before.uordblks == after.uordblks && before.hblkhd == after.hblkhd ? 0 : 1;
    }
    records_new = true;
    // The first use of all, under the allocator's lock.
    [[maybe_unused]] static void* volatile kept = operator new(1000);
    records_malloc = true;
    std::thread([] { kept = malloc(77); }).join();
    make_each_call();
    VISOR_SAVE(nullptr);
    records_malloc = false;

    const pid_t child = fork();
    if (child == 0) {
        make_each_call_unrecorded();
        _exit(0);
    }
    int status = 1;
    waitpid(child, &status, 0);
    visor_stop();
    make_each_call_unrecorded();
    return status;
}

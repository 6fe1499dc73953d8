// Visor's own allocations go straight to the C library's heap. A game's operator new or malloc never
// sees them, so they are in no pool, and a call from under the lock of the game's allocator cannot
// come back for it. The library's version script keeps these from replacing the game's operators.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

extern "C" {
void* __libc_malloc(std::size_t size);
void __libc_free(void* memory);
[[gnu::weak]] void __lsan_do_leak_check();
[[gnu::weak]] void __tsan_init();
}

namespace {

// LeakSanitizer looks only in its own heap, so it would report all that Visor alone points to.
// ThreadSanitizer would take a block's reuse by another thread for a race.
bool is_sanitized() {
    return &__lsan_do_leak_check != nullptr || &__tsan_init != nullptr;
}

}  // namespace

// The array and nothrow forms call these.

void* operator new(std::size_t size) {
    void* const memory = is_sanitized() ? std::malloc(size) : __libc_malloc(size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

// Not __libc_memalign, which the sanitizers replace while they leave __libc_free alone. What to free is
// kept just before the block.
void* operator new(std::size_t size, std::align_val_t alignment) {
    const std::size_t step = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
    void* const whole = operator new(size + step);
    auto* const block = reinterpret_cast<void**>((reinterpret_cast<std::uintptr_t>(whole) / step + 1) * step);
    block[-1] = whole;
    return block;
}

void operator delete(void* memory) noexcept {
    (is_sanitized() ? std::free : __libc_free)(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    if (memory != nullptr) operator delete(static_cast<void**>(memory)[-1]);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t alignment) noexcept {
    operator delete(memory, alignment);
}

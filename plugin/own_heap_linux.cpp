// Visor's own allocations go straight to the C library's heap. A game's operator new or malloc never
// sees them, so they are in no pool, and a call from under the lock of the game's allocator cannot
// come back for it. The library's version script keeps these from replacing the game's operators.

#include <new>

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* memory);
}

namespace {

void* checked(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

// The array and nothrow forms call these.

void* operator new(std::size_t size) {
    return checked(__libc_malloc(size));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return checked(__libc_memalign(static_cast<std::size_t>(alignment), size));
}

void operator delete(void* memory) noexcept {
    __libc_free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    __libc_free(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    __libc_free(memory);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    __libc_free(memory);
}

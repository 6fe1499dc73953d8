// What compilers spell differently.
#pragma once

#include <cstdint>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

// VISOR_THREAD_LOCAL declares a thread-local that takes no call and no allocation to reach, and lasts to the
// thread's very end. Use it only through own_copy(), and give it a constant initialiser and no destructor.
#if defined(__MINGW32__) && !defined(__clang__)

// GCC emulates thread_local here with malloc, but its linker makes the image that Windows copies for each thread.
#define VISOR_THREAD_LOCAL [[gnu::section(".tls$")]] constinit
extern "C" char _tls_start;
extern "C" unsigned long _tls_index;

namespace visor {

template <typename Type>
Type& own_copy(Type& image) {
    const std::uintptr_t* copies = nullptr;
    __asm__ __volatile__("movq %%gs:0x58, %0" : "=r"(copies));
    const auto offset = reinterpret_cast<std::uintptr_t>(&image) - reinterpret_cast<std::uintptr_t>(&_tls_start);
    return *reinterpret_cast<Type*>(copies[_tls_index] + offset);
}

}  // namespace visor

#else

#if defined(__linux__)
#define VISOR_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] constinit thread_local
#else
#define VISOR_THREAD_LOCAL constinit thread_local
#endif

namespace visor {

template <typename Type>
Type& own_copy(Type& variable) {
    return variable;
}

}  // namespace visor

#endif

namespace visor {

inline void prefetch_to_write(const void* address) {
#if defined(_MSC_VER)
    _m_prefetchw(address);
#elif defined(__x86_64__)
    // The builtin would only fetch it to read, and GCC drops the call of a function that does nothing else.
    __asm__ __volatile__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
    __asm__ __volatile__("");
#endif
}

}  // namespace visor

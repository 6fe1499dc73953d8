// Tracy's C functions for memory.
#include "functions.h"

void ___tracy_emit_memory_alloc(const void* address, size_t size VISOR_TRACY_SECURE) {
    visor_tracy_alloc(address, size, 0, nullptr);
}

void ___tracy_emit_memory_alloc_named(const void* address, size_t size VISOR_TRACY_SECURE, const char* pool) {
    visor_tracy_alloc(address, size, 0, pool);
}

void ___tracy_emit_memory_alloc_callstack(const void* address, size_t size, int32_t depth VISOR_TRACY_SECURE) {
    visor_tracy_alloc(address, size, depth, nullptr);
}

void ___tracy_emit_memory_alloc_callstack_named(const void* address, size_t size, int32_t depth VISOR_TRACY_SECURE,
                                                const char* pool) {
    visor_tracy_alloc(address, size, depth, pool);
}

void ___tracy_emit_memory_free(const void* address VISOR_TRACY_SECURE) {
    visor_tracy_free(address, 0, nullptr);
}

void ___tracy_emit_memory_free_named(const void* address VISOR_TRACY_SECURE, const char* pool) {
    visor_tracy_free(address, 0, pool);
}

void ___tracy_emit_memory_free_callstack(const void* address, int32_t depth VISOR_TRACY_SECURE) {
    visor_tracy_free(address, depth, nullptr);
}

void ___tracy_emit_memory_free_callstack_named(const void* address, int32_t depth VISOR_TRACY_SECURE,
                                               const char* pool) {
    visor_tracy_free(address, depth, pool);
}

void ___tracy_emit_memory_discard(const char* pool VISOR_TRACY_SECURE) {
    visor_tracy_discard(pool, 0);
}

void ___tracy_emit_memory_discard_callstack(const char* pool VISOR_TRACY_SECURE, int32_t depth) {
    visor_tracy_discard(pool, depth);
}

// What the client needs from the OS. The clocks are in clock.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "client/units.hpp"

namespace visor {

// Zeroed pages that cost nothing until they are touched. Throws std::bad_alloc.
void* map_pages(std::size_t bytes);
void unmap_pages(void* pages, std::size_t bytes);

std::uint64_t os_process_id();
std::uint64_t os_thread_id();
std::string program_name();

// The name that the OS has for the calling thread, or one made from its id.
std::string default_thread_name();

// Names the calling thread, and keeps the game's signals from being delivered to it.
void set_up_own_thread(const char* name);

// The CPU time that the calling thread has used.
std::int64_t thread_cpu_ns();

// Has `callback` run when the calling thread ends, after its thread-local objects and most other
// destructors. `callback` is the same in every call.
void call_at_thread_exit(void (*callback)());

// Lets the calling thread handle a signal even when its stack has overflowed. Null if it could already.
void* add_signal_stack();
void remove_signal_stack(void* stack);

void call_in_forked_child(void (*callback)());

// Whether the system has ended all other threads, wherever they were, as Windows does before it unloads DLLs.
bool process_is_ending();

// What the game may be about to read of its last failure.
struct ErrorCodes {
    int of_c_library = 0;
    std::uint32_t of_system = 0;
};

ErrorCodes error_codes();
void restore(ErrorCodes codes);

// In UTF-8. Empty if it is not set, and in a process with more rights than the user who set it.
std::string environment_variable(const char* name);

}  // namespace visor

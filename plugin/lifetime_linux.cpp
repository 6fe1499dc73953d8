#include "plugin/lifetime.hpp"

#include <cstdlib>

#include <visor/visor.h>

#pragma weak visor_detail_stay_dormant

namespace visor {

// The linker has marked it so.
void pin_library() {}

bool program_stays_dormant() {
    return &visor_detail_stay_dormant != nullptr;
}

void call_at_exit(void (*callback)()) {
    std::atexit(callback);
}

bool holds_up_threads() {
    return false;
}

}  // namespace visor

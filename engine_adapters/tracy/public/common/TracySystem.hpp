// Tracy's names for threads, recorded by Visor.
#pragma once

#include "../visor_tracy/common.h"

namespace tracy {

inline void SetThreadName([[maybe_unused]] const char* name) {
    VISOR_TRACY(visor_thread_name(name);)
}

inline void SetThreadNameWithHint(const char* name, int32_t /*group*/) {
    SetThreadName(name);
}

}  // namespace tracy

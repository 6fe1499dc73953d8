// The writer that the calling thread's inline zones use. Null stands for none, which makes them call.
#pragma once

#include <visor/detail/writer.h>

#if defined(_WIN32)

namespace visor {

inline VisorWriter* inline_writer() {
    return visor_detail_writer();
}

void set_inline_writer(VisorWriter* writer);

}  // namespace visor

#else

// Never null, which saves each zone a test.
extern "C" VISOR_API __attribute__((tls_model("initial-exec"))) __thread VisorWriter* visor_writer_v1;

namespace visor {

extern VisorWriter writer_with_no_room;

inline VisorWriter* inline_writer() {
    VisorWriter* const writer = visor_writer_v1;
    if (writer == nullptr) __builtin_unreachable();
    return writer != &writer_with_no_room ? writer : nullptr;
}

inline void set_inline_writer(VisorWriter* writer) {
    visor_writer_v1 = writer != nullptr ? writer : &writer_with_no_room;
}

}  // namespace visor

#endif

// The readers of other tools' formats. Each returns false if the input ends within an event, and throws
// std::runtime_error if it is no trace at all.
#pragma once

#include "worker/foreign/imported_trace.hpp"
#include "worker/foreign/trace_input.hpp"

namespace visor {

bool read_chrome_trace(TraceInput& input, ImportedTrace& trace);

bool is_fuchsia_trace(std::string_view start);
bool read_fuchsia_trace(TraceInput& input, ImportedTrace& trace);

}  // namespace visor

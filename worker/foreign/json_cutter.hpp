// Finds where JSON values end, without parsing them. So a trace of any size is parsed an event at a time, and a
// broken event costs only itself.
#pragma once

#include "worker/foreign/trace_input.hpp"

namespace visor {

class JsonCutter {
public:
    static constexpr std::size_t max_value_bytes = std::size_t{16} << 20;

    explicit JsonCutter(TraceInput& input) : input_(input) {}

    // The next character that is not white space or one of `ignored`, which is left in place. 0 at the end.
    char peek(std::string_view ignored = {});
    void skip() { input_.skip(1); }

    // Takes the value that starts here, or at least one character. Null if the input ends within it, and empty if
    // it is too long. The view is TraceInput's.
    std::optional<std::string_view> take_value();

private:
    TraceInput& input_;
};

}  // namespace visor

// One event of a Chrome trace, as the texts of its fields. A number and a string that spells it are the same.
#pragma once

#include "worker/foreign/trace_event.hpp"

namespace visor {

// The views last until the next parse, or the end of the text.
struct ChromeFields {
    std::string_view ph, name, cat, ts, dur, pid, tid, id, local_id, scope, s, bp, bind_id, flow_in, flow_out;
    std::vector<TraceArgument> args;  // an object or an array is its JSON, without spaces
    std::vector<TraceArgument> visor;
};

class ChromeParser {
public:
    ChromeParser();
    ~ChromeParser();
    ChromeParser(const ChromeParser&) = delete;
    ChromeParser& operator=(const ChromeParser&) = delete;

    // `text` is followed by TraceInput's padding. Returns false unless it is a JSON object.
    bool parse(std::string_view text, ChromeFields& fields);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace visor

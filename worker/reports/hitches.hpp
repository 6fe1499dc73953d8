// What `visor hitches` says about a capture, and its two forms.
#pragma once

#include "worker/model/facts.hpp"
#include "worker/model/hitch.hpp"
#include "worker/queries/thread_states.hpp"

namespace visor {

// The crash or the stall that a capture was saved for.
struct IncidentReport {
    Incident incident;
    std::vector<ThreadState> threads;  // the incident's own first
};

std::optional<IncidentReport> report_incident(const Snapshot& capture);
// "Crash at 12.3 s: SIGSEGV (signal 11) at address 0x0, on main thread"
std::string incident_heading(const Snapshot& capture, const Incident& incident);

struct HitchReport {
    const Snapshot& capture;
    std::uint64_t dropped_events = 0;
    std::optional<IncidentReport> incident;
    std::vector<Hitch> hitches;  // longest first
};

// `capture` must outlive the result.
HitchReport make_hitch_report(const Snapshot& capture);

std::string to_text(const HitchReport& report);
std::string to_json(const HitchReport& report);

}  // namespace visor

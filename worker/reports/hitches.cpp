#include "worker/reports/hitches.hpp"

#include <fmt/format.h>

#include "worker/queries/code_index.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/hitches.hpp"
#include "worker/queries/records.hpp"
#include "worker/reports/text.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string incident_text(const Snapshot& capture, const IncidentReport& report) {
    std::string text = fmt::format("\n{}\n", incident_heading(capture, report.incident));
    for (const std::string& frame : describe_stack(capture, report.incident.stack)) {
        text += "    at " + frame + '\n';
    }
    for (const ThreadState& state : report.threads) {
        text += fmt::format("\n    {}: {}", track_name(capture.track(state.track)), zone_path(capture, state));
        if (!state.zones.empty()) {
            const Zone& innermost = state.zones.back();
            const std::string location = short_location(capture.site(innermost.site));
            text += fmt::format(" ({}{}for {})", location, location.empty() ? "" : ", ",
                                format_time(report.incident.end - innermost.start));
        }
        const bool runs = std::ranges::count(report.threads, state.track, &ThreadState::fiber) > 0;
        if (capture.track(state.track).is_fiber && !runs) text += "\n        is suspended";
        for (const std::string& remark : state_remarks(capture, state)) {
            text += "\n        " + remark;
        }
    }
    return report.threads.empty() ? text : text + '\n';
}

std::string hitch_text(const Snapshot& capture, const Hitch& hitch) {
    std::string text = fmt::format("\n{}\n    Frame {}", hitch_line(capture, hitch), hitch.frame_number);
    if (hitch.set != main_frames) text += " of " + site_name(capture.site(hitch.set));
    text += ", at " + format_moment(hitch.start, millisecond);
    if (hitch.slow_frames > 1) text += fmt::format(", the worst of {} slow frames", format_count(hitch.slow_frames));
    if (hitch.requested) text += ", marked by the game";
    text += hitch.typical > 0 ? fmt::format(". A typical frame takes {}{}.", format_time(hitch.typical),
                                            hitch.on_gpu ? " on the GPU" : "")
                              : ". There was no typical frame yet.";

    TextTable table("<>>><", {"Cause", "Time", "Typical", "Excess", "Where"});
    for (const Cause& cause : hitch.causes) {
        table.add({(cause.kind == Cause::Kind::gpu_zone ? "GPU: " : "") + cause_name(capture, cause),
                   format_time(cause.time), format_time(cause.typical), format_excess(cause.excess()),
                   cause_circumstances(capture, cause)});
    }
    return text + (hitch.causes.empty() ? "\n" : table.text(4));
}

}  // namespace

std::optional<IncidentReport> report_incident(const Snapshot& capture) {
    const std::vector<Incident> incidents = list_of<Incident>(capture);
    if (incidents.empty()) return std::nullopt;
    const Incident& latest = incidents.back();
    return IncidentReport{latest, states_at_incident(capture, latest.end, latest.track)};
}

std::string incident_heading(const Snapshot& capture, const Incident& incident) {
    return fmt::format("{} at {}: {}", incident.kind == Incident::Kind::crash ? "Crash" : "Stall",
                       format_moment(incident.end, millisecond), incident_line(capture, incident));
}

HitchReport make_hitch_report(const Snapshot& capture) {
    HitchReport report{capture, dropped_events(capture), report_incident(capture), all_hitches(capture)};
    std::ranges::stable_sort(report.hitches, std::greater(), &Hitch::length);
    return report;
}

std::string to_text(const HitchReport& report) {
    std::string text = heading(report.capture, report.dropped_events);
    if (report.incident) text += incident_text(report.capture, *report.incident);
    const std::size_t count = report.hitches.size();
    if (count == 0) {
        const bool has_frames = !frame_sets(report.capture).empty();
        return text + (has_frames ? "\nNo hitches.\n" : "\nNo hitches: the capture has no frames.\n");
    }
    text += count == 1 ? "\n1 hitch:\n" : fmt::format("\n{} hitches, worst first:\n", format_count(count));
    for (const Hitch& hitch : report.hitches) {
        text += hitch_text(report.capture, hitch);
    }
    return text;
}

}  // namespace visor

#include "worker/collector/markup_reports.hpp"

#include <fmt/core.h>

#include "client/log.hpp"

namespace visor {
namespace {

constexpr std::size_t max_reports = 1000;
constexpr std::size_t max_reports_on_stderr = 20;

std::string describe(Fault fault, const SiteKey& site) {
    const std::string subject = site.file.empty() ? fmt::format("\"{}\"", site.name)
                                                  : fmt::format("\"{}\" ({}:{})", site.name, site.file, site.line);
    switch (fault) {
        case Fault::stray_end:
            return fmt::format("zone {} was ended on a thread or fiber where it was not open", subject);
        case Fault::missing_end:
            return fmt::format("zone {} was still open when the zone around it ended", subject);
        case Fault::stray_annotation:
            return fmt::format("zone {} was given a text, name, value or colour while it was not open", subject);
        case Fault::too_deep:
            return fmt::format("zone {} is nested more than {} deep, and is dropped; is an end missing?", subject,
                               max_zone_depth);
        case Fault::stray_frame_end:
            return fmt::format("a frame of {} was ended, but none had begun", subject);
        case Fault::missing_frame_end:
            return fmt::format("a frame of {} began before the previous one had ended", subject);
        case Fault::too_many_sites:
            return fmt::format("more than {} names were made at run time; plots and frames with new names are dropped",
                               SiteTable::max_run_time_sites);
        case Fault::too_many_fibers:
            break;
    }
    return "too many fibers are in use; the zones of further ones go to their threads";
}

}  // namespace

void MarkupReports::report(Fault fault, SiteId site, TrackId track, Time time) {
    if (nesting_in_doubt_ && fault <= Fault::stray_annotation) return;
    if (raw(site) >= sites_.size()) site = SiteId::overflow;
    if (reported_.size() == max_reports || !reported_.emplace(fault, site).second) return;
    const std::string text = describe(fault, sites_.at(site));
    if (reported_.size() <= max_reports_on_stderr) log_line(printable(text));
    builder_.add(Message{time, track, VISOR_SEVERITY_WARNING, "Visor: " + text});
}

}  // namespace visor

#include "worker/collector/markup_reports.hpp"

#include <fmt/core.h>

#include "client/log.hpp"

namespace visor {
namespace {

constexpr std::size_t max_reports = 1000;
constexpr std::size_t max_reports_on_stderr = 20;

std::string located(const SiteKey& site) {
    return site.file.empty() ? fmt::format("\"{}\"", site.name)
                             : fmt::format("\"{}\" ({}:{})", site.name, site.file, site.line);
}

std::string describe(Fault fault, const std::string& subject, const std::string& where) {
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
        case Fault::too_many_open:
            return fmt::format(
                "too many locks, spans, sections or jobs are open, so the oldest are cut; is an end missing {}?",
                where);
        case Fault::too_many_allocations:
            return fmt::format(
                "pool {} has more live allocations than fit in a third of VISOR_HISTORY_MB; further ones are dropped",
                subject);
        case Fault::too_many_stacks:
            return "the table of call stacks is full, so new ones are left out; raise VISOR_HISTORY_MB";
        case Fault::too_many_symbols:
            return "the table of symbols is full, so new addresses have no names; raise VISOR_HISTORY_MB, or use "
                   "`visor symbolize`";
        case Fault::stray_free:
            return fmt::format("an address of pool {} was freed twice, or without being allocated, {}", subject, where);
        case Fault::missing_free:
            return fmt::format("an address of pool {} was allocated again without being freed, {}", subject, where);
        case Fault::stray_release:
            return fmt::format("a lock that was not held was released {}", where);
        case Fault::stray_span_end:
            return fmt::format("a span that was not open was ended {}", where);
        case Fault::stray_section_end:
            return fmt::format("a section that was not open was ended {}", where);
        case Fault::stray_job:
            return fmt::format("a job that had not been submitted began or ended {}", where);
        case Fault::repeated_job:
            return fmt::format("job {} was submitted with the number of one that has not ended", subject);
        case Fault::too_many_fibers:
            break;
    }
    return "too many fibers are in use; the zones of further ones go to their threads";
}

}  // namespace

void MarkupReports::report(Fault fault, SiteId site, TrackId track, Time time, SiteId zone) {
    if (memory_in_doubt_ && (fault == Fault::stray_free || fault == Fault::missing_free)) return;
    if (pairs_in_doubt_ && fault >= Fault::stray_release) return;
    if (nesting_in_doubt_ && fault <= Fault::stray_annotation) return;
    if (raw(site) >= sites_.size()) site = SiteId::overflow;
    if (reported_.size() == max_reports || !reported_.emplace(fault, site, zone).second) return;
    const bool in_zone = zone != SiteId::none && raw(zone) < sites_.size();
    const std::string where = in_zone ? "in zone " + located(sites_.at(zone)) : "outside any zone";
    const std::string text = describe(fault, located(sites_.at(site)), where);
    if (reported_.size() <= max_reports_on_stderr) log_line(printable(text));
    builder_.add(Message{time, track, VISOR_SEVERITY_WARNING, "Visor: " + text});
}

}  // namespace visor

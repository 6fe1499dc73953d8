#include "overlay/views/activity_details.hpp"

#include <fmt/format.h>

#include "overlay/views/activity_rows.hpp"
#include "overlay/views/theme.hpp"
#include "worker/queries/locks.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t named_waiters = 4;

std::string describe_length(Time length, ZoneState state) {
    if (state == ZoneState::cut) return "unknown: its beginning or end was lost";
    return format_time(length) + (state == ZoneState::open ? " so far" : "");
}

struct Describer {
    const Snapshot& snapshot;
    std::stop_token stop;

    std::string name_of(TrackId track) const {
        return track == TrackId::none ? "an unknown thread" : track_name(snapshot.track(track));
    }
    std::string moment(Time time, TrackId track) const { return format_moment(time) + " on " + name_of(track); }
    std::string zone(SiteId site) const {
        return site == SiteId::none ? "outside any zone" : "in " + site_name(snapshot.site(site));
    }
    ZoneDetails at_site(SiteId id, TimeRange range, std::vector<ZoneDetails::Field> fields) const {
        const Site& site = snapshot.site(id);
        ZoneDetails details{site_name(site), site_color(site), range, std::move(fields)};
        if (!site.file.empty()) details.fields.push_back({"Location", short_location(site)});
        return details;
    }

    std::string waiters(const std::vector<Blocking>& blocked) const {
        std::string text;
        for (std::size_t index = 0; index < std::min(named_waiters, blocked.size()); ++index) {
            text += fmt::format("{}{} for {}", index > 0 ? ", " : "", name_of(blocked[index].waiter),
                                format_time(blocked[index].waited));
        }
        return blocked.size() > named_waiters ? fmt::format("{} and {} more", text, blocked.size() - named_waiters)
                                              : text;
    }

    ZoneDetails operator()(const LockUse& use) const {
        std::vector<ZoneDetails::Field> fields{
            {"Lock", fmt::format("{}, at {:#x}", use.shared ? "shared" : "exclusive", use.lock)}};
        const Time wait = use.acquired - use.start;
        if (use.obtained) {
            fields.push_back({"Wait", wait > 0 ? format_time(wait) : "none"});
            fields.push_back({"Hold", describe_length(use.end - use.acquired, use.state)});
        } else {
            fields.push_back(
                {"Wait", describe_length(wait, use.state) + (use.state == ZoneState::whole ? ", then gave up" : "")});
        }
        if (use.blocker != TrackId::none) {
            fields.push_back({"Blocked by", name_of(use.blocker) + ", which took it " + zone(use.blocker_zone)});
        } else if (wait > 0) {
            fields.push_back({"Blocked by", "no recorded hold"});
        }
        if (const std::vector<Blocking> blocked = waits_behind(snapshot, use, stop); !blocked.empty()) {
            fields.push_back({"Blocked", waiters(blocked)});
        }
        fields.push_back({"Start", moment(use.start, use.track) + " " + zone(use.zone)});
        ZoneDetails details = at_site(use.site, {use.start, use.end}, std::move(fields));
        details.color = lock_color(use, wait > 0);
        return details;
    }

    ZoneDetails operator()(const Flow& flow) const {
        const std::string group = flow.group != 0 ? fmt::format(" of group {:#x}", flow.group) : "";
        return at_site(flow.site, {flow.start, flow.end},
                       {{"Queued", format_time(flow.began - flow.start)},
                        {"Ran", describe_length(flow.end - flow.began, flow.state)},
                        {"Submitted", moment(flow.start, flow.submitted_on)},
                        {"Began", moment(flow.began, flow.ran_on)},
                        {"Job", fmt::format("{:#x}{}", flow.id, group)}});
    }

    ZoneDetails operator()(const FiberRun& run) const {
        return {name_of(run.fiber),
                name_color(name_of(run.fiber)),
                {run.start, run.end},
                {{"Ran", describe_length(run.end - run.start, run.state)}, {"Resumed", moment(run.start, run.thread)}}};
    }

    ZoneDetails operator()(const Span& span) const {
        std::vector<ZoneDetails::Field> fields{{"Time", describe_length(span.end - span.start, span.state)}};
        if (!span.text.empty()) fields.push_back({"Text", shown(span.text, 1000)});
        fields.push_back({"Began", moment(span.start, span.began_on)});
        if (span.state == ZoneState::whole) fields.push_back({"Ended", moment(span.end, span.ended_on)});
        return at_site(span.site, {span.start, span.end}, std::move(fields));
    }

    ZoneDetails operator()(const Section& section) const {
        return {section_name(section),
                name_color(section.label),
                {section.start, section.end},
                {{"Category", category_name(section)},
                 {"Time", describe_length(section.end - section.start, section.state)},
                 {"Start", format_moment(section.start)}}};
    }
};

struct Chief {
    const Snapshot& snapshot;

    static std::string line(std::string_view title, const std::string& name, Time length) {
        return fmt::format("{}: {}, {}", title, name, format_time(length));
    }
    std::string operator()(const LockUse& use) const {
        const std::string name = site_name(snapshot.site(use.site));
        if (use.acquired > use.start) return line("Longest wait", name, use.acquired - use.start);
        return line(use.contended ? "Longest contended hold" : "Longest hold", name, use.end - use.start);
    }
    std::string operator()(const Flow& flow) const {
        return line("Longest", site_name(snapshot.site(flow.site)), flow.end - flow.began);
    }
    std::string operator()(const FiberRun& run) const {
        return line("Longest", track_name(snapshot.track(run.fiber)) + " on " + track_name(snapshot.track(run.thread)),
                    run.end - run.start);
    }
    std::string operator()(const Span& span) const {
        return line("Longest", site_name(snapshot.site(span.site)), span.end - span.start);
    }
    std::string operator()(const Section& section) const {
        return line("Longest", section_name(section), section.end - section.start);
    }
};

}  // namespace

ZoneDetails describe_activity(const Snapshot& snapshot, const Activity& activity, const std::stop_token& stop) {
    return std::visit(Describer{snapshot, stop}, activity);
}

std::string describe_chief(const Snapshot& snapshot, const Activity& activity) {
    return std::visit(Chief{snapshot}, activity);
}

}  // namespace visor

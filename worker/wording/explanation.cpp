#include "worker/wording/explanation.hpp"

#include <fmt/format.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t most_named = 4;

// Worth a mention: many, and far more than usual.
bool is_allocation_burst(const Cause& cause) {
    return cause.allocations >= 100 && cause.allocations > 2 * cause.typical_allocations;
}

template <typename Item, typename Name>
std::string listed(const std::vector<Item>& items, Name name) {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < std::min(items.size(), most_named); ++index) {
        names.push_back(name(items[index]));
    }
    const std::string more = items.size() > most_named ? fmt::format(" and {} more", items.size() - most_named) : "";
    return fmt::format("{}{}", fmt::join(names, ", "), more);
}

}  // namespace

std::string format_excess(Time excess) {
    return (excess < 0 ? "" : "+") + format_time(excess);
}

std::string cause_name(const Snapshot& snapshot, const Cause& cause) {
    const Site& site = snapshot.site(cause.site);
    switch (cause.kind) {
        case Cause::Kind::zone:
            return (site.waiting ? "waiting in " : "") + site_name(site);
        case Cause::Kind::gpu_zone:
            return site_name(site);
        case Cause::Kind::unmarked:
            return "outside any zone";
        case Cause::Kind::lock_wait:
            return "waiting for lock " + site_name(site);
        case Cause::Kind::queued:
            return "job " + site_name(site) + " in its queue";
        case Cause::Kind::unknown:
            return "not recorded";
        case Cause::Kind::other:
            break;
    }
    return "all else";
}

std::string cause_circumstances(const Snapshot& snapshot, const Cause& cause) {
    std::vector<std::string> parts;
    if (!cause.functions.empty()) parts.push_back("in " + cause.functions);
    if (!cause.place.empty()) parts.push_back(shown(cause.place));
    if (cause.route == Cause::Route::meanwhile) {
        parts.emplace_back("at the same time");
    } else if (cause.route != Cause::Route::direct) {
        const char* const link = cause.route == Cause::Route::lock ? "holding lock " : "running job ";
        parts.push_back(link + site_name(snapshot.site(cause.route_site)));
    }
    if (cause.preempted > 0) parts.push_back("pre-empted for " + format_time(cause.preempted));
    if (is_allocation_burst(cause)) parts.push_back(format_count(cause.allocations, "allocation"));
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string hitch_line(const Snapshot& snapshot, const Hitch& hitch) {
    const std::string length = format_time(hitch.length) + (hitch.on_gpu ? " on the GPU" : "");
    if (hitch.causes.empty()) return length + ": not explained, as one of too many hitches";
    const Cause& cause = hitch.causes.front();
    const std::string circumstances = cause_circumstances(snapshot, cause);
    return fmt::format("{}: {} {}{}{}", length, cause_name(snapshot, cause), format_excess(cause.excess()),
                       circumstances.empty() ? "" : ", ", circumstances);
}

std::string incident_line(const Snapshot& snapshot, const Incident& incident) {
    if (incident.kind == Incident::Kind::stall)
        return "no frame has ended for " + format_time(incident.end - incident.start);
    const std::string where = incident.track == TrackId::none ? "a thread that was not being recorded"
                                                              : track_name(snapshot.track(incident.track));
    // A program with Tracy tells neither a number nor an address.
    if (incident.signal == 0) return fmt::format("\"{}\", on {}", shown(incident.signal_name), where);
    const bool has_address = incident.signal_name != "SIGABRT";
    return fmt::format("{} (signal {}){}, on {}", shown(incident.signal_name), incident.signal,
                       has_address ? fmt::format(" at address {:#x}", incident.address) : "", where);
}

std::string zone_path(const Snapshot& snapshot, const ThreadState& state) {
    std::string path;
    for (const Zone& zone : state.zones) {
        const std::string& name = zone.annotation.name;
        path += (path.empty() ? "" : " > ") + (name.empty() ? site_name(snapshot.site(zone.site)) : shown(name));
    }
    return path.empty() ? "outside any zone" : path;
}

std::vector<std::string> state_remarks(const Snapshot& snapshot, const ThreadState& state) {
    const auto name_of = [&](const auto& marked) { return site_name(snapshot.site(marked.site)); };
    const auto holder_of = [&](const LockUse& use) { return track_name(snapshot.track(use.track)); };
    const auto progress_of = [&](const Flow& flow) {
        const bool queued = flow.ran_on == TrackId::none;
        return name_of(flow) + (queued ? " (queued)" : " (on " + track_name(snapshot.track(flow.ran_on)) + ")");
    };
    std::vector<std::string> remarks;
    if (state.waits_for) {
        remarks.push_back("waits for lock " + name_of(*state.waits_for) +
                          (state.holders.empty() ? "" : ", held by " + listed(state.holders, holder_of)));
    }
    if (!state.awaited.empty()) remarks.push_back("waits for job " + listed(state.awaited, progress_of));
    if (!state.holds.empty()) remarks.push_back("holds lock " + listed(state.holds, name_of));
    if (state.job) remarks.push_back("runs job " + name_of(*state.job));
    if (state.fiber != TrackId::none) remarks.push_back("runs fiber " + track_name(snapshot.track(state.fiber)));
    return remarks;
}

}  // namespace visor

#include "overlay/views/zone_details.hpp"

#include <fmt/format.h>

#include "overlay/views/activity_details.hpp"
#include "overlay/views/canvas.hpp"
#include "overlay/views/gpu_track.hpp"
#include "worker/queries/gpu_schedule.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/queries/zones.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t longest_field = 1000;

void add_location(ZoneDetails& details, const Site& site) {
    if (!site.function.empty()) details.fields.push_back({"Function", shown(site.function, longest_field)});
    if (site.file.empty()) return;
    details.fields.push_back({"Location", fmt::format("{}:{}", shown(site.file, longest_field), site.line)});
}

ZoneDetails describe(const Snapshot& snapshot, TrackId track, const Zone& zone) {
    const Site& site = snapshot.site(zone.site);
    const Annotation& annotation = zone.annotation;
    ZoneDetails details{annotation.name.empty() ? site_name(site) : shown(annotation.name),
                        annotation.color != 0 ? rgb(annotation.color) : site_color(site),
                        {zone.start, zone.end}};
    auto& fields = details.fields;
    const std::string length = format_time(zone.end - zone.start);
    if (zone.state == ZoneState::whole) {
        fields.push_back({"Time", site.waiting ? length + " (waiting)" : length});
        fields.push_back({"Self time", format_time(zone.self)});
    } else if (zone.state == ZoneState::open) {
        fields.push_back({"Time", length + " so far; still running"});
    } else {
        fields.push_back({"Time", "unknown: its beginning or end was lost"});
    }
    if (const ScheduledTime time = scheduled_time(snapshot, track, details.range); time.known() > 0) {
        fields.push_back({"Running", fmt::format("{}; waiting {}, pre-empted {}", format_time(time.running),
                                                 format_time(time.waiting), format_time(time.preempted))});
    }
    if (!annotation.text.empty()) fields.push_back({"Text", shown(annotation.text, longest_field)});
    if (annotation.value) fields.push_back({"Value", fmt::to_string(*annotation.value)});
    if (!annotation.name.empty()) fields.push_back({"Counted as", site_name(site)});
    fields.push_back({"Start", format_moment(zone.start) + " on " + track_name(snapshot.track(track))});
    add_location(details, site);
    if (const std::vector<std::string> stack = describe_stack(snapshot, annotation.stack); !stack.empty())
        fields.push_back({"Stack", fmt::to_string(fmt::join(stack, "\n"))});
    return details;
}

void add_origin(ZoneDetails& details, const Snapshot& snapshot, const ZoneDetails::Origin& origin) {
    if (origin.track == TrackId::none) return;
    details.origins.push_back(origin);
    std::string text = "on " + track_name(snapshot.track(origin.track));
    const std::vector<Zone> stack = zones_in(snapshot, origin.track, {origin.time, origin.time});
    if (!stack.empty()) {
        const Zone& inner = stack.back();
        text += " in " +
                (inner.annotation.name.empty() ? site_name(snapshot.site(inner.site)) : shown(inner.annotation.name));
    }
    const Time delay = details.range.start - origin.time;
    text += fmt::format(", {} {} it ran", format_time(std::abs(delay)), delay >= 0 ? "before" : "after");
    details.fields.push_back({origin.label, text});
}

void add_work(ZoneDetails& details, const GpuWork& work) {
    std::vector<std::string> parts;
    if (work.draws > 0) parts.push_back(format_count(work.draws, "draw"));
    if (work.dispatches > 0)
        parts.push_back(format_count(work.dispatches) + (work.dispatches == 1 ? " dispatch" : " dispatches"));
    if (work.transfers > 0) parts.push_back(format_count(work.transfers, "transfer"));
    if (work.barriers > 0) parts.push_back(format_count(work.barriers, "barrier"));
    if (!parts.empty()) details.fields.push_back({"Commands", fmt::to_string(fmt::join(parts, ", "))});
}

// Those of the batch that starts with it. The two times are converted apart, and may differ by a little.
void add_waits(ZoneDetails& details, const Snapshot& snapshot, GpuContextId context) {
    constexpr std::size_t most_listed = 8;
    std::vector<GpuLink> links =
        semaphore_links(snapshot, context, {details.range.start - 20, details.range.start + 20});
    links.resize(std::min(links.size(), most_listed));
    for (const GpuLink& link : links) {
        const std::string name =
            link.semaphore != SiteId::none ? site_name(snapshot.site(link.semaphore)) : "a semaphore";
        details.fields.push_back({"Waited for", fmt::format("{}, signalled by {} {} before it ran", name,
                                                            gpu_context_name(snapshot, link.signaller),
                                                            format_time(link.end - link.start))});
    }
}

ZoneDetails describe(const Snapshot& snapshot, GpuContextId context, const GpuZone& zone) {
    const Site& site = snapshot.site(zone.site);
    ZoneDetails details{site_name(site), site_color(site), {zone.start, zone.end}};
    details.fields = {{"GPU time", format_time(zone.end - zone.start)}, {"Self time", format_time(zone.self)}};
    add_work(details, zone.work);
    // The layer's zone for a batch has no function, and is recorded as it is submitted.
    const bool is_batch = site.function.empty() && site.file.empty();
    if (!is_batch) add_origin(details, snapshot, {"Recorded", zone.recorded_on, zone.recorded_at});
    add_origin(details, snapshot, {"Submitted", zone.submitted_on, zone.submitted_at});
    if (is_batch) add_waits(details, snapshot, context);
    details.fields.push_back({"Start", format_moment(zone.start) + " on " + gpu_context_name(snapshot, context)});
    add_location(details, site);
    return details;
}

}  // namespace

TimeRange ZoneDetails::whole_story() const {
    TimeRange story = range;
    for (const Origin& origin : origins) {
        story.start = std::min(story.start, origin.time);
    }
    return story;
}

ZoneLookup::ZoneLookup(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

ZoneLookup::Answer ZoneLookup::load(const Question& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    const auto& [row, depth, time, activity, is_instant] = question.place;
    const auto found = [&](ZoneDetails details, const auto& subject) {
        if constexpr (requires { subject.site; }) details.site = subject.site;
        details.has_file = !snapshot.site(details.site).file.empty();
        return Answer{question.place, std::move(details)};
    };
    if (activity) {
        const ZoneDetails details = describe_activity(snapshot, *activity, context.stop);
        return std::visit([&](const auto& subject) { return found(details, subject); }, *activity);
    }
    if (row.kind == RowKind::gpu) {
        const std::optional<GpuZone> zone = gpu_zone_at(snapshot, GpuContextId{row.id}, depth, time, is_instant);
        return zone ? found(describe(snapshot, GpuContextId{row.id}, *zone), *zone) : Answer{question.place};
    }
    const std::optional<Zone> zone = zone_at(snapshot, TrackId{row.id}, depth, time, is_instant);
    return zone ? found(describe(snapshot, TrackId{row.id}, *zone), *zone) : Answer{question.place};
}

const ZoneDetails* ZoneLookup::find(const SnapshotPtr& snapshot, const std::optional<ZonePlace>& place) {
    if (!place) return nullptr;
    if (query_.receive() && query_.answer()->place == awaited_) awaited_.reset();
    const Question question{snapshot, *place};
    // Only another place cancels the search: a running game's snapshots would never let it end.
    if (awaited_ != place && (awaited_ || !query_.answer_to(question))) {
        query_.ask(question);
        awaited_ = place;
    }
    const Answer* answer = query_.answer();
    return answer && answer->place == place && answer->details ? &*answer->details : nullptr;
}

void put_zone_details(const ZoneDetails& details, float width) {
    const float left = ImGui::GetCursorPosX();
    ImGui::PushTextWrapPos(left + width);
    put_swatch(details.color);
    put_text(details.name);
    for (const ZoneDetails::Field& field : details.fields) {
        put_text(field.label, colors::dim_text);
        ImGui::SameLine(left + px(80));
        put_text(field.value);
    }
    ImGui::PopTextWrapPos();
}

}  // namespace visor

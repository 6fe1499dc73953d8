#include "worker/collector/open_intervals.hpp"

namespace visor {
namespace {

template <typename Kind>
Kind ended(Kind interval, Time time, ZoneState state) {
    interval.end = std::max(time, interval.start);
    interval.state = state;
    if constexpr (std::is_same_v<Kind, Flow>) {
        if (interval.ran_on == TrackId::none) interval.began = interval.end;
        interval.end = std::max(interval.end, interval.began);
    }
    return interval;
}

template <typename Kind>
bool is_known(const Kind& interval) {
    if constexpr (std::is_same_v<Kind, Flow>) return interval.site != SiteId::none;
    return true;
}

// The start of the one that has `count` older ones, or max_time if there are not so many.
Time nth_start(const auto& open, std::size_t count) {
    if (open.size() <= count) return max_time;
    std::vector<Time> starts;
    starts.reserve(open.size());
    for (const auto& [id, interval] : open) {
        starts.push_back(interval.start);
    }
    std::ranges::nth_element(starts, starts.begin() + static_cast<std::ptrdiff_t>(count));
    return starts[count];
}

template <typename Kind>
BlockPtr list_of_oldest(const std::unordered_map<std::uint64_t, Kind>& open, Time now) {
    const Time latest = nth_start(open, OpenIntervals::max_listed - 1);
    std::vector<Kind> listed;
    for (const auto& [id, interval] : open) {
        if (is_known(interval) && interval.start <= latest && listed.size() < OpenIntervals::max_listed)
            listed.push_back(ended(interval, now, ZoneState::open));
    }
    return encode_list(listed);
}

}  // namespace

template <typename Kind>
void OpenIntervals::begin(Open<Kind>& open, std::size_t limit, Kind interval, const Origin& origin) {
    if (open.size() >= limit) {
        reports_.report(Fault::too_many_open, SiteId::none, origin.track, origin.time, origin.zone);
        cut(open, nth_start(open, limit / 2), origin.time);
    }
    const std::uint64_t id = interval.id;
    open.insert_or_assign(id, std::move(interval));
}

template <typename Kind>
void OpenIntervals::emit(Kind interval, Time time, ZoneState state) {
    if (is_known(interval)) builder_.add(ended(std::move(interval), time, state));
}

template <typename Kind>
void OpenIntervals::cut(Open<Kind>& open, Time started_by, Time time) {
    reports_.doubt_pairs();
    std::erase_if(open, [&](const auto& entry) {
        if (entry.second.start > started_by) return false;
        emit(entry.second, time, ZoneState::cut);
        return true;
    });
}

void OpenIntervals::add(const SpanEvent& event, std::string_view text, const Origin& origin) {
    if (event.site != SiteId::none) {
        begin(spans_, max_spans, {origin.time, 0, event.id, event.site, origin.track, {}, {}, std::string(text)},
              origin);
    } else if (auto node = spans_.extract(event.id)) {
        node.mapped().ended_on = origin.track;
        emit(std::move(node.mapped()), origin.time, ZoneState::whole);
    } else {
        reports_.report(Fault::stray_span_end, SiteId::none, origin.track, origin.time, origin.zone);
    }
}

void OpenIntervals::add(const SectionEvent& event, std::string_view text, const Origin& origin) {
    if (event.begins) {
        const std::string category(text.substr(0, event.category_bytes));
        begin(sections_, max_sections,
              {origin.time, 0, event.id, {}, category, std::string(text.substr(category.size()))}, origin);
    } else if (auto node = sections_.extract(event.id)) {
        emit(std::move(node.mapped()), origin.time, ZoneState::whole);
    } else {
        reports_.report(Fault::stray_section_end, SiteId::none, origin.track, origin.time, origin.zone);
    }
}

void OpenIntervals::add(const FlowEvent& event, const Origin& origin) {
    using Kind = FlowEvent::Kind;
    if (event.kind == Kind::await_job || event.kind == Kind::await_group) {
        return builder_.add(Await{origin.time, origin.track, event.id, event.kind == Kind::await_group});
    }
    const auto found = flows_.find(event.id);
    Flow* const flow = found != flows_.end() ? &found->second : nullptr;
    const bool running = flow != nullptr && flow->ran_on != TrackId::none;
    if (event.kind == Kind::submit && running && flow->site == SiteId::none &&
        origin.time - flow->began < millisecond) {
        *flow = {flow->began, flow->began, 0, event.id, event.group, event.site, origin.track, flow->ran_on};
    } else if (event.kind == Kind::submit) {
        // One that never began may just have been cancelled.
        if (running) reports_.report(Fault::repeated_job, event.site, origin.track, origin.time);
        if (flow != nullptr) emit(*flow, origin.time, ZoneState::cut);
        begin(flows_, max_flows, {origin.time, 0, 0, event.id, event.group, event.site, origin.track}, origin);
    } else if (event.kind == Kind::begin && flow == nullptr) {
        // Two cores can read their timers out of order, so it waits for its submission, with no site.
        begin(flows_, max_flows, {origin.time, origin.time, 0, event.id, 0, {}, {}, origin.track}, origin);
    } else if (event.kind == Kind::begin && !running) {
        flow->began = std::max(origin.time, flow->start);
        flow->ran_on = origin.track;
    } else {
        if (flow == nullptr || flow->site == SiteId::none || event.kind == Kind::begin) {
            reports_.report(Fault::stray_job, SiteId::none, origin.track, origin.time, origin.zone);
        }
        if (flow == nullptr || event.kind == Kind::begin) return;
        // An end with no beginning cancels the job.
        emit(*flow, origin.time, running ? ZoneState::whole : ZoneState::cut);
        flows_.erase(found);
    }
}

void OpenIntervals::lose(std::uint32_t types, Time time) {
    if ((types & bit_of(EventType::span)) != 0) cut(spans_, max_time, time);
    if ((types & bit_of(EventType::section)) != 0) cut(sections_, max_time, time);
    if ((types & bit_of(EventType::flow)) != 0) cut(flows_, max_time, time);
}

std::vector<BlockPtr> OpenIntervals::lists(Time now) const {
    return {list_of_oldest(spans_, now), list_of_oldest(sections_, now), list_of_oldest(flows_, now)};
}

std::size_t OpenIntervals::memory_bytes() const {
    constexpr std::size_t node = 48;
    return spans_.size() * (node + sizeof(Span) + max_label_bytes) + flows_.size() * (node + sizeof(Flow)) +
           sections_.size() * (node + sizeof(Section) + 2 * max_label_bytes);
}

}  // namespace visor

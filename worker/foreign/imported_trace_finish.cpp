// How an imported trace turns what it has gathered into blocks.

#include <set>

#include "client/events.hpp"
#include "client/text.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/foreign/imported_trace.hpp"

namespace visor {
namespace {

// Numbers sort by their value.
auto natural_order(const std::string& id) {
    return std::pair<std::size_t, std::string_view>(id.size(), id);
}

}  // namespace

std::string ImportedTrace::process_name(const std::string& process) const {
    const std::string id(cut_to(max_label_bytes, process));
    const auto named = process_names_.find(process);
    if (named != process_names_.end()) return named->second + ' ' + id;
    return number_in<std::int64_t>(id) ? "process " + id : id;
}

std::vector<ImportedTrace::Thread*> ImportedTrace::threads_in_order() {
    std::vector<Thread*> used;
    for (Thread& thread : threads_) {
        if (thread.is_used) used.push_back(&thread);
    }
    std::ranges::sort(used, {}, [](const Thread* thread) {
        return std::pair(natural_order(thread->process), natural_order(thread->id));
    });
    return used;
}

void ImportedTrace::encode_thread(Thread& thread, bool names_process) {
    thread.zones.put_in_order(range_.end, complaints);
    std::ranges::stable_sort(thread.flow_points, {}, &Link::time);
    std::vector<Time> times(thread.flow_points.size());
    std::ranges::transform(thread.flow_points, times.begin(), &Link::time);
    auto point = thread.flow_points.begin();
    for (const ThreadZones::Neighbours& near : thread.zones.neighbours_at(times)) {
        Link& link = **point++;
        link.zone = (link.kind == TraceEvent::Kind::flow_end_at_next ? near.next : near.open)
                        .value_or(TimeRange{link.time, link.time});
    }

    const std::optional<std::uint64_t> os_id = number_in<std::uint64_t>(thread.id);
    std::string name = thread.name;
    if (name.empty())
        name = (os_id || thread.id.empty() ? "thread " : "") + std::string(cut_to(max_label_bytes, thread.id));
    if (names_process) name = process_name(thread.process) + " / " + name;
    thread.track = TrackId{tracks_ + 1};
    const auto add_track = [&]() -> ZoneEncoder& {
        const std::uint32_t ordinal = ++tracks_ - raw(thread.track) + 1;
        const std::string suffix = ordinal == 1 ? "" : " (" + std::to_string(ordinal) + ")";
        return builder_.add_track({TrackId{tracks_}, name + suffix, os_id.value_or(0)}, 0);
    };
    thread.zones.encode(origin_, add_track, complaints);
    for (std::uint32_t track = raw(thread.track); track <= tracks_; ++track) {
        builder_.end_track(TrackId{track});
    }
}

void ImportedTrace::encode_span(const Link& begin, const Link* end) {
    const TimeRange range{begin.time - origin_, (end != nullptr ? end->time : range_.end) - origin_};
    const bool is_whole = end != nullptr && (!begin.own || begin.own->state == ZoneState::whole);
    const ZoneState state = is_whole ? ZoneState::whole : ZoneState::cut;
    const TrackId track = threads_[begin.thread].track;
    if (begin.own && begin.own->kind == EventRow::Kind::section) {
        const std::size_t between = begin.text.find('\0');
        builder_.add(Section{range.start, range.end, ++link_ids_, state, begin.text.substr(0, between),
                             begin.text.substr(between + 1)});
    } else if (begin.own && begin.own->kind == EventRow::Kind::gap) {
        builder_.add(Gap{range.start,
                         range.end,
                         track,
                         {},
                         static_cast<std::uint64_t>(std::clamp<Time>(begin.own->number, 0, max_time))});
    } else {
        std::string text = begin.text;
        if (end != nullptr && !end->text.empty() && end->text != text) text += (text.empty() ? "" : "\n") + end->text;
        builder_.add(Span{range.start, range.end, ++link_ids_, begin.site, track,
                          end != nullptr ? threads_[end->thread].track : TrackId::none, state, std::move(text)});
    }
}

// An id may be the same in two processes, and a span may also end in another than it began in.
void ImportedTrace::encode_spans(std::vector<Link>& halves) {
    std::ranges::stable_sort(halves, {}, &Link::time);
    std::map<std::string_view, std::vector<const Link*>> open;
    for (const Link& half : halves) {
        const std::string& process = threads_[half.thread].process;
        if (half.kind == TraceEvent::Kind::async_begin) {
            open[process].push_back(&half);
        } else if (open.empty()) {
            complaints.leave_out("an end with no beginning");
        } else {
            const auto begun = open.contains(process) ? open.find(process) : open.begin();
            encode_span(*begun->second.back(), &half);
            begun->second.pop_back();
            if (begun->second.empty()) open.erase(begun);
        }
    }
    for (const auto& [process, begins] : open) {
        complaints.count("span", "with no end: drawn to the end of the trace, and in no statistic", begins.size());
        std::ranges::for_each(begins, [&](const Link* begin) { encode_span(*begin, nullptr); });
    }
}

// Each hop from one point to the next is a job.
void ImportedTrace::encode_flows(std::vector<Link>& points) {
    std::ranges::stable_sort(points, {}, &Link::time);
    const Link* from = nullptr;
    const auto give_up = [&] {
        if (from != nullptr && from->kind == TraceEvent::Kind::flow_begin)
            complaints.leave_out("a flow that leads nowhere");
    };
    for (const Link& point : points) {
        if (point.kind == TraceEvent::Kind::flow_begin) {
            give_up();
        } else if (from == nullptr) {
            complaints.leave_out("a flow that comes from nowhere");
        } else {
            const TimeRange ran{std::max(from->time, point.zone.start), std::max(point.time, point.zone.end)};
            builder_.add(Flow{from->time - origin_, ran.start - origin_, ran.end - origin_, ++link_ids_, 0, from->site,
                              threads_[from->thread].track, threads_[point.thread].track});
        }
        from = point.kind <= TraceEvent::Kind::flow_step ? &point : nullptr;
    }
    give_up();
}

void ImportedTrace::encode_plots() {
    const bool names_process = std::ranges::any_of(
        plots_, [&](const auto& entry) { return entry.second.process != plots_.begin()->second.process; });
    for (auto& [key, plot] : plots_) {
        const SiteId site = plot.own_site != SiteId::none
                                ? plot.own_site
                                : add_site({(names_process ? process_name(plot.process) + " / " : "") + plot.name});
        std::ranges::stable_sort(plot.points, {}, &PlotPoint::time);
        for (const PlotPoint& point : std::exchange(plot.points, {})) {
            builder_.add(site, PlotPoint{point.time - origin_, point.value});
        }
        builder_.seal({BlockType::plot, raw(site)});
    }
}

void ImportedTrace::encode_records() {
    const auto in_order = [this](auto& records, auto start, const auto& add) {
        std::ranges::stable_sort(records, {}, start);
        for (; !records.empty(); records.pop_front()) {
            auto& record = records.front();
            record.*start -= origin_;
            if constexpr (requires { record.end; }) record.end -= origin_;
            if constexpr (requires { record.track; }) record.track = threads_[raw(record.track)].track;
            add(record);
        }
    };
    in_order(messages_, &Message::time, [&](const Message& message) { builder_.add(message); });
    in_order(bookmarks_, &Bookmark::time, [&](const Bookmark& bookmark) { builder_.add(bookmark); });
    for (auto& set : frames_) {
        in_order(set.second, &Frame::start, [&](const Frame& frame) { builder_.add(set.first, frame); });
    }
    for (auto& context : gpu_zones_) {
        in_order(context.second, &GpuZone::start, [&](const GpuZone& zone) { builder_.add(context.first, zone); });
    }
}

void ImportedTrace::finish(Progress& progress) {
    if (range_.start > range_.end) {
        const std::vector<std::string> reasons = complaints.lines();
        throw std::runtime_error("it has no event that can be used" + (reasons.empty() ? "" : ": " + reasons.front()));
    }
    origin_ = is_own_ && range_.start >= 0 ? 0 : range_.start;
    if (range_.end - origin_ > max_time) throw std::runtime_error("its times span more than 73 years");

    for (auto& [key, points] : flows_) {
        for (Link& point : points) {
            point.zone = {point.time, point.time};
            threads_[point.thread].flow_points.push_back(&point);
        }
    }
    const std::vector<Thread*> threads = threads_in_order();
    for (Thread* thread : threads) {
        encode_thread(*thread, threads.front()->process != threads.back()->process);
        progress.advance(0);
    }
    for (auto& [key, halves] : spans_) {
        encode_spans(halves);
    }
    for (auto& [key, points] : flows_) {
        encode_flows(points);
    }
    encode_plots();
    encode_records();
    builder_.seal();

    if (!is_own_ && !threads.empty()) {
        const std::string& process = threads.front()->process;
        info_.process_id = number_in<std::uint32_t>(process).value_or(0);
        if (process_names_.contains(process)) info_.program = process_names_[process];
    }
    snapshot_.info = info_;
    snapshot_.range = {range_.start - origin_, range_.end - origin_};
}

}  // namespace visor

// How an imported trace gathers its events.

#include "worker/foreign/imported_trace.hpp"

#include "client/events.hpp"
#include "client/site_table.hpp"
#include "client/text.hpp"

namespace visor {
namespace {

using EventKind = TraceEvent::Kind;

constexpr std::size_t max_imported_threads = std::size_t{1} << 16;
constexpr std::uint32_t max_imported_gpu_contexts = 4096;

void make_key(std::string& key, std::initializer_list<std::string_view> parts) {
    key.clear();
    for (const std::string_view part : parts) {
        (key += part) += '\0';
    }
}

std::string limited(std::string_view text, std::size_t limit) {
    return std::string(cut_to(limit, text));
}

// A line for each argument, after `heading` if there is one.
std::string text_of_arguments(const TraceEvent& event, std::string_view heading = {},
                              std::string_view separator = "\n") {
    if (event.own) return limited(event.argument("text").value_or(heading), max_text_bytes);
    std::string text(heading);
    for (const TraceArgument& argument : event.arguments) {
        if (text.size() > max_text_bytes) break;
        if (!text.empty()) text += separator;
        ((text += argument.name) += ": ") += cut_to(max_text_bytes, argument.value);
    }
    text.resize(cut_to(max_text_bytes, text).size());
    return text;
}

}  // namespace

ImportedTrace::ImportedTrace(Snapshot& snapshot)
    : snapshot_(snapshot), builder_([&snapshot](const BlockPtr& block) { snapshot.add(block); }) {
    add_new_sites(SiteTable(), builder_);
}

std::uint32_t ImportedTrace::thread_of(std::string_view process, std::string_view id) {
    if (last_thread_ != 0 && threads_[last_thread_].id == id && threads_[last_thread_].process == process)
        return last_thread_;
    make_key(key_, {process, id});
    const auto [entry, is_new] = thread_places_.try_emplace(key_, threads_.size());
    if (is_new && threads_.size() > max_imported_threads) {
        throw std::runtime_error("it has more than " + format_count(max_imported_threads, "thread"));
    }
    if (is_new) threads_.push_back({std::string(process), std::string(id)});
    return last_thread_ = entry->second;
}

std::uint32_t ImportedTrace::use_thread(std::string_view process, std::string_view id) {
    const std::uint32_t place = thread_of(process, id);
    threads_[place].is_used = true;
    return place;
}

void ImportedTrace::name_process(std::string_view process, std::string_view name) {
    process_names_[std::string(process)] = cut_to(max_label_bytes, name);
}

void ImportedTrace::name_thread(std::string_view process, std::string_view thread, std::string_view name) {
    threads_[thread_of(process, thread)].name = cut_to(max_label_bytes, name);
}

SiteId ImportedTrace::add_site(Site site) {
    if (builder_.site_count() == SiteTable::max_sites) {
        complaints.count("event", "with a name past the first million, under \"(too many sites)\"");
        return SiteId::overflow;
    }
    for (std::string* text : {&site.name, &site.function, &site.file}) {
        text->resize(cut_to(SiteTable::max_name_bytes, *text).size());
    }
    return builder_.add_site(std::move(site));
}

void ImportedTrace::add_own_recording(const RecordingInfo& info, TimeRange range, bool truncated) {
    snapshot_.truncated = truncated;
    info_ = info;
    info_.program = limited(info.program, SiteTable::max_name_bytes);
    is_own_ = true;
    range_ = {std::min(range_.start, range.start), std::max(range_.end, range.end)};
}

void ImportedTrace::add_own_site(std::uint64_t id, Site site) {
    std::string title = site.title();
    own_sites_[id] = {id <= raw(SiteId::overflow) ? SiteId{static_cast<std::uint32_t>(id)} : add_site(std::move(site)),
                      std::move(title)};
}

void ImportedTrace::add_own_gpu_context(std::uint32_t id, std::string_view name) {
    if (id > max_imported_gpu_contexts) return;
    builder_.set_gpu_context({GpuContextId{id}, limited(name, max_label_bytes)});
}

SiteId ImportedTrace::site_of(const TraceEvent& event) {
    if (const auto own = event.own ? own_sites_.find(event.own->site) : own_sites_.end(); own != own_sites_.end()) {
        return own->second.first;
    }
    make_key(key_, {event.name, event.category});
    if (const auto known = sites_.find(key_); known != sites_.end()) return known->second;
    const SiteId site = add_site({std::string(event.name), std::string(event.category)});
    if (site != SiteId::overflow) sites_.emplace(key_, site);
    return site;
}

void ImportedTrace::add_zone(const TraceEvent& event, Time end) {
    using Kind = ThreadZones::Piece::Kind;
    ThreadZones::Piece piece{event.time, end};
    Annotation annotation{.text = text_of_arguments(event)};
    if (event.kind == EventKind::end) {
        piece.kind = Kind::end;
        make_key(key_, {event.name, event.category});
        if (const auto known = sites_.find(key_); known != sites_.end()) piece.site = known->second;
    } else {
        piece.kind = event.kind == EventKind::begin || !event.length ? Kind::begin : Kind::whole;
        piece.site = site_of(event);
    }
    if (event.own) {
        if (event.own->state != ZoneState::whole && piece.kind == Kind::whole) piece.kind = Kind::cut;
        annotation.value = number_in<std::int64_t>(event.argument("value").value_or(""));
        const auto site = own_sites_.find(event.own->site);
        if (site != own_sites_.end() && site->second.second != event.name)
            annotation.name = cut_to(max_text_bytes, event.name);
    }
    threads_[use_thread(event.process, event.thread)].zones.add(piece, annotation);
}

// Returns false unless it is of a kind that Chrome's format lacks.
bool ImportedTrace::add_own(const TraceEvent& event, Time end) {
    const TraceEvent::Own& own = *event.own;
    const Time self = std::clamp<Time>(own.self, 0, end - event.time);
    if (own.kind == EventRow::Kind::gpu_zone && own.stream <= max_imported_gpu_contexts) {
        gpu_zones_[GpuContextId{own.stream}].push_back({site_of(event), event.time, end, self, own.depth});
    } else if (own.kind == EventRow::Kind::frame) {
        const std::uint32_t thread = own.stream == 0 ? 0 : use_thread(event.process, std::to_string(own.stream));
        const auto number = static_cast<std::uint64_t>(std::clamp<Time>(own.number, 1, max_time));
        frames_[site_of(event)].push_back({number, event.time, end, end - event.time - self, TrackId{thread}});
    } else if (own.kind == EventRow::Kind::bookmark) {
        bookmarks_.push_back({event.time, limited(event.name, max_text_bytes)});
    } else {
        return false;
    }
    return true;
}

void ImportedTrace::add_counter(const TraceEvent& event) {
    if (event.arguments.empty()) complaints.leave_out("a counter with no value");
    for (const TraceArgument& argument : event.arguments) {
        const std::optional<double> value = number_in<double>(argument.value);
        if (!value) {
            complaints.count("value", "of a counter left out: not a number");
            continue;
        }
        const SiteId own_site = event.own ? site_of(event) : SiteId::none;
        make_key(key_, {event.process, event.name, event.id, argument.name, std::to_string(raw(own_site))});
        const auto [entry, is_new] = plots_.try_emplace(key_);
        Plot& plot = entry->second;
        if (is_new) {
            plot = {std::string(event.process), std::string(event.name), own_site};
            if (!event.id.empty()) (plot.name += ' ') += event.id;
            if (argument.name != "value" && argument.name != event.name) (plot.name += ' ') += argument.name;
        }
        plot.points.push_back({event.time, *value});
    }
}

void ImportedTrace::add_link(Links& links, const TraceEvent& event, bool by_name) {
    if (event.id.empty()) return complaints.leave_out("no id");
    Link link{event.time, event.is_global ? 0 : use_thread(event.process, event.thread), event.kind};
    link.own = event.own;
    if (event.own && event.own->kind == EventRow::Kind::section) {
        link.text =
            limited(event.argument("text").value_or(""), max_label_bytes) + '\0' + limited(event.name, max_label_bytes);
    } else {
        link.site = site_of(event);
        if (by_name) link.text = text_of_arguments(event);
    }
    make_key(key_, {event.category, event.id_scope, event.id, event.id_is_local ? event.process : "",
                    by_name ? event.name : ""});
    links[key_].push_back(std::move(link));
}

void ImportedTrace::add(const TraceEvent& event) {
    const Time length = event.kind == EventKind::complete ? event.length.value_or(0) : 0;
    if (length < 0) return complaints.leave_out("a negative duration");
    if (length >= max_trace_time - event.time) return complaints.leave_out("a time out of range");
    const Time end = event.time + length;
    range_ = {std::min(range_.start, event.time), std::max(range_.end, end)};
    if (event.own && add_own(event, end)) return;
    switch (event.kind) {
        case EventKind::begin:
        case EventKind::end:
        case EventKind::complete:
            return add_zone(event, end);
        case EventKind::instant: {
            const Time severity =
                event.own ? std::clamp<Time>(event.own->number, 0, VISOR_SEVERITY_FATAL) : Time{VISOR_SEVERITY_INFO};
            messages_.push_back({event.time, TrackId{event.is_global ? 0 : use_thread(event.process, event.thread)},
                                 static_cast<VisorSeverity>(severity), text_of_arguments(event, event.name, ", ")});
            return;
        }
        case EventKind::counter:
            return add_counter(event);
        case EventKind::async_begin:
        case EventKind::async_end:
            return add_link(spans_, event, true);
        default:
            return add_link(flows_, event, false);
    }
}

}  // namespace visor

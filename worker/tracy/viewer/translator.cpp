#include "worker/tracy/viewer/translator.hpp"

#include <sstream>

#include <fmt/core.h>

#include "client/text.hpp"
#include "worker/blocks/tables.hpp"
#include "worker/tracy/images.hpp"

namespace visor::tracy_wire {
namespace {

constexpr std::size_t max_threads = std::size_t{1} << 16;
constexpr std::size_t max_live_ids = std::size_t{1} << 22;
constexpr std::size_t max_declared = 256;

template <std::size_t Size>
std::string text_in(const std::array<char, Size>& field) {
    return {field.begin(), std::ranges::find(field, '\0')};
}

// Takes it off the front, and its terminator.
std::string_view take_terminated(std::string_view& rest) {
    const std::string_view text = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(rest.size(), text.size() + 1));
    return text;
}

SiteKey parse_location(std::string_view staged_bytes) {
    std::array<std::uint32_t, 2> color_and_line{};
    if (staged_bytes.size() < sizeof color_and_line) throw FormatError("a zone has no source location");
    std::memcpy(color_and_line.data(), staged_bytes.data(), sizeof color_and_line);
    staged_bytes.remove_prefix(sizeof color_and_line);
    const std::string_view function = take_terminated(staged_bytes);
    const std::string_view file = take_terminated(staged_bytes);
    return {staged_bytes, function, file, color_and_line[1], color_and_line[0] & 0xFFFFFF};
}

}  // namespace

Translator::Translator(const Greeting& greeting, const Names& names, std::function<void(const BlockPtr&)> emit,
                       std::size_t allocation_bytes)
    : greeting_(greeting), names_(names), builder_(std::move(emit)), serial_(builder_, reports_, allocation_bytes) {
    add_new_sites(sites_, builder_);
    describe_game();
    serial_.add_frame_start(0);
    serial_.add_frame_start(time_of({.time = greeting.welcome.started}));
    if ((greeting.welcome.flags & Welcome::on_demand) == 0) return;
    const Time joined = time_of({.time = greeting.on_demand.now});
    serial_.add_frame_start(joined);
    builder_.emit(encode_range(BlockType::extent, {joined, joined}));
    reports_.doubt_pairs();
    reports_.doubt_memory();
}

void Translator::describe_game() {
    const Welcome& welcome = greeting_.welcome;
    const Time started = clamped_time(static_cast<double>(welcome.unix_seconds)) % (max_time / one_second);
    builder_.emit(encode_info({text_in(welcome.program), welcome.process_id, started * one_second}));
    std::vector<HostFact> facts{{"Tracy's protocol", std::to_string(greeting_.protocol->number)},
                                {std::string(HostFact::timer_resolution), std::to_string(welcome.resolution) + " ns"}};
    std::istringstream lines(text_in(welcome.host));
    for (std::string name, value; std::getline(lines, name, ':') && std::getline(lines >> std::ws, value);) {
        facts.push_back({name, value});
    }
    builder_.emit(encode_list(facts));
}

// ---- Times, threads and sites ----

Time Translator::time_of(const Event& event) {
    const std::uint64_t ticks = static_cast<std::uint64_t>(event.time) - greeting_.welcome.origin;
    const Time time = clamped_time(static_cast<double>(static_cast<std::int64_t>(ticks)) * greeting_.welcome.tick_ns);
    now_ = std::max(now_, time);
    return time;
}

Thread& Translator::thread(std::uint64_t id) {
    if (const auto found = threads_.find(id); found != threads_.end()) return found->second;
    if (threads_.size() == max_threads) throw FormatError("it has over 65,536 threads");
    const std::string name(cut_to(max_thread_name_bytes, names_.text(Query::Type::thread_name, id)));
    Thread& added = threads_.try_emplace(id, builder_, reports_, Track{track_ids_.add_track(), name, id}).first->second;
    if (first_ == nullptr) first_ = &added;
    return added;
}

// Frames name no thread. On Linux, the first has the id of the process.
Thread& Translator::main_thread() {
    const std::uint64_t id = greeting_.welcome.process_id;
    return first_ == nullptr || threads_.contains(id) ? thread(id) : *first_;
}

SiteId Translator::intern(SiteKey key, SiteTable::Origin origin) {
    if (key.name.empty()) key.name = key.function.empty() ? "(unknown)" : key.function;
    const SiteId found = sites_.find(key, origin);
    if (found != SiteId::none) return found;
    const SiteId added = sites_.add(key, origin);
    add_new_sites(sites_, builder_);
    return added;
}

SiteId Translator::site_of(const Event& event) {
    if (event.has(staged)) return intern(parse_location(location_), SiteTable::Origin::run_time);
    SiteId& site = located_sites_[event.key];
    if (site == SiteId::none) site = intern(names_.location(event.key));
    return site;
}

SiteId Translator::site_named(Query::Type type, std::uint64_t key, std::uint32_t flags) {
    SiteId& site = named_sites_[{type, key}];
    if (site == SiteId::none) site = intern({.name = names_.text(type, key), .flags = flags});
    return site;
}

// An end names no site, and a report of a stray one needs a name.
SiteId Translator::latest_site(const ZoneTrack& track) {
    return track.has_open_zones() ? track.latest() : intern({});
}

// ---- Events ----

void Translator::take(const Event& event) {
    if (event.kind != Kind::zone_begin && event.kind != Kind::zone_end) return take_other(event);
    Thread& thread = current();
    ZoneTrack& track = thread.track();
    const Time time = time_of(event);
    event.kind == Kind::zone_begin ? track.begin(site_of(event), time) : track.end(latest_site(track), time);
    thread.note_zone(time);
    if (!event.has(with_stack)) return;
    if (Annotation* const annotation = track.annotation(track.latest(), time)) annotation->stack = thread.stack;
}

void Translator::take_other(const Event& event) {
    using enum Kind;
    switch (event.kind) {
        case text:
            text_ = cut_to(max_text_bytes, event.payload);
            break;
        case second_text:
            second_text_ = event.payload;
            break;
        case staged_stack:
            return code_.stage(event.payload);
        case stack:
            (event.has(serial) ? serial_stack_ : current().stack) = code_.take_stack();
            break;
        case frame_count:
        case stack_frame:
        case Kind::code:
        case no_code:
            return code_.take_reply(event, text_, second_text_);
        case sample:
            return take_sample(event);
        case context_switch:
            return take_switch(event);
        case staged_location:
            location_ = event.payload;
            break;
        case staged_image:
            image_ = event.payload;
            break;
        case staged_pool:
            pool_ = event.key;
            break;
        case Kind::thread:
            current_ = &this->thread(event.thread);
            break;
        case thread_name:
            if (threads_.contains(event.key))
                builder_.name_track(this->thread(event.key).id(), cut_to(max_thread_name_bytes, event.payload));
            break;
        case fiber_enter:
        case fiber_leave: {
            Thread& carrier = this->thread(event.thread);
            const std::string_view name = names_.text(Query::Type::fiber_name, event.key);
            fibers_.switch_to(carrier.seat, event.key, cut_to(max_thread_name_bytes, name), time_of(event));
            carrier.note_switch(time_of(event));
            break;
        }
        case zone_text:
        case zone_name:
        case zone_color:
        case zone_value:
            return annotate(event);
        case message:
        case app_info:
            return take_message(event);
        case frame_mark:
        case frame_begin:
        case frame_end:
        case vsync:
            return take_frame(event);
        case image:
            return take_image(event);
        case plot_integer:
        case plot_float:
        case plot_double:
        case plot_config:
        case cpu_load:
            return take_plot(event);
        case lock_announce:
        case lock_name:
        case lock_wait:
        case lock_obtain:
        case lock_release:
        case lock_terminate:
            return take_lock(event);
        case alloc:
        case Kind::free:
        case discard:
            return take_memory(event);
        case section_enter:
        case section_leave:
        case section_setup:
            return take_section(event);
        case gpu_context:
        case gpu_context_name:
        case gpu_begin:
        case gpu_end:
        case gpu_time:
        case gpu_calibration:
        case gpu_sync:
            return take_gpu(event);
        case parameter:
            return take_parameter(event);
        case crash_report:
            return take_crash(event);
        default:
            break;
    }
}

void Translator::annotate(const Event& event) {
    ZoneTrack& track = current().track();
    Annotation* const annotation = track.annotation(latest_site(track), now_);
    if (annotation == nullptr) return;
    if (event.kind == Kind::zone_name) annotation->name = text_;
    if (event.kind == Kind::zone_text) add_line(*annotation, text_);
    if (event.kind == Kind::zone_color) annotation->color = static_cast<std::uint32_t>(event.color);
    if (event.kind == Kind::zone_value) annotation->value = static_cast<std::int64_t>(event.value);
}

void Translator::take_message(const Event& event) {
    if (event.kind == Kind::app_info) {
        const std::string name = fmt::format("app info {}", tags_.size() + 1);
        if (tags_.size() < max_declared) tags_.push_back({name, std::string(cut_to(max_label_bytes, text_))});
        return;
    }
    const std::string_view text = event.has(staged) ? text_ : names_.text(Query::Type::string, event.key);
    const auto severity = static_cast<VisorSeverity>(std::min<std::uint64_t>(event.mode >> 4, VISOR_SEVERITY_FATAL));
    builder_.add(Message{
        time_of(event), current().track().id(), greeting_.protocol->has_severities ? severity : VISOR_SEVERITY_INFO,
        std::string(cut_to(max_text_bytes, text)), event.has(with_stack) ? current().stack : StackId::none});
}

void Translator::take_frame(const Event& event) {
    FrameEvent frame{SiteId::none, event.kind == Kind::frame_begin ? FrameEvent::Kind::begin
                                   : event.kind == Kind::frame_end ? FrameEvent::Kind::end
                                                                   : FrameEvent::Kind::mark};
    if (event.kind == Kind::vsync) {
        frame.set = intern({.name = fmt::format("vsync {}", event.id)}, SiteTable::Origin::run_time);
    } else if (event.key != 0) {
        frame.set = site_named(Query::Type::frame_name, event.key);
    } else if (event.kind == Kind::frame_mark) {
        serial_.add_frame_start(time_of(event));
    }
    serial_.add(main_thread(), time_of(event), frame);
}

void Translator::take_image(const Event& event) {
    const FrameImage sent{0, static_cast<std::uint32_t>(event.value), static_cast<std::uint32_t>(event.extra), image_};
    const std::uint64_t frames = greeting_.on_demand.frames;
    if (std::optional<FrameImage> image = from_wire(sent, event.mode != 0); image && event.id >= frames)
        serial_.add_image(event.id - frames + 1, std::move(*image));
}

void Translator::take_plot(const Event& event) {
    if (event.kind == Kind::plot_config) {
        plot_flags_[event.key] = event.mode == 1 ? site_in_bytes : event.mode == 2 ? site_in_percent : 0;
        return;
    }
    const double value = event.kind == Kind::plot_integer ? static_cast<double>(static_cast<std::int64_t>(event.value))
                         : event.kind == Kind::plot_double
                             ? std::bit_cast<double>(event.value)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(event.value));
    const SiteId plot = event.kind == Kind::cpu_load
                            ? intern({.name = "CPU load: machine", .flags = site_in_percent})
                            : site_named(Query::Type::plot_name, event.key, plot_flags_[event.key]);
    builder_.add(plot, PlotPoint{time_of(event), value});
}

void Translator::take_lock(const Event& event) {
    if (event.kind == Kind::lock_announce) {
        if (locks_.size() == max_live_ids) throw FormatError("it has over 4 million locks");
        locks_[event.id] = {site_of(event)};
        return;
    }
    const auto found = locks_.find(event.id);
    if (found == locks_.end()) return;
    Lock& lock = found->second;
    if (event.kind == Kind::lock_terminate) {
        locks_.erase(found);
    } else if (event.kind == Kind::lock_name) {
        SiteKey key = sites_.at(lock.site);
        key.name = text_;
        lock.site = intern(key, SiteTable::Origin::run_time);
    } else {
        if (event.kind == Kind::lock_obtain && !event.has(shared)) lock.owner = event.thread;
        const std::uint64_t user = event.thread != 0 ? event.thread : lock.owner;
        const LockEvent::Kind kind = event.kind == Kind::lock_wait     ? LockEvent::Kind::waiting
                                     : event.kind == Kind::lock_obtain ? LockEvent::Kind::acquired
                                                                       : LockEvent::Kind::releasing;
        if (user != 0)
            serial_.add(thread(user), time_of(event), LockEvent{event.id, lock.site, kind, event.has(shared)});
    }
}

void Translator::take_memory(const Event& event) {
    const AllocationEvent::Kind kind = event.kind == Kind::alloc  ? AllocationEvent::Kind::alloc
                                       : event.kind == Kind::free ? AllocationEvent::Kind::free
                                                                  : AllocationEvent::Kind::discard;
    if (event.id == 0 && event.kind != Kind::discard) return;
    const std::uint64_t key = event.has(staged) ? pool_ : event.key;
    const SiteId pool = key != 0 ? site_named(Query::Type::string, key, site_in_bytes)
                                 : intern({.name = "heap", .flags = site_in_bytes});
    serial_.add(thread(event.thread), time_of(event), AllocationEvent{event.id, event.value, pool, kind},
                event.has(with_stack) ? serial_stack_ : StackId::none);
}

void Translator::take_section(const Event& event) {
    const std::string label(cut_to(max_label_bytes, std::exchange(text_, {})));
    if (event.kind == Kind::section_setup) {
        categories_[event.value] = label;
        return;
    }
    if (sections_.size() == max_live_ids) throw FormatError("it has over 4 million open sections");
    const auto [entry, is_first] = sections_.try_emplace(event.id);
    if (event.kind == Kind::section_enter) {
        const std::string& category = categories_[event.value];
        intervals_.add(SectionEvent{event.id, static_cast<std::uint32_t>(category.size()), true}, category + label,
                       {.time = time_of(event)});
    } else {
        entry->second = time_of(event);
    }
    if (is_first || !entry->second) return;
    intervals_.add(SectionEvent{event.id}, "", {.time = *entry->second});
    sections_.erase(entry);
}

void Translator::take_gpu(const Event& event) {
    if (event.kind == Kind::gpu_context) gpus_.try_emplace(event.id, builder_, event, time_of(event));
    const auto found = gpus_.find(event.id);
    if (found == gpus_.end()) return;
    GpuReader& gpu = found->second;
    if (event.kind == Kind::gpu_context_name) gpu.name(text_);
    if (event.kind == Kind::gpu_calibration) gpu.calibrate(event, time_of(event));
    if (event.kind == Kind::gpu_sync) gpu.sync(event, time_of(event));
    if (event.kind == Kind::gpu_time) gpu.resolve(event);
    if (event.kind == Kind::gpu_end) gpu.end(event);
    if (event.kind == Kind::gpu_begin)
        gpu.begin(event, time_of(event), site_of(event), (event.thread != 0 ? thread(event.thread) : current()).id());
}

void Translator::take_parameter(const Event& event) {
    if (parameters_.size() == max_declared) return;
    const auto kind = static_cast<Parameter::Kind>(std::min<std::uint64_t>(event.mode, raw(Parameter::Kind::trigger)));
    const bool is_integer = kind == Parameter::Kind::integer;
    const auto index = static_cast<std::uint32_t>(event.id);
    parameters_[index] = {std::string(cut_to(max_label_bytes, names_.text(Query::Type::string, event.key))), kind, 0,
                          is_integer ? INT32_MIN : 0, is_integer ? INT32_MAX : 1};
    set_parameter(index, static_cast<std::int32_t>(event.value));
}

std::optional<std::uint32_t> Translator::parameter_index(const std::string& name) const {
    for (const auto& [index, parameter] : parameters_) {
        if (parameter.name == name) return index;
    }
    return std::nullopt;
}

void Translator::set_parameter(std::uint32_t index, std::int32_t value) {
    Parameter& parameter = parameters_.at(index);
    if (parameter.kind != Parameter::Kind::trigger)
        parameter.value = std::clamp(value, parameter.least, parameter.most);
}

void Translator::take_sample(const Event& event) {
    const auto [address, callers] = code_.take_sample();
    if (event.time == 0) return;
    const std::uint32_t stream = raw(thread(event.thread).id());
    const Time period = std::clamp<Time>(greeting_.welcome.sample_period_ns, 1000, one_second);
    sampling_.hz = static_cast<std::uint32_t>(one_second / period);
    sampling_.is_privileged = sampling_.is_privileged || event.has(waiting);
    event.has(waiting)
        ? builder_.add(Series{BlockType::wait_stacks, stream}, WaitStack{time_of(event), address, callers})
        : builder_.add(Series{BlockType::samples, stream}, Sample{time_of(event), address, callers, period});
}

// Those of other programs are left out, and so are those of a thread that has done nothing else yet.
void Translator::take_switch(const Event& event) {
    using State = ThreadSpan::State;
    const bool is_runnable = event.mode == scheduling::runnable || event.mode == scheduling::ready_on_windows;
    for (const auto& [id, state] :
         {std::pair(event.thread, is_runnable ? State::preempted : State::waiting), {event.id, State::running}}) {
        if (threads_.contains(id))
            spans_.change(thread(id).id(), time_of(event), state, static_cast<std::uint32_t>(event.value));
    }
}

void Translator::take_crash(const Event& event) {
    const std::string_view text = cut_to(max_text_bytes, names_.text(Query::Type::string, event.key));
    // With fibers, Tracy's client overwrites the low half of this time.
    const Time time = std::max(Time{now_}, time_of(event));
    const TrackId track = current().track().id();
    builder_.add(Message{time, track, VISOR_SEVERITY_FATAL, std::string(text)});
    const std::string headline(cut_to(max_label_bytes, text.substr(0, text.find('\n'))));
    builder_.emit(encode_list<Incident>({{Incident::Kind::crash, time, time, track, 0, headline, 0, current().stack}}));
    has_crashed_ = true;
}

// ---- Blocks ----

void Translator::emit_lists() {
    std::vector<Parameter> parameters;
    for (const auto& [index, parameter] : parameters_) {
        parameters.push_back(parameter);
    }
    std::vector<BlockPtr> lists = intervals_.lists(now_);
    lists.insert(lists.end(), {encode_list(tags_), encode_list(parameters), encode_list(serial_.locks.open(now_)),
                               encode_list(fibers_.running(now_)), encode_list(serial_.pools.list())});
    lists.push_back(encode_list(code_.modules()));
    if (sampling_.hz > 0) lists.push_back(encode_list<Sampling>({sampling_}));
    for (const BlockPtr& list : lists_.among(std::move(lists), true)) {
        builder_.emit(list);
    }
}

void Translator::seal() {
    serial_.pools.settle(0);
    serial_.pools.shrink();
    builder_.seal();
    emit_lists();
}

void Translator::finish() {
    serial_.release(max_time);
    serial_.pools.settle(max_time);
    for (auto& [id, gpu] : gpus_) {
        gpu.finish();
    }
    builder_.seal_until(now_);
    emit_lists();
}

}  // namespace visor::tracy_wire

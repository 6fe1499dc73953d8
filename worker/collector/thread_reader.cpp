#include "worker/collector/thread_reader.hpp"

#include <cstring>
#include <utility>

namespace visor {
namespace {

constexpr std::size_t max_hitch_requests = 64;

constexpr bool is_ordered(EventType type) {
    using enum EventType;
    constexpr std::uint32_t ordered = bit_of(fiber) | bit_of(frame) | bit_of(loss) | bit_of(lock) | bit_of(allocation) |
                                      bit_of(span) | bit_of(section) | bit_of(flow) | bit_of(image_row) | bit_of(total);
    return (ordered & bit_of(type)) != 0;
}

template <typename Event>
Event event_at(const Word* head) {
    Event event;
    std::memcpy(static_cast<void*>(&event), head + 1, sizeof event);
    return event;
}

template <typename Event>
std::string_view text_at(const Word* head) {
    return std::string_view(reinterpret_cast<const char*>(head + 1), bytes_after(*head)).substr(Writer::size_of<Event>);
}

}  // namespace

void ThreadReader::look() {
    ended_ = writer_.has_ended();
    writer_.look();
}

std::optional<Ticks> ThreadReader::read(Ticks until) {
    TickLine line = all_.clock.line(base_);
    for (std::span<const Word> words = writer_.unread(); !words.empty(); words = writer_.unread()) {
        while (!words.empty()) {
            const Word word = words.front();
            std::size_t taken = 1;
            if ((word & head_bit) != 0) {
                if (in_recording_ && is_ordered(type_in(word)) && ticks_of(word) > until) return ticks_of(word);
                taken = read_event(words.data(), line);
                if (type_in(word) == EventType::time_base) line = all_.clock.line(base_);
            } else if (in_recording_) {
                taken = read_zones(words, line);
            }
            writer_.consume(taken);
            words = words.subspan(taken);
        }
    }
    return std::nullopt;
}

void ThreadReader::pass_ordered_event() {
    writer_.consume(read_event(writer_.unread().data(), all_.clock.line(base_)));
}

// Returns how many words it took, at least the first.
std::size_t ThreadReader::read_zones(std::span<const Word> words, const TickLine& line) {
    if (const std::size_t taken = stack_ == StackId::none ? track().take(words, line) : 0) return taken;
    const StackId stack = std::exchange(stack_, {});
    const Word word = words.front();
    if ((word & end_bit) != 0) {
        track().end(site_of(word), time_of(word, line));
    } else {
        const Time time = time_of(word, line);
        track().begin(site_of(word), time);
        Annotation* const annotation = stack != StackId::none ? track().annotation(site_of(word), time) : nullptr;
        if (annotation != nullptr) annotation->stack = stack;
    }
    return 1;
}

// Returns its length in words.
std::size_t ThreadReader::read_event(const Word* head, const TickLine& line) {
    const std::size_t words = 1 + words_for(bytes_after(*head));
    const EventType type = type_in(*head);
    if (!in_recording_ && type != EventType::time_base) return words;
    const Time time = time_of(*head, line);
    switch (type) {
        case EventType::time_base:
            rebase(event_at<TimeBaseEvent>(head));
            break;
        case EventType::loss:
            add_loss(event_at<LossEvent>(head), time);
            break;
        case EventType::thread_name:
            all_.builder.name_track(writer_.track(), text_at<ThreadNameEvent>(head));
            break;
        case EventType::zone_text:
        case EventType::zone_name:
        case EventType::zone_value:
        case EventType::zone_color:
            annotate(type, event_at<ZoneTextEvent>(head), text_at<ZoneTextEvent>(head), time);
            break;
        case EventType::fiber:
            all_.fibers.switch_to(seat_, event_at<FiberEvent>(head).fiber, text_at<FiberEvent>(head), time);
            break;
        case EventType::frame:
            all_.frames.add(event_at<FrameEvent>(head), track(), time);
            break;
        case EventType::plot:
            all_.builder.add(event_at<PlotEvent>(head).plot, PlotPoint{time, event_at<PlotEvent>(head).value});
            break;
        case EventType::message:
            all_.builder.add(Message{time, track().id(), event_at<MessageEvent>(head).severity,
                                     std::string(text_at<MessageEvent>(head)), stack_});
            break;
        case EventType::gpu_zone:
            add_gpu_zone(event_at<GpuZoneEvent>(head));
            break;
        case EventType::gpu_semaphore: {
            const auto event = event_at<GpuSemaphoreEvent>(head);
            all_.builder.add(Series{BlockType::gpu_semaphores, raw(event.context)},
                             GpuSemaphore{all_.clock.time_of(event.time), event.use});
            break;
        }
        case EventType::gpu_loss: {
            const auto loss = event_at<GpuLossEvent>(head);
            const Time start = all_.clock.time_of(loss.start);
            all_.builder.add(Gap{start, std::max(start, all_.clock.time_of(loss.end)), {}, loss.context, loss.zones});
            break;
        }
        case EventType::refusal:
            all_.reports.report(Fault::too_many_sites, SiteId::none, track().id(), time);
            all_.builder.count_loss(TrackId::none, {time, time}, 1);
            break;
        case EventType::lock:
            track().count_wait(
                all_.locks.add(event_at<LockEvent>(head), origin(time), all_.pauses.overlap({time, time})));
            break;
        case EventType::allocation:
            if (prefetched_ == 0 || --prefetched_ == 0) prefetch_allocations();
            all_.pools.add(event_at<AllocationEvent>(head), origin(time));
            break;
        case EventType::span:
            all_.intervals.add(event_at<SpanEvent>(head), text_at<SpanEvent>(head), origin(time));
            break;
        case EventType::section:
            all_.intervals.add(event_at<SectionEvent>(head), text_at<SectionEvent>(head), origin(time));
            break;
        case EventType::flow:
            all_.intervals.add(event_at<FlowEvent>(head), origin(time));
            break;
        case EventType::bookmark:
            add_bookmark(event_at<BookmarkEvent>(head), text_at<BookmarkEvent>(head), time);
            break;
        case EventType::image_row:
            add_image_row(event_at<ImageRowEvent>(head), text_at<ImageRowEvent>(head), time);
            break;
        case EventType::total:
            add_total(event_at<TotalEvent>(head), time);
            break;
        case EventType::stack:
            add_stack(head, time);
            break;
    }
    if (type != EventType::stack && type != EventType::time_base) stack_ = StackId::none;
    return words;
}

// A large table of live allocations is in no cache, and its misses cost less together than one by one.
void ThreadReader::prefetch_allocations() {
    constexpr std::size_t cached_bytes = std::size_t{256} << 10;
    constexpr std::size_t reach = 256;
    if (all_.pools.memory_bytes() < cached_bytes) return;
    const std::span<const Word> words = writer_.unread();
    for (std::size_t at = 0; at < std::min(words.size(), reach); ++at) {
        if ((words[at] & head_bit) == 0) continue;
        if (type_in(words[at]) == EventType::allocation) {
            all_.pools.prefetch(event_at<AllocationEvent>(&words[at]));
            ++prefetched_;
        }
        at += words_for(bytes_after(words[at]));
    }
}

void ThreadReader::add_stack(const Word* head, Time time) {
    const TimeRange cost{time, std::max(time, all_.clock.time_of(event_at<StackEvent>(head).taken))};
    stack_ = all_.code.intern(
        {head + 1 + words_for(sizeof(StackEvent)), text_at<StackEvent>(head).size() / sizeof(Word)}, time);
    track().suspend(cost);
    all_.builder.add(Series{BlockType::stack_costs, raw(track().id())}, StackCost{cost.start, cost.end});
}

void ThreadReader::rebase(const TimeBaseEvent& event) {
    base_ = event.ticks;
    in_recording_ = event.generation == all_.generation;
    if (!in_recording_) return;
    if (own_) {
        // A time base opens a thread's first event after a pause, and each one during it.
        for (const TimeRange pause : all_.pauses.recent()) {
            own_->suspend(pause.within({0, all_.clock.time_of(base_)}));
            track().suspend(pause.within({0, all_.clock.time_of(base_)}));
        }
        return;
    }
    own_.emplace(all_.builder, all_.reports, Track{writer_.track(), "", writer_.os_id()}, all_.clock.time_of(base_),
                 writer_.predates(all_.generation));
}

void ThreadReader::annotate(EventType type, const ZoneTextEvent& event, std::string_view text, Time time) {
    Annotation* const annotation = track().annotation(event.site, time);
    if (annotation == nullptr) return;
    if (type == EventType::zone_name) {
        annotation->name = text;
    } else if (type == EventType::zone_value) {
        annotation->value = event.number;
    } else if (type == EventType::zone_color) {
        annotation->color = static_cast<std::uint32_t>(event.number);
    } else {
        add_line(*annotation, text);
    }
}

void ThreadReader::add_loss(const LossEvent& loss, Time time) {
    const TimeRange range{std::min(all_.clock.time_of(loss.start), time), time};
    const std::uint64_t counted = std::min(counted_early_, loss.events);
    counted_early_ -= counted;
    all_.builder.add(Gap{range.start, range.end, track().id(), {}, loss.events - counted});
    if ((loss.types & bit_of(EventType::frame)) != 0) all_.frames.forget_open_frames();
    if ((loss.types & bit_of(EventType::lock)) != 0) all_.locks.cut_all(range.start);
    if ((loss.types & bit_of(EventType::allocation)) != 0) all_.pools.doubt();
    all_.intervals.lose(loss.types, range.start);
    if ((loss.types & bit_of(EventType::fiber)) == 0) {
        track().lose(range, loss.closed, loss.opened);
        return;
    }
    // The counts are then sums over several tracks, and say nothing of any one.
    all_.reports.doubt_nesting();
    track().lose(range, UINT32_MAX, 0);
    own_->lose(range, UINT32_MAX, 0);
    all_.fibers.switch_to(seat_, loss.fiber, "", time);
    track().lose(range, UINT32_MAX, 0);
}

void ThreadReader::add_gpu_zone(const GpuZoneEvent& event) {
    const ClockMap& clock = all_.clock;
    // An inferred position can lie a little ahead of now. Its length is right all the same.
    const Time length = std::clamp<Time>(raw(event.end) - raw(event.start), 0, clock.time_of(event.end));
    const Time end = clock.time_of(event.end);
    all_.builder.add(event.context, {event.site, end - length, end, std::clamp<Time>(event.self_ns, 0, length),
                                     event.depth, event.recorded_on, clock.time_of(event.recorded_at),
                                     event.submitted_on, clock.time_of(event.submitted_at), event.work});
}

void ThreadReader::add_bookmark(const BookmarkEvent& event, std::string_view text, Time time) {
    all_.builder.add(Bookmark{time, std::string(text), event.asks_for_hitch});
    if (event.asks_for_hitch && all_.hitch_requests.size() < max_hitch_requests) all_.hitch_requests.push_back(time);
}

void ThreadReader::add_total(const TotalEvent& event, Time time) {
    const auto length = [](double ms) {
        return ms > 0 ? static_cast<Time>(std::min(ms * 1e6, static_cast<double>(FrameTotal::longest))) : 0;
    };
    if (const std::optional<Time> within = all_.frames.time_in_frame(event.frames_ago, time))
        all_.builder.add(FrameTotal{*within, event.site, event.calls, length(event.self_ms), length(event.total_ms)});
}

void ThreadReader::add_image_row(const ImageRowEvent& event, std::string_view pixels, Time time) {
    static_assert(max_image_side == FrameImage::max_side);
    // A thread gives up an image at its first dropped row, so the rows before this one are here.
    const std::size_t width = pixels.size() / sizeof(PackedPixel);
    image_.resize((event.row + 1) * width);
    std::memcpy(&image_[event.row * width], pixels.data(), pixels.size());
    if (event.row + 1 < event.rows) return;
    if (const std::optional<Time> within = all_.frames.time_in_frame(event.frames_ago, time)) {
        all_.builder.add(compress_image(*within, image_, static_cast<std::uint32_t>(width)));
    }
    image_ = std::vector<PackedPixel>();
}

void ThreadReader::count_unreported_loss() {
    const LossEvent loss = writer_.unreported_loss();
    if (!own_ || loss.events <= counted_early_) return;
    all_.builder.count_loss(track().id(), {all_.clock.time_of(loss.start), all_.clock.now()},
                            loss.events - counted_early_);
    counted_early_ = loss.events;
}

void ThreadReader::finish() {
    const Time now = all_.clock.now();
    if (LossEvent loss = writer_.unreported_loss(); loss.events > 0 && own_) {
        loss.closed = UINT32_MAX;
        // Nor does it say what was lost.
        loss.types = bit_of(EventType::allocation);
        add_loss(loss, now);
    }
    if (!ended_ || !own_) return;
    all_.fibers.switch_to(seat_, 0, "", now);
    own_->close(now);
}

}  // namespace visor

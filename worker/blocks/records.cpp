#include "worker/blocks/records.hpp"

#include "worker/blocks/image_codec.hpp"

namespace visor {
namespace {

// fields() names a record's fields once, for both of these.
struct Writing {
    // Enough for the numbers between two texts of any record.
    static constexpr std::size_t room = 256;

    ByteWriter& out;
    std::uint8_t*& at;  // ahead of `out`, so that it can stay in a register

    template <typename Value>
    void number(Value value, std::uint64_t /*most*/ = 0) {
        at = put_number(at, static_cast<std::uint64_t>(value));
    }
    void time(Time value, Time near) { number(zigzag(value - near)); }
    void near(std::uint64_t value, std::uint64_t other) { number(zigzag(static_cast<std::int64_t>(value - other))); }
    void integer(std::int32_t value) { number(zigzag(value)); }
    template <typename Item>
    void count(const std::vector<Item>& items, std::size_t /*most*/) {
        number(items.size());
    }
    void require(bool /*holds*/) {}
    void real(double value) { at = std::copy_n(reinterpret_cast<const std::uint8_t*>(&value), sizeof value, at); }
    void text(const std::string& value) {
        out.commit(at);
        out.text(value);
        at = out.room(room);
    }
};

template <typename Value>
constexpr std::uint64_t most_of = sizeof(Value) == 8 ? max_time : UINT32_MAX;
template <>
constexpr std::uint64_t most_of<bool> = 1;
template <>
constexpr std::uint64_t most_of<ZoneState> = raw(ZoneState::cut);

struct Reading {
    ByteReader& in;

    template <typename Value>
    void number(Value& value, std::uint64_t most = most_of<Value>) {
        value = in.as<Value>(most);
    }
    void time(Time& value, Time near) {
        const std::int64_t difference = in.signed_number();
        if (difference < -near || difference > max_time - near) ByteReader::out_of_range();
        value = near + difference;
    }
    void near(std::uint64_t& value, std::uint64_t other) {
        value = other + static_cast<std::uint64_t>(in.signed_number());
    }
    void integer(std::int32_t& value) { value = static_cast<std::int32_t>(in.signed_number()); }
    template <typename Item>
    void count(std::vector<Item>& items, std::size_t most) {
        items.resize(in.number(most));
    }
    void require(bool holds) {
        if (!holds) throw FormatError("a record contradicts itself");
    }
    void real(double& value) { value = in.real(); }
    void text(std::string& value) { value = in.text(); }
};

void fields(auto io, Frame& frame, const Frame& previous) {
    io.time(frame.start, previous.end);
    io.time(frame.end, frame.start);
    io.number(frame.number);
    io.number(frame.waited);
    io.number(frame.track);
}

void fields(auto io, GpuZone& zone, const GpuZone& previous) {
    io.time(zone.start, previous.start);
    io.time(zone.end, zone.start);
    io.time(zone.self, std::max<Time>(0, zone.end - zone.start));
    io.number(zone.site);
    io.number(zone.depth);
    io.number(zone.recorded_on);
    io.time(zone.recorded_at, previous.recorded_at);
    io.number(zone.submitted_on);
    io.time(zone.submitted_at, previous.submitted_at);
    io.number(zone.work.draws);
    io.number(zone.work.dispatches);
    io.number(zone.work.transfers);
    io.number(zone.work.barriers);
}

void fields(auto io, GpuSemaphore& semaphore, const GpuSemaphore& previous) {
    io.time(semaphore.time, previous.time);
    io.near(semaphore.use.semaphore, previous.use.semaphore);
    io.near(semaphore.use.value, previous.use.value);
    io.number(semaphore.use.name);
    io.number(semaphore.use.signals);
}

void fields(auto io, PlotPoint& point, const PlotPoint& previous) {
    io.time(point.time, previous.time);
    io.real(point.value);
}

void fields(auto io, Message& message, const Message& previous) {
    io.time(message.time, previous.time);
    io.number(message.track);
    io.number(message.severity, VISOR_SEVERITY_FATAL);
    io.text(message.text);
    io.number(message.stack);
}

void fields(auto io, Gap& gap, const Gap& previous) {
    io.time(gap.start, previous.start);
    io.time(gap.end, gap.start);
    io.number(gap.track);
    io.number(gap.context);
    io.number(gap.events);
}

void fields(auto io, LockUse& use, const LockUse& previous) {
    io.time(use.start, previous.start);
    io.time(use.acquired, use.start);
    io.time(use.end, use.acquired);
    io.require(use.start <= use.acquired && use.acquired <= use.end);
    io.near(use.lock, previous.lock);
    io.number(use.site);
    io.number(use.track);
    io.number(use.zone);
    io.number(use.blocker);
    io.number(use.blocker_zone);
    io.number(use.shared);
    io.number(use.obtained);
    io.number(use.contended);
    io.number(use.state);
}

void fields(auto io, MemoryEvent& event, const MemoryEvent& previous) {
    Allocation& allocation = event.allocation;
    io.time(event.time, previous.time);
    io.number(event.kind, raw(MemoryEvent::Kind::live));
    io.near(allocation.address, previous.allocation.address);
    io.number(allocation.size);
    io.time(allocation.allocated, event.time);
    io.number(allocation.track);
    io.number(allocation.zone);
    io.number(allocation.stack);
}

void fields(auto io, Span& span, const Span& previous) {
    io.time(span.start, previous.start);
    io.time(span.end, span.start);
    io.near(span.id, previous.id);
    io.number(span.site);
    io.number(span.began_on);
    io.number(span.ended_on);
    io.number(span.state);
    io.text(span.text);
}

void fields(auto io, Flow& flow, const Flow& previous) {
    io.time(flow.start, previous.start);
    io.time(flow.began, flow.start);
    io.time(flow.end, flow.began);
    io.require(flow.start <= flow.began && flow.began <= flow.end);
    io.near(flow.id, previous.id);
    io.near(flow.group, previous.group);
    io.number(flow.site);
    io.number(flow.submitted_on);
    io.number(flow.ran_on);
    io.number(flow.state);
}

void fields(auto io, Await& await, const Await& previous) {
    io.time(await.time, previous.time);
    io.number(await.track);
    io.near(await.id, previous.id);
    io.number(await.is_group);
}

void fields(auto io, FiberRun& run, const FiberRun& previous) {
    io.time(run.start, previous.start);
    io.time(run.end, run.start);
    io.number(run.fiber);
    io.number(run.thread);
    io.number(run.state);
}

void fields(auto io, Section& section, const Section& previous) {
    io.time(section.start, previous.start);
    io.time(section.end, section.start);
    io.near(section.id, previous.id);
    io.number(section.state);
    io.text(section.category);
    io.text(section.label);
}

void fields(auto io, Pause& pause, const Pause& previous) {
    io.time(pause.start, previous.start);
    io.time(pause.end, pause.start);
    io.number(pause.state);
}

void fields(auto io, Bookmark& bookmark, const Bookmark& previous) {
    io.time(bookmark.time, previous.time);
    io.text(bookmark.text);
    io.number(bookmark.asks_for_hitch);
}

void fields(auto io, FrameTotal& total, const FrameTotal& previous) {
    io.time(total.time, previous.time);
    io.number(total.site);
    io.number(total.calls);
    io.number(total.self, FrameTotal::longest);
    io.number(total.total, FrameTotal::longest);
}

void fields(auto io, FrameImage& image, const FrameImage& previous) {
    io.time(image.time, previous.time);
    io.number(image.width, FrameImage::max_side);
    io.number(image.height, FrameImage::max_side);
    io.text(image.bc1);
    io.require(!image.bc1.empty() && image.bc1.size() == bc1_bytes(image.width, image.height));
}

void fields(auto io, Cause& cause) {
    io.number(cause.kind, raw(Cause::Kind::other));
    io.number(cause.site);
    io.number(cause.route, raw(Cause::Route::meanwhile));
    io.number(cause.route_site);
    io.number(cause.track);
    io.text(cause.place);
    io.number(cause.time);
    io.number(cause.typical);
    io.number(cause.allocations);
    io.number(cause.typical_allocations);
}

void fields(auto io, Hitch& hitch, const Hitch& previous) {
    io.time(hitch.start, previous.start);
    io.time(hitch.end, hitch.start);
    io.number(hitch.set);
    io.number(hitch.frame_number);
    io.number(hitch.slow_frames);
    io.number(hitch.on_gpu);
    io.number(hitch.requested);
    io.number(hitch.length);
    io.number(hitch.typical);
    io.count(hitch.causes, Hitch::max_causes);
    for (Cause& cause : hitch.causes) {
        fields(io, cause);
    }
}

template <typename Pair>
requires std::is_same_v<Pair, HostFact> || std::is_same_v<Pair, Tag>
void fields(auto io, Pair& pair, const Pair& /*previous*/) {
    io.text(pair.name);
    io.text(pair.value);
}

void fields(auto io, Parameter& parameter, const Parameter& /*previous*/) {
    io.text(parameter.name);
    io.number(parameter.kind, raw(Parameter::Kind::trigger));
    io.integer(parameter.value);
    io.integer(parameter.least);
    io.integer(parameter.most);
    io.require(parameter.least <= parameter.value && parameter.value <= parameter.most);
}

void fields(auto io, ZoneBudget& budget, const ZoneBudget& /*previous*/) {
    io.text(budget.name);
    io.number(budget.limit_ns);
}

void fields(auto io, Pool& pool, const Pool& /*previous*/) {
    io.number(pool.site);
    io.number(pool.bytes, UINT64_MAX);
    io.number(pool.allocations);
    io.number(pool.peak_bytes, UINT64_MAX);
    io.number(pool.in_doubt);
}

void fields(auto io, Incident& incident, const Incident& previous) {
    io.time(incident.start, previous.start);
    io.time(incident.end, incident.start);
    io.number(incident.kind, raw(Incident::Kind::stall));
    io.number(incident.track);
    io.number(incident.signal);
    io.text(incident.signal_name);
    io.number(incident.address, UINT64_MAX);
    io.number(incident.stack);
}

void fields(auto io, TimeRange& range, const TimeRange& previous) {
    io.time(range.start, previous.start);
    io.time(range.end, range.start);
}

void fields(auto io, Note& note, const Note& previous) {
    io.time(note.start, previous.start);
    io.time(note.end, note.start);
    io.text(note.text);
}

void fields(auto io, Sample& sample, const Sample& previous) {
    io.time(sample.time, previous.time);
    io.number(sample.address);
    io.number(sample.callers);
    io.time(sample.period, previous.period);
}

void fields(auto io, WaitStack& wait, const WaitStack& previous) {
    io.time(wait.time, previous.time);
    io.number(wait.address);
    io.number(wait.callers);
}

void fields(auto io, ThreadSpan& span, const ThreadSpan& previous) {
    io.time(span.start, previous.end);
    io.time(span.end, span.start);
    io.number(span.state, raw(ThreadSpan::State::preempted));
    io.number(span.core);
}

void fields(auto io, StackCost& cost, const StackCost& previous) {
    io.time(cost.start, previous.end);
    io.time(cost.end, cost.start);
}

void fields(auto io, Module& module, const Module& /*previous*/) {
    io.text(module.path);
    io.text(module.build_id);
    io.text(module.debug_file);
    io.number(module.bias, UINT64_MAX);
    io.number(module.machine, raw(Module::Machine::other));
}

void fields(auto io, Sampling& sampling, const Sampling& /*previous*/) {
    io.number(sampling.hz);
    io.number(sampling.is_privileged);
    io.text(sampling.problem);
}

void fields(auto io, StackNode& node, const StackNode& /*previous*/) {
    io.number(node.caller);
    io.number(node.address);
}

void fields(auto io, CodeLocation& location, const CodeLocation& /*previous*/) {
    io.number(location.address);
    io.number(location.symbol);
    io.text(location.image);
    io.count(location.frames, CodeLocation::max_frames);
    for (SourceFrame& frame : location.frames) {
        io.text(frame.function);
        io.text(frame.file);
        io.number(frame.line);
    }
}

void fields(auto io, SymbolCode& code, const SymbolCode& /*previous*/) {
    io.number(code.symbol);
    io.text(code.bytes);
    io.require(code.bytes.size() <= SymbolCode::max_bytes);
}

}  // namespace

BlockPtr RecordEncoder::block(Compressor* compressor) const {
    ByteWriter out;
    write_column(out, column_.bytes(), Texture::repetitive, compressor);
    return std::make_shared<const Block>(series_, empty() ? TimeRange{} : range_, count_, out.bytes());
}

template <typename Kind>
[[gnu::flatten]] void RecordCodec<Kind>::write(ByteWriter& out, const Kind& record, const Kind& previous) {
    std::uint8_t* at = out.room(Writing::room);
    // Writing changes nothing.
    fields(Writing{out, at}, const_cast<Kind&>(record), previous);
    out.commit(at);
}

template <typename Kind>
std::vector<Kind> RecordCodec<Kind>::decode(const Block& block) {
    if (block.header().count > RecordEncoder::max_records) ByteReader::out_of_range();
    ByteReader payload(block.payload());
    const Bytes column = read_column(payload);
    ByteReader in(column);
    std::vector<Kind> records(block.header().count);
    const Kind zero{};
    const Kind* previous = &zero;
    for (Kind& record : records) {
        fields(Reading{in}, record, *previous);
        const TimeRange range = range_of(record);
        if (range.length() < 0 || !block.range().contains(range)) throw FormatError("a record lies outside its block");
        previous = &record;
    }
    const auto start = [](const Kind& record) { return range_of(record).start; };
    if (!std::ranges::is_sorted(records, {}, start)) std::ranges::stable_sort(records, {}, start);
    return records;
}

#define VISOR_CODEC(Kind, type) template struct RecordCodec<Kind>;
VISOR_RECORD_KINDS(VISOR_CODEC)
#undef VISOR_CODEC

}  // namespace visor

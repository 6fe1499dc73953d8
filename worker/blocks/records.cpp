#include "worker/blocks/records.hpp"

namespace visor {
namespace {

// fields() names a record's fields once, for both of these.
struct Writing {
    ByteWriter& out;

    template <typename Value>
    void number(Value value, std::uint64_t /*most*/ = 0) {
        out.number(static_cast<std::uint64_t>(value));
    }
    void time(Time value, Time near) { out.signed_number(value - near); }
    void real(double value) { out.real(value); }
    void text(const std::string& value) { out.text(value); }
};

struct Reading {
    ByteReader& in;

    template <typename Value>
    void number(Value& value, std::uint64_t most = sizeof(Value) == 8 ? max_time : UINT32_MAX) {
        value = in.as<Value>(most);
    }
    void time(Time& value, Time near) {
        const std::int64_t difference = in.signed_number();
        if (difference < -near || difference > max_time - near) ByteReader::out_of_range();
        value = near + difference;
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
}

void fields(auto io, Gap& gap, const Gap& previous) {
    io.time(gap.start, previous.start);
    io.time(gap.end, gap.start);
    io.number(gap.track);
    io.number(gap.context);
    io.number(gap.events);
}

}  // namespace

void RecordEncoder::add(Record record) {
    std::visit(
        [this]<typename Kind>(Kind& next) {
            if (count_++ == 0) previous_ = Kind{};
            fields(Writing{column_}, next, std::get<Kind>(previous_));
            const TimeRange range = range_of(next);
            range_ = {std::min(range_.start, range.start), std::max(range_.end, range.end)};
        },
        record);
    previous_ = std::move(record);
}

BlockPtr RecordEncoder::block(Compressor* compressor) const {
    ByteWriter out;
    write_column(out, column_.bytes(), Texture::repetitive, compressor);
    return std::make_shared<const Block>(series_, range_, count_, out.bytes());
}

template <typename Kind>
std::vector<Kind> decode_records(const Block& block) {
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

template std::vector<Frame> decode_records(const Block&);
template std::vector<GpuZone> decode_records(const Block&);
template std::vector<PlotPoint> decode_records(const Block&);
template std::vector<Message> decode_records(const Block&);
template std::vector<Gap> decode_records(const Block&);

}  // namespace visor

// Blocks of frames, GPU zones, plot points, messages or gaps: each a list of records.
#pragma once

#include <variant>

#include "worker/blocks/columns.hpp"

namespace visor {

// To add a kind: a BlockType, an entry here, and its range_of() and fields().
using Record = std::variant<Frame, GpuZone, PlotPoint, Message, Gap>;

template <typename Interval>
TimeRange range_of(const Interval& record) {
    return {record.start, record.end};
}
inline TimeRange range_of(const PlotPoint& point) {
    return {point.time, point.time};
}
inline TimeRange range_of(const Message& message) {
    return {message.time, message.time};
}

// The block that one series is filling. Records may come in any order of time.
class RecordEncoder {
public:
    explicit RecordEncoder(Series series) : series_(series) {}

    // All are of the series' kind. Times are from 0 to max_time.
    void add(Record record);

    bool empty() const { return count_ == 0; }
    bool full() const { return count_ == max_records || column_.size() >= full_bytes; }
    std::size_t memory_bytes() const { return sizeof *this + column_.capacity(); }

    BlockPtr block(Compressor* compressor) const;

    static constexpr std::uint32_t max_records = 4096;

private:
    static constexpr std::size_t full_bytes = std::size_t{128} << 10;

    Series series_;
    TimeRange range_{max_time, 0};
    std::uint32_t count_ = 0;
    Record previous_;
    ByteWriter column_;
};

// In order of start.
template <typename Kind>
std::vector<Kind> decode_records(const Block& block);

}  // namespace visor

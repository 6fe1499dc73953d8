// All blocks but the zones' and the tables': each is a list of records of one kind.
#pragma once

#include "worker/blocks/columns.hpp"
#include "worker/blocks/record_kinds.hpp"

namespace visor {

// The uses of locks are two series, since most questions concern only the few contended ones.
constexpr Series quiet_locks{BlockType::locks, 0};
constexpr Series contended_locks{BlockType::locks, 1};

template <typename Kind>
constexpr Series code_series{BlockType::code, raw(block_type_of<Kind>())};

template <typename Kind>
TimeRange range_of(const Kind& record) {
    if constexpr (requires { record.start + record.end; }) {
        return {record.start, record.end};
    } else if constexpr (requires { record.time; }) {
        return {record.time, record.time};
    } else {
        return {};
    }
}

template <typename Kind>
struct RecordCodec {
    static void write(ByteWriter& out, const Kind& record, const Kind& previous);
    static std::vector<Kind> decode(const Block& block);
};

// In order of start.
template <typename Kind>
std::vector<Kind> decode_records(const Block& block) {
    return RecordCodec<Kind>::decode(block);
}

// The block that one series is filling. Records may come in any order of time.
class RecordEncoder {
public:
    static constexpr std::uint32_t max_records = 4096;

    explicit RecordEncoder(Series series) : series_(series) {}

    // All are of one kind. Times are from 0 to max_time.
    template <typename Kind>
    void add(const Kind& record) {
        Kind& previous = count_++ == 0 ? previous_.emplace<Kind>() : std::get<Kind>(previous_);
        RecordCodec<Kind>::write(column_, record, previous);
        const TimeRange range = range_of(record);
        range_ = {std::min(range_.start, range.start), std::max(range_.end, range.end)};
        previous = record;
    }

    bool empty() const { return count_ == 0; }
    bool full() const { return count_ == max_records || column_.size() >= full_bytes; }
    std::size_t memory_bytes() const { return sizeof *this + column_.capacity(); }

    BlockPtr block(Compressor* compressor) const;

private:
    static constexpr std::size_t full_bytes = std::size_t{128} << 10;

    Series series_;
    TimeRange range_{max_time, 0};
    std::uint32_t count_ = 0;
    AnyRecord previous_;
    ByteWriter column_;
};

// Of up to max_records.
template <typename Kind>
BlockPtr encode_records(Series series, const std::vector<Kind>& records, Compressor* compressor = nullptr) {
    RecordEncoder encoder(series);
    for (const Kind& record : records) {
        encoder.add(record);
    }
    return encoder.block(compressor);
}

// A list replaces the previous one of its kind. For a kind of event, it has those that are still open.
template <typename Kind>
BlockPtr encode_list(const std::vector<Kind>& records) {
    return encode_records({BlockType::list, raw(block_type_of<Kind>())}, records);
}

}  // namespace visor

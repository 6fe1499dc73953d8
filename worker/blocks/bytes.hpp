// The numbers and strings that payloads are made of.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <string_view>

#include "worker/blocks/block.hpp"

namespace visor {

// Takes up to 10 bytes, and returns their end.
inline std::uint8_t* put_number(std::uint8_t* at, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        *at++ = static_cast<std::uint8_t>(value | 0x80);
    }
    *at++ = static_cast<std::uint8_t>(value);
    return at;
}

constexpr std::uint64_t zigzag(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1 ^ (value >> 63);
}

class ByteWriter {
public:
    ByteSpan bytes() const { return {buffer_.data(), size_}; }
    std::size_t size() const { return size_; }
    std::size_t capacity() const { return buffer_.size(); }
    void clear() { size_ = 0; }

    // For writing up to `count` bytes in place. Pass the end of what was written to commit().
    std::uint8_t* room(std::size_t count) {
        if (size_ + count >= buffer_.size()) buffer_.resize(std::max(size_ + count + 1, buffer_.size() * 2));
        return buffer_.data() + size_;
    }
    void commit(const std::uint8_t* end) { size_ = static_cast<std::size_t>(end - buffer_.data()); }

    void byte(std::uint64_t value) {
        *room(1) = static_cast<std::uint8_t>(value);
        ++size_;
    }
    void number(std::uint64_t value) { commit(put_number(room(10), value)); }
    void signed_number(std::int64_t value) { number(zigzag(value)); }
    void real(double value) { append(&value, sizeof value); }
    void text(std::string_view text) {
        number(text.size());
        append(text.data(), text.size());
    }
    void section(ByteSpan bytes) {
        number(bytes.size());
        append(bytes.data(), bytes.size());
    }

private:
    void append(const void* data, std::size_t count) {
        std::copy_n(static_cast<const std::uint8_t*>(data), count, room(count));
        size_ += count;
    }

    Bytes buffer_;
    std::size_t size_ = 0;
};

// Each call throws FormatError rather than read past the end or return a value out of range.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    bool done() const { return at_ == end_; }

    std::uint8_t byte() { return *take(1); }
    std::uint64_t number(std::uint64_t most = UINT64_MAX) {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::uint64_t next = byte();
            value |= (next & 0x7F) << shift;
            if (next < 0x80) return value <= most ? value : out_of_range();
        }
        out_of_range();
    }
    std::int64_t signed_number() {
        const std::uint64_t value = number();
        return static_cast<std::int64_t>(value >> 1 ^ -(value & 1));
    }
    template <typename Small>
    Small as(std::uint64_t most = UINT32_MAX) {
        return static_cast<Small>(number(most));
    }
    Time length(Time most = max_time) { return static_cast<Time>(number(most)); }
    double real() {
        double value = 0;
        std::memcpy(&value, take(sizeof value), sizeof value);
        return value;
    }
    ByteSpan section() {
        const std::size_t count = number();
        return {take(count), count};
    }
    std::string text() {
        const ByteSpan bytes = section();
        return {bytes.begin(), bytes.end()};
    }

    [[noreturn]] static std::uint64_t out_of_range() { throw FormatError("a block holds a number out of range"); }

private:
    const std::uint8_t* take(std::size_t count) {
        if (count > static_cast<std::size_t>(end_ - at_)) throw FormatError("a block's contents end early");
        at_ += count;
        return at_ - count;
    }

    const std::uint8_t* at_;
    const std::uint8_t* end_;
};

}  // namespace visor

// The bytes of another tool's trace, a stretch at a time, and decompressed if they are zstd's.
#pragma once

#include <functional>

#include "worker/blocks/block.hpp"

struct ZSTD_DCtx_s;

namespace visor {

class TraceInput {
public:
    // So many bytes after the end of ahead() may be read, as the JSON parser needs.
    static constexpr std::size_t padding = 64;

    // `on_read` is told each part of `file` that is done with, and may throw.
    TraceInput(ByteSpan file, std::function<void(ByteSpan)> on_read);

    std::string_view ahead() const { return {buffer_.data() + start_, end_ - start_}; }
    void skip(std::size_t bytes) { start_ += bytes; }
    // These two end the life of earlier views, and return false at the end of the input.
    bool extend();
    bool extend_to(std::size_t bytes);

    // Why the input ended before its time, if it did.
    const std::string& fault() const { return fault_; }

private:
    std::size_t decompress(std::span<char> room);
    void take(std::size_t bytes);

    ByteSpan rest_;
    std::function<void(ByteSpan)> on_read_;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
    bool is_within_frame_ = false;
    std::string fault_;
    std::string buffer_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
};

}  // namespace visor

#include "worker/foreign/trace_input.hpp"

#include <cstring>

#include <zstd.h>

namespace visor {

TraceInput::TraceInput(ByteSpan file, std::function<void(ByteSpan)> on_read)
    : rest_(file),
      on_read_(std::move(on_read)),
      zstd_(ZSTD_isFrame(file.data(), file.size()) != 0 ? ZSTD_createDCtx() : nullptr, ZSTD_freeDCtx) {}

void TraceInput::take(std::size_t bytes) {
    const ByteSpan taken = rest_.first(bytes);
    rest_ = rest_.subspan(bytes);
    on_read_(taken);
}

std::size_t TraceInput::decompress(std::span<char> room) {
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    while (out.pos == 0 && fault_.empty() && (is_within_frame_ || !rest_.empty())) {
        ZSTD_inBuffer in{rest_.data(), rest_.size(), 0};
        const std::size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
        is_within_frame_ = result != 0;
        if (ZSTD_isError(result) != 0) {
            fault_ = std::string("its zstd data cannot be read to the end: ") + ZSTD_getErrorName(result);
        } else if (rest_.empty() && out.pos == 0 && is_within_frame_) {
            fault_ = "its zstd data is cut short";
        }
        take(in.pos);
    }
    return out.pos;
}

bool TraceInput::extend() {
    constexpr std::size_t stretch = std::size_t{256} << 10;
    buffer_.erase(0, start_);
    end_ -= std::exchange(start_, 0);
    buffer_.resize(end_ + (zstd_ ? stretch : std::min(stretch, rest_.size())) + padding);
    const std::span<char> room(buffer_.data() + end_, buffer_.size() - padding - end_);
    std::size_t added = room.size();
    if (zstd_) {
        added = decompress(room);
    } else {
        std::copy_n(reinterpret_cast<const char*>(rest_.data()), added, room.data());
        take(added);
    }
    end_ += added;
    return added > 0;
}

bool TraceInput::extend_to(std::size_t bytes) {
    while (ahead().size() < bytes) {
        if (!extend()) return false;
    }
    return true;
}

}  // namespace visor

// A column is a run of bytes in a payload, stored as it is or compressed.
#pragma once

#include <memory>

#include "worker/blocks/bytes.hpp"

struct ZSTD_CCtx_s;

namespace visor {

constexpr std::size_t max_column_bytes = std::size_t{2} << 20;

// What a column's bytes are like, which decides how much work is worth spending on them.
enum class Texture : std::uint8_t {
    repetitive,  // sequences recur
    skewed,      // some values are common, but no sequence recurs
    noise,
};

// For one thread at a time.
class Compressor {
public:
    explicit Compressor(int level = 1);

    // Valid until the next call. Empty if compression would gain nothing.
    ByteSpan compress(ByteSpan bytes, Texture texture);

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    int level_;
    Bytes output_;
};

// With no compressor, the bytes are stored as they are.
void write_column(ByteWriter& out, ByteSpan bytes, Texture texture, Compressor* compressor);
Bytes read_column(ByteReader& in);

}  // namespace visor

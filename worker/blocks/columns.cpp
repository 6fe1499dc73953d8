#include "worker/blocks/columns.hpp"

#include <mutex>

#include <new>

#include <zstd.h>

namespace visor {
namespace {

enum class Codec : std::uint8_t { none, zstd };

constexpr std::size_t least_worth_compressing = 64;

}  // namespace

Compressor::Compressor(int level) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx), level_(level) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
}

ByteSpan Compressor::compress(ByteSpan bytes, Texture texture) {
    if (texture == Texture::noise || bytes.size() < least_worth_compressing) return {};
    // The lowest level gives up on matches at once, which leaves only the Huffman coding of literals.
    const int level = texture == Texture::skewed ? ZSTD_minCLevel() : level_;
    ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
    if (output_.size() < bytes.size()) output_.resize(bytes.size());
    const std::size_t size = ZSTD_compress2(context_.get(), output_.data(), bytes.size(), bytes.data(), bytes.size());
    return ZSTD_isError(size) ? ByteSpan() : ByteSpan(output_).first(size);
}

void write_column(ByteWriter& out, ByteSpan bytes, Texture texture, Compressor* compressor) {
    const ByteSpan compressed = compressor != nullptr ? compressor->compress(bytes, texture) : ByteSpan();
    out.byte(raw(compressed.empty() ? Codec::none : Codec::zstd));
    out.section(compressed.empty() ? bytes : compressed);
}

namespace {

// Making a context takes longer than decoding a small block, so they are kept: as many as were ever in use at once.
std::size_t decompress(Bytes& bytes, ByteSpan stored) {
    using Context = std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>;
    static std::mutex mutex;
    static auto& spare = *new std::vector<Context>;  // blocks are read during exit too
    Context context(nullptr, ZSTD_freeDCtx);
    if (const std::lock_guard lock(mutex); !spare.empty()) {
        context = std::move(spare.back());
        spare.pop_back();
    }
    if (!context) context.reset(ZSTD_createDCtx());
    if (!context) throw std::bad_alloc();
    const std::size_t size =
        ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), stored.data(), stored.size());
    const std::lock_guard lock(mutex);
    spare.push_back(std::move(context));
    return size;
}

}  // namespace

Bytes read_column(ByteReader& in) {
    const Codec codec{in.byte()};
    const ByteSpan stored = in.section();
    if (stored.size() > max_column_bytes) throw FormatError("a block has a column of over 2 MB");
    if (codec == Codec::none) return {stored.begin(), stored.end()};
    if (codec != Codec::zstd) throw FormatError("a block is compressed in an unknown way");
    const std::uint64_t size = ZSTD_getFrameContentSize(stored.data(), stored.size());
    if (size > max_column_bytes) throw FormatError("a block's compressed data has no size within the limit");
    Bytes bytes(size);
    if (decompress(bytes, stored) != size) {
        throw FormatError("a block's compressed data is damaged");
    }
    return bytes;
}

}  // namespace visor

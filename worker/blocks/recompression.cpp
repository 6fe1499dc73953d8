#include "worker/blocks/recompression.hpp"

namespace visor {

BlockPtr recompress(const BlockPtr& block, Compressor& compressor) {
    ByteReader in(block->payload());
    ByteWriter out;
    if (block->series().type == BlockType::zones) {
        // The edges, the sites, the summaries; the widest strip, the outline; the depth.
        for (const bool is_section : {true, true, true, false, true, false}) {
            is_section ? out.section(in.section()) : out.number(in.number());
        }
    }
    while (!in.done()) {
        write_column(out, read_column(in), Texture::repetitive, &compressor);
    }
    if (out.size() >= block->payload().size()) return block;
    return std::make_shared<const Block>(block->series(), block->range(), block->header().count, out.bytes());
}

}  // namespace visor

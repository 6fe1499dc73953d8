// The targets that read a file.

#include <cstring>

#include "tests/fuzz/targets.hpp"
#include "tests/support/open_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/worker/foreign/fuchsia_example.hpp"
#include "worker/file/signature.hpp"
#include "worker/foreign/import.hpp"

namespace visor::fuzz {

std::string with_mended_blocks(std::string_view input, std::size_t offset) {
    struct Fields {
        BlockType type;
        std::uint16_t version;
        std::uint32_t stream;
        Time start;
        Time end;
        std::uint32_t count;
        std::uint32_t size;
    } fields{};
    std::string mended(input.substr(0, offset));
    for (input.remove_prefix(mended.size()); input.size() >= BlockHeader::size;) {
        std::memcpy(&fields, input.data(), sizeof fields);
        const std::string_view payload = input.substr(BlockHeader::size, fields.size);
        const Block block({fields.type, fields.stream}, {fields.start, fields.end}, fields.count, bytes_in(payload));
        mended.append(block.stored().begin(), block.stored().end());
        input.remove_prefix(BlockHeader::size + payload.size());
    }
    return mended.append(input);
}

void capture_file(std::string_view input) {
    static const ScratchFolder folder;
    write_file(folder / "input.visor", with_mended_blocks(input, file_signature.size()));
    SnapshotPtr snapshot;
    try {
        snapshot = open_capture(folder / "input.visor");
    } catch (const std::runtime_error&) {
        return;
    }
    ask_everything(snapshot);
}

void chrome_trace(std::string_view input) {
    const auto snapshot = std::make_shared<Snapshot>();
    Progress progress;
    try {
        import_trace(
            bytes_in(input), [](ByteSpan) {}, *snapshot, progress);
    } catch (const FormatError&) {
        throw;
    } catch (const std::runtime_error&) {
        return;
    }
    if (!ask_everything(snapshot)) throw std::logic_error("an import made a damaged block");
}

void fuchsia_trace(std::string_view input) {
    chrome_trace(fxt_file({}) + std::string(input));
}

std::string seed_of_fuchsia_trace() {
    return fxt_file(each_kind_of_fxt_record());
}

}  // namespace visor::fuzz

// The fuzz targets. Each gives its input to one of the parsers, and what comes out to the queries.
#pragma once

#include "worker/history/snapshot.hpp"

namespace visor::fuzz {

void capture_file(std::string_view input);
void stream_from_game(std::string_view input);
void stream_from_viewer(std::string_view input);
void tracy_from_game(std::string_view input);
void tracy_from_viewer(std::string_view input);
void chrome_trace(std::string_view input);
void fuchsia_trace(std::string_view input);

// Inputs to start from, of the targets whose form is not that of a file in the tree.
std::vector<std::string> seeds_of_tracy_game();
std::vector<std::string> seeds_of_tracy_viewer();
std::string seed_of_fuchsia_trace();

// `input` with the checksums and sizes of its blocks made right from `offset` on, so that a change gets past them.
std::string with_mended_blocks(std::string_view input, std::size_t offset);

// Runs what the reports, the exports and the views would. Returns false if a block turns out to be damaged.
bool ask_everything(const SnapshotPtr& snapshot);

inline ByteSpan bytes_in(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace visor::fuzz

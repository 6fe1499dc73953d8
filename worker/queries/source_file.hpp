// Finds and reads the source file that a site names, and tells what its lines cost.
#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "worker/queries/source_text.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {

struct SourceFile {
    static constexpr std::size_t max_bytes = std::size_t{8} << 20;

    std::filesystem::path path;  // where it is; empty if it was not found
    std::string refusal;         // why it has no text, in words that follow its name
    SourceText text;
    std::int64_t modified_unix_seconds = 0;
};

// From the recorded path, or else from the longest end of that path which exists under one of the folders,
// or else from the current folder with a leading "../" left out.
// A Windows path is matched in any case of letters. `recorded` may be forged: only regular text files are read,
// and outside the folders only those that are named like source code.
SourceFile read_source(std::string_view recorded, std::span<const std::string> folders,
                       const std::stop_token& stop = {});

// False if the recording does not say when it began.
bool is_newer_than_recording(const SourceFile& file, const RecordingInfo& info);

struct SourceLine {
    std::vector<SiteStatistics> sites;  // greatest total first; those with no zones have a count of 0
    Summary summary;                    // of them all
};

// Of every site in the file, by line number. `statistics` may be of any files.
std::map<std::uint32_t, SourceLine> source_lines(const Snapshot& snapshot, std::string_view recorded,
                                                 std::span<const SiteStatistics> statistics);

}  // namespace visor

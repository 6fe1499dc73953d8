// What the reports for a terminal share: a heading, tables and the message log.
#pragma once

#include <array>

#include "worker/history/snapshot.hpp"

namespace visor {

constexpr std::array<const char*, VISOR_SEVERITY_FATAL + 1> severity_names{"trace",   "debug", "info",
                                                                           "warning", "error", "fatal"};

// Why a report may not cover the whole run.
std::vector<std::string> warnings(const Snapshot& capture, std::uint64_t dropped_events);

// The program and the time that the capture covers, then the warnings.
std::string heading(const Snapshot& capture, std::uint64_t dropped_events);

class TextTable {
public:
    using Row = std::vector<std::string>;

    // `alignments` has '<' or '>' for each title.
    TextTable(std::string_view alignments, Row titles) : alignments_(alignments), rows_{std::move(titles)} {}

    // Cells are printable.
    void add(Row row) { rows_.push_back(std::move(row)); }
    // An empty line, then the table; or nothing if it has no rows.
    std::string text(std::size_t indent = 0) const;

private:
    std::string alignments_;
    std::vector<Row> rows_;
};

// Each message whole on one line, for grep.
std::string message_log(const Snapshot& capture);

}  // namespace visor

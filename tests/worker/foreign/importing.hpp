// Imports a trace that a test spells out, and lists what became of it.
#pragma once

#include <fmt/core.h>

#include "worker/foreign/import.hpp"
#include "worker/queries/events.hpp"

namespace visor {

// "zone main 0-2000 depth 0 self 500 update [text]"
inline std::vector<std::string> event_lines(const Snapshot& snapshot, std::optional<EventRow::Kind> only = {}) {
    std::vector<std::string> lines;
    visit_events(snapshot, snapshot.range, [&](const EventRow& row) {
        if (row.kind != only.value_or(row.kind)) return;
        std::string line =
            fmt::format("{} {} {}-{}", event_kind_names.at(raw(row.kind)), place_of(snapshot, row), row.start, row.end);
        if (row.depth) line += fmt::format(" depth {}", *row.depth);
        if (row.self) line += fmt::format(" self {}", *row.self);
        if (row.state != ZoneState::whole) line += " cut";
        if (row.number) line += fmt::format(" #{}", *row.number);
        if (row.value) line += fmt::format(" ={}", *row.value);
        if (!name_of(snapshot, row).empty()) line += fmt::format(" {}", name_of(snapshot, row));
        if (!row.text.empty()) line += fmt::format(" [{}]", row.text);
        lines.push_back(line);
    });
    return lines;
}

struct Imported {
    explicit Imported(std::string_view text) {
        Progress progress;
        remarks = import_trace(
            {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}, [](ByteSpan) {}, snapshot, progress);
        lines = event_lines(snapshot);
    }

    Snapshot snapshot;
    std::vector<std::string> remarks;
    std::vector<std::string> lines;
};

}  // namespace visor

// Writes a recording's events for other tools. docs/import-export.md has the layouts.
#pragma once

#include <fmt/format.h>

#include "worker/file/output_file.hpp"
#include "worker/file/progress.hpp"
#include "worker/queries/events.hpp"

namespace visor {

// Text on its way to a file, of which little is in memory at a time.
class TextOutput {
public:
    TextOutput(OutputFile& file, Progress& progress) : file_(file), progress_(progress) {}

    template <typename... Values>
    void print(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(fmt::appender(buffer_), format, std::forward<Values>(values)...);
    }
    void put(std::string_view text) {
        buffer_.append(text);
        if (buffer_.size() >= std::size_t{256} << 10) flush();
    }
    void flush() {
        file_.write({reinterpret_cast<const std::uint8_t*>(buffer_.data()), buffer_.size()});
        progress_.advance(buffer_.size());
        buffer_.clear();
    }

private:
    OutputFile& file_;
    Progress& progress_;
    fmt::memory_buffer buffer_;
};

// Each writes the events that overlap `range`.
void write_chrome_trace(const Snapshot& snapshot, TimeRange range, TextOutput& out);
void write_event_csv(const Snapshot& snapshot, TimeRange range, TextOutput& out);

// By the file's ending, .json or .csv. Null for any other.
using Exporter = void (*)(const Snapshot&, TimeRange, TextOutput&);
Exporter exporter_for(const std::filesystem::path& path);

// Replaces the file once it is whole. Throws std::system_error, FormatError or Cancelled.
void export_events(const Snapshot& snapshot, TimeRange range, Exporter exporter, const std::filesystem::path& path,
                   Progress& progress);

}  // namespace visor

#include "worker/reports/text.hpp"

#include <fmt/format.h>

#include "client/log.hpp"
#include "worker/queries/messages.hpp"
#include "worker/wording/format.hpp"

namespace visor {

std::vector<std::string> warnings(const Snapshot& capture, std::uint64_t dropped_events) {
    std::vector<std::string> lines;
    if (capture.truncated) lines.emplace_back("the capture is truncated: it is read up to its last whole block");
    if (dropped_events > 0)
        lines.push_back(fmt::format("{} events were dropped, and are in no figure", dropped_events));
    return lines;
}

std::string heading(const Snapshot& capture, std::uint64_t dropped_events) {
    const std::string& program = capture.info.program;
    std::string text = fmt::format("{}: {}", program.empty() ? "(unknown program)" : shown(program),
                                   format_time(capture.range.length()));
    if (capture.range.start > 0) text += fmt::format(", from {} into the run", format_time(capture.range.start));
    text += '\n';
    for (const std::string& warning : warnings(capture, dropped_events)) {
        text += fmt::format("Warning: {}\n", warning);
    }
    return text;
}

std::string TextTable::text(std::size_t indent) const {
    if (rows_.size() == 1) return "";
    std::vector<std::size_t> widths(alignments_.size());
    for (const Row& row : rows_) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], fmt::detail::compute_width(fmt::string_view(row[column])));
        }
    }
    std::string text = "\n";
    for (const Row& row : rows_) {
        text.append(indent, ' ');
        for (std::size_t column = 0; column < row.size(); ++column) {
            const char* const format = alignments_[column] == '<' ? "{:<{}}  " : "{:>{}}  ";
            text += fmt::format(fmt::runtime(format), row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string message_log(const Snapshot& capture) {
    std::string text;
    for (const Message& message : messages_in(capture, {0, capture.range.end})) {
        const std::string thread = message.track == TrackId::none ? "Visor" : track_name(capture.track(message.track));
        text +=
            fmt::format("{:>4}.{:06} s  {:<7}  {}: {}\n", message.time / one_second, message.time % one_second / 1000,
                        severity_names.at(message.severity), thread, printable(message.text));
    }
    return text;
}

}  // namespace visor

#include "worker/foreign/export.hpp"

#include "client/path.hpp"
#include "worker/file/capture_writer.hpp"

namespace visor {

Exporter exporter_for(const std::filesystem::path& path) {
    std::string ending = utf8_of(path.extension());
    std::ranges::transform(ending, ending.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return ending == ".json" ? write_chrome_trace : ending == ".csv" ? write_event_csv : nullptr;
}

void export_events(const Snapshot& snapshot, TimeRange range, Exporter exporter, const std::filesystem::path& path,
                   Progress& progress) {
    replace_file(path, [&](OutputFile& file) {
        TextOutput out(file, progress);
        exporter(snapshot, range, out);
        out.flush();
    });
}

}  // namespace visor

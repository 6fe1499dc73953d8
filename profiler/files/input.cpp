#include "profiler/files/input.hpp"

#include <future>

#include <fmt/core.h>

#include "client/log.hpp"
#include "client/path.hpp"
#include "profiler/files/terminal.hpp"
#include "worker/foreign/import.hpp"
#include "worker/wording/format.hpp"

namespace visor {

void with_progress(const char* doing, const std::function<void(Progress&)>& work) {
    Progress progress;
    std::future<void> done = std::async(std::launch::async, [&] { work(progress); });
    while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        progress.cancelled = interrupts() > 0;
        show_progress(fmt::format("{} {}{}", doing, format_bytes(progress.done),
                                  progress.total > 0 ? " of " + format_bytes(progress.total) : ""));
    }
    show_progress("");
    done.get();
}

std::unique_ptr<CaptureFile> open_input(const std::string& path) {
    std::unique_ptr<CaptureFile> file;
    with_progress("reading", [&](Progress& progress) {
        file = std::make_unique<CaptureFile>(path_from(path), &progress, import_trace);
    });
    for (const std::string& remark : file->import_remarks()) {
        log_line(printable(path) + ": " + remark);
    }
    return file;
}

}  // namespace visor

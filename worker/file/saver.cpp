#include "worker/file/saver.hpp"

#include <ctime>

#include <fmt/chrono.h>

#include "client/instrumentation.hpp"
#include "worker/file/capture_writer.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

// Opens STEM + EXTENSION, or STEM-2 + EXTENSION if that exists, and so on.
void open_new(OutputFile& file, const fs::path& stem, std::string_view extension) {
    for (int number = 1;; ++number) {
        const std::string suffix = number == 1 ? "" : fmt::format("-{}", number);
        if (file.open(fs::path(stem).concat(suffix).concat(extension), OutputFile::Mode::create_new)) return;
    }
}

fs::path save_in(const fs::path& folder, SnapshotPtr snapshot) {
    if (folder.empty()) throw std::runtime_error("there is no folder for captures: set VISOR_CAPTURE_DIR");
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw std::system_error(error, "cannot make the folder " + folder.string());
    OutputFile file;
    const std::string name =
        fmt::format("{}-{:%Y%m%d-%H%M%S}", snapshot->info.program, fmt::localtime(std::time(nullptr)));
    open_new(file, folder / name, ".visor");
    write_capture(std::move(snapshot), file);
    return file.path();
}

fs::path save_as(const fs::path& path, SnapshotPtr snapshot) {
    OutputFile file;
    open_new(file, path, ".part");
    try {
        write_capture(std::move(snapshot), file);
        std::error_code error;
        fs::rename(file.path(), path, error);
        if (error) throw std::system_error(error, "cannot write " + path.string());
    } catch (const std::exception&) {
        std::error_code ignored;
        fs::remove(file.path(), ignored);
        throw;
    }
    return path;
}

}  // namespace

Saver::Saver(fs::path capture_dir, Announce announce)
    : capture_dir_(std::move(capture_dir)), announce_(std::move(announce)) {}

Saver::~Saver() {
    if (thread_.joinable()) thread_.join();
}

void Saver::start(SnapshotPtr snapshot, fs::path path) {
    if (thread_.joinable()) thread_.join();
    busy_ = true;
    thread_ = std::thread([this, snapshot = std::move(snapshot), path = std::move(path)]() mutable {
        become_own_thread("visor save");
        try {
            const fs::path saved =
                path.empty() ? save_in(capture_dir_, std::move(snapshot)) : save_as(path, std::move(snapshot));
            announce_("saved " + saved.string(), false);
        } catch (const std::exception& error) {
            announce_(fmt::format("the history was not saved: {}", error.what()), true);
        }
        busy_ = false;
    });
}

}  // namespace visor

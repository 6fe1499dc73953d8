#include "worker/file/saver.hpp"

#include <array>
#include <ctime>

#include <fmt/chrono.h>

#include "client/instrumentation.hpp"
#include "client/path.hpp"
#include "worker/file/capture_writer.hpp"
#include "worker/file/excerpt.hpp"

namespace visor {
namespace {

namespace fs = std::filesystem;

// By Save::Reason.
constexpr std::array<std::string_view, 4> name_endings{"", "-hitch", "-stall", "-crash"};
constexpr std::array<std::string_view, 4> subjects{"the history", "a hitch", "a stall", "the crash"};

bool is_automatic(Save::Reason reason) {
    return reason == Save::Reason::hitch || reason == Save::Reason::stall;
}

// Nothing is deleted to make room: the user may not have looked at it yet.
void check_room(const SaverOptions& options, const Snapshot& snapshot, Save::Reason reason) {
    std::uint64_t bytes = 0;
    for (const auto& [series, blocks] : snapshot.series) {
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            bytes += blocks[index]->stored().size();
        }
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(options.capture_dir)) {
        const std::string name = utf8_of(entry.path().filename());
        std::error_code gone;
        const std::uint64_t size = entry.file_size(gone);
        if (!gone && name.ends_with(".visor") && name.find(name_endings[raw(reason)]) != std::string::npos)
            bytes += size;
    }
    if (bytes > options.hitch_disk_bytes) {
        throw std::runtime_error(
            fmt::format("such captures would take over {} MB in {}; remove some, or raise VISOR_HITCH_DISK_MB",
                        options.hitch_disk_bytes >> 20, utf8_of(options.capture_dir)));
    }
}

fs::path save_in(const SaverOptions& options, SnapshotPtr snapshot, Save::Reason reason) {
    const fs::path& folder = options.capture_dir;
    if (folder.empty()) throw std::runtime_error("there is no folder for captures: set VISOR_CAPTURE_DIR");
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw std::system_error(error, "cannot make the folder " + utf8_of(folder));
    if (is_automatic(reason)) check_room(options, *snapshot, reason);
    OutputFile file;
    const std::string name = fmt::format("{}-{:%Y%m%d-%H%M%S}{}", snapshot->info.program,
                                         fmt::localtime(std::time(nullptr)), name_endings[raw(reason)]);
    open_new(file, folder / path_from(name), ".visor");
    write_capture(std::move(snapshot), file);
    return file.path();
}

fs::path save_as(const fs::path& path, SnapshotPtr snapshot) {
    replace_file(path, [&](OutputFile& file) { write_capture(std::move(snapshot), file); });
    return path;
}

}  // namespace

Saver::Saver(SaverOptions options, Announce announce) : options_(std::move(options)), announce_(std::move(announce)) {}

void Saver::wait() {
    if (thread_.joinable()) thread_.join();
}

void Saver::start(Save save) {
    wait();
    busy_ = true;
    thread_ = std::thread([this, save = std::move(save)]() mutable {
        become_own_thread("visor save");
        save_now(std::move(save));
        busy_ = false;
    });
}

void Saver::save_now(Save save) {
    const Save::Reason reason = save.reason;
    try {
        const fs::path saved = write(std::move(save));
        announce_("saved " + utf8_of(saved), false);
        if (options_.on_saved != nullptr && reason != Save::Reason::crash) options_.on_saved(saved, reason);
    } catch (const std::exception& error) {
        if (is_automatic(reason) && has_complained_.exchange(true)) return;
        announce_(fmt::format("{} was not saved: {}", subjects[raw(reason)], error.what()), true);
    }
}

fs::path Saver::write(Save save) const {
    // Blocks that have no other owner. A range that the user chose is of a frozen view, which the budget counts.
    std::vector<BlockList> own_blocks;
    const SnapshotPtr frozen = save.range && save.reason == Save::Reason::request ? save.snapshot : nullptr;
    if (save.range) {
        save.snapshot = std::make_shared<const Snapshot>(excerpt(*save.snapshot, *save.range));
        for (const auto& [series, blocks] : save.snapshot->series) {
            if (series.type == BlockType::checkpoints || series.type == BlockType::plot) own_blocks.push_back(blocks);
        }
    }
    return save.path.empty() ? save_in(options_, std::move(save.snapshot), save.reason)
                             : save_as(save.path, std::move(save.snapshot));
}

}  // namespace visor

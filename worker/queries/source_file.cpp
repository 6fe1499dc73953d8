#include "worker/queries/source_file.hpp"

#include <algorithm>
#include <cstdlib>

#include "client/path.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/host/regular_file.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

constexpr std::size_t longest_source_path = 4096;

using PathParts = std::vector<std::string_view>;

// With no root, "." or "..", so that they cannot lead out of a folder.
PathParts path_parts(std::string_view path) {
    PathParts parts;
    if (path.size() > 1 && path[1] == ':') path.remove_prefix(2);
    while (!path.empty()) {
        const std::string_view part = path.substr(0, path.find_first_of("/\\"));
        path.remove_prefix(std::min(part.size() + 1, path.size()));
        if (part == ".." && !parts.empty()) parts.pop_back();
        if (part != ".." && part != "." && !part.empty()) parts.push_back(part);
    }
    return parts;
}

bool is_same_but_for_case(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
    return std::ranges::equal(a, b, {}, lower, lower);
}

// By the name that links lead to.
bool is_named_as_source(const std::filesystem::path& path) {
    // clang-format off
    constexpr std::string_view endings[] = {
        ".c", ".cc", ".cpp", ".cxx", ".c++", ".cppm", ".ixx", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl",
        ".ipp", ".tcc", ".tpp", ".m", ".mm", ".cu", ".cuh", ".ispc", ".cs", ".d", ".go", ".java", ".kt", ".nim",
        ".odin", ".rs", ".swift", ".zig", ".as", ".gd", ".js", ".lua", ".luau", ".nut", ".py", ".ts"};
    // clang-format on
    std::error_code error;
    const std::string ending = utf8_of(canonical(path, error).extension());
    return std::ranges::any_of(endings, [&](std::string_view known) { return is_same_but_for_case(known, ending); });
}

// Empty if there is no such entry.
std::filesystem::path entry_below(std::filesystem::path path, std::span<const std::string_view> parts, bool any_case) {
    for (const std::string_view part : parts) {
        std::error_code error;
        const std::filesystem::path name = path_from(part);
        if (name.has_root_name()) return {};  // a drive, which would replace the folder
        if (exists(path / name, error)) {
            path /= name;
            continue;
        }
        if (!any_case) return {};
        std::filesystem::directory_iterator entry(path, error);
        const std::filesystem::directory_iterator end;
        while (!error && entry != end && !is_same_but_for_case(utf8_of(entry->path().filename()), part)) {
            entry.increment(error);
        }
        if (error || entry == end) return {};
        path = entry->path();
    }
    return path;
}

std::filesystem::path with_home(const std::string& folder) {
    return folder.starts_with("~/") ? user_home_folder() / path_from(folder.substr(2)) : path_from(folder);
}

// Windows would log in to the machine that it names.
bool may_be_on_a_network(std::string_view path) {
    return path.size() > 1 && (path[0] == '/' || path[0] == '\\') &&
           (path[1] == '/' || path[1] == '\\' || path[1] == '?');
}

SourceFile read_candidate(const std::filesystem::path& path) {
    using Status = RegularFile::Status;
    const RegularFile file = read_regular_file(path, SourceFile::max_bytes);
    if (file.status == Status::missing) return {{}, "was not found"};
    if (file.status == Status::not_regular) return {path, "is not a regular file"};
    if (file.status == Status::too_large) return {path, "is larger than " + format_bytes(SourceFile::max_bytes)};
    if (file.status == Status::failed) return {path, "cannot be read: " + file.error};
    try {
        return {path, {}, SourceText(file.bytes), file.modified_unix_seconds};
    } catch (const std::invalid_argument& error) {
        return {path, error.what()};
    }
}

// A forged capture must not put a key or a password on the screen.
SourceFile read_recorded(const std::filesystem::path& path) {
    std::error_code error;
    if (!is_regular_file(path, error) || is_named_as_source(path)) return read_candidate(path);
    return {path, "is not named like a source file, so it is read only from a source folder"};
}

}  // namespace

SourceFile read_source(std::string_view recorded, std::span<const std::string> folders, const std::stop_token& stop) {
    if (recorded.size() > longest_source_path || recorded.find('\0') != std::string_view::npos) {
        return {{}, "is not a valid path"};
    }
    SourceFile best =
        may_be_on_a_network(recorded) ? SourceFile{{}, "was not found"} : read_recorded(path_from(recorded));
    if (best.refusal.empty()) return best;

    const bool is_windows = recorded.find('\\') != std::string_view::npos || recorded.find(':') == 1;
    const PathParts parts = path_parts(recorded);
    for (std::size_t skipped = 0; skipped < parts.size() && !stop.stop_requested(); ++skipped) {
        for (const std::string& folder : folders) {
            const auto path = entry_below(with_home(folder), std::span(parts).subspan(skipped), is_windows);
            // A shorter match would be another file of the same name.
            if (!path.empty()) return read_candidate(path);
        }
    }
    if (!best.path.empty()) return best;

    // A compiler that runs in the build folder records "../src/a.cpp", and the user is likelier to be in the root.
    const std::filesystem::path here = recorded.starts_with("../") ? entry_below({}, parts, false) : "";
    if (!here.empty()) return read_recorded(here);
    for (const std::string& folder : folders) {
        std::error_code error;
        if (!is_directory(with_home(folder), error))
            return {{}, "was not found, and there is no folder " + shown(folder)};
    }
    return best;
}

bool is_newer_than_recording(const SourceFile& file, const RecordingInfo& info) {
    return info.started_unix_ns > 0 && file.modified_unix_seconds > info.started_unix_ns / one_second;
}

std::map<std::uint32_t, SourceLine> source_lines(const Snapshot& snapshot, std::string_view recorded,
                                                 std::span<const SiteStatistics> statistics) {
    // A header is spelt in as many ways as it is included.
    const PathParts parts = path_parts(recorded);
    std::map<SiteId, Summary> in_file;
    for (std::uint32_t id = 0; id < snapshot.sites.size() && !parts.empty(); ++id) {
        const std::string& file = snapshot.site(SiteId{id}).file;
        if (file == recorded || (file.ends_with(parts.back()) && path_parts(file) == parts)) in_file[SiteId{id}] = {};
    }
    for (const SiteStatistics& entry : statistics) {
        if (const auto site = in_file.find(entry.site); site != in_file.end()) site->second.add(entry.summary);
    }
    std::map<std::uint32_t, SourceLine> lines;
    for (const auto& [site, summary] : in_file) {
        SourceLine& line = lines[snapshot.site(site).line];
        line.sites.push_back({site, GpuContextId::none, summary});
        line.summary.add(summary);
    }
    for (auto& [number, line] : lines) {
        std::ranges::stable_sort(line.sites, std::greater(), [](const SiteStatistics& at) { return at.summary.total; });
    }
    return lines;
}

}  // namespace visor

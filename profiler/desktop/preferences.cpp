#include "profiler/desktop/preferences.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

#include "worker/file/capture_writer.hpp"
#include "worker/host/data_folder.hpp"

namespace visor {
namespace {

using Json = nlohmann::json;

constexpr std::size_t most_recent_files = 10;
constexpr std::uintmax_t most_preference_bytes = 1 << 20;

std::filesystem::path preferences_path() {
    const std::filesystem::path folder = user_data_folder();
    return folder.empty() ? folder : folder / "visor" / "desktop.json";
}

void visit_preferences(auto& all, const auto& visit) {
    visit("width", all.window.width);
    visit("height", all.window.height);
    visit("maximized", all.window.maximized);
    visit("zoom", all.zoom);
    visit("panel_share", all.layout.panel_share);
    visit("tab", all.layout.tab);
    visit("row_order", all.layout.row_order);
    visit("hidden_rows", all.layout.hidden_rows);
    visit("source_folders", all.layout.source_folders);
    visit("recent_files", all.recent_files);
    visit("hints", all.shows_hints);
}

}  // namespace

void Preferences::add_recent(const std::filesystem::path& file) {
    std::erase(recent_files, file.string());
    recent_files.insert(recent_files.begin(), file.string());
    recent_files.resize(std::min(recent_files.size(), most_recent_files));
}

Preferences load_preferences() {
    Preferences all;
    std::error_code error;
    if (std::filesystem::file_size(preferences_path(), error) > most_preference_bytes || error) return all;
    const Json json = Json::parse(std::ifstream(preferences_path()), nullptr, false);
    visit_preferences(all, [&]<typename Value>(const char* name, Value& value) {
        try {
            value = json.at(name).get<Value>();
        } catch (const Json::exception&) {
            // One bad entry does not cost the others.
        }
    });
    all.zoom = std::clamp(all.zoom, Preferences::least_zoom, Preferences::most_zoom);
    all.layout.panel_share = std::clamp(all.layout.panel_share, 0.15F, 0.7F);
    all.recent_files.resize(std::min(all.recent_files.size(), most_recent_files));
    return all;
}

void save_preferences(const Preferences& preferences) {
    const std::filesystem::path path = preferences_path();
    if (path.empty()) return;
    Json json;
    visit_preferences(preferences, [&](const char* name, const auto& value) { json[name] = value; });
    const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
    std::filesystem::create_directories(path.parent_path());
    replace_file(path, [&](OutputFile& file) {
        file.write({reinterpret_cast<const ByteSpan::value_type*>(text.data()), text.size()});
    });
}

}  // namespace visor

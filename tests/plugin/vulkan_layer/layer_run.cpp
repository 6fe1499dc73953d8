#include "tests/plugin/vulkan_layer/layer_run.hpp"

#include <algorithm>
#include <sstream>

#include "worker/queries/frames.hpp"
#include "worker/queries/zones.hpp"

namespace visor {

std::string built(const std::string& path) {
    return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../.." / path).lexically_normal();
}

Words visor_run(Words flags, const Words& game) {
    flags.insert(flags.begin(), {built("bin/visor"), "run"});
    flags.emplace_back("--");
    flags.insert(flags.end(), game.begin(), game.end());
    return flags;
}

Words visor_lines(const std::string& err) {
    Words found;
    std::istringstream lines(err);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("visor: ")) found.push_back(line);
    }
    return found;
}

std::vector<Zone> zones_named(const Snapshot& capture, const std::string& name) {
    std::vector<Zone> found;
    for (const auto& [id, track] : capture.tracks) {
        std::ranges::copy_if(zones_in(capture, id, capture.range), std::back_inserter(found),
                             [&](const Zone& zone) { return capture.site(zone.site).name == name; });
    }
    std::ranges::sort(found, {}, &Zone::start);
    return found;
}

std::vector<GpuZone> gpu_zones_named(const Snapshot& capture, const std::string& name) {
    std::vector<GpuZone> found;
    for (const auto& [id, context] : capture.gpu_contexts) {
        std::ranges::copy_if(gpu_zones_in(capture, id, capture.range), std::back_inserter(found),
                             [&](const GpuZone& zone) { return capture.site(zone.site).name == name; });
    }
    std::ranges::sort(found, {}, &GpuZone::start);
    return found;
}

std::vector<Frame> main_frames_of(const Snapshot& capture) {
    return frames_in(capture, main_frames, capture.range);
}

}  // namespace visor

#include "overlay/views/gpu_track.hpp"

#include <fmt/format.h>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string describe_submitters(const Snapshot& snapshot, const std::vector<TrackId>& submitters) {
    constexpr std::size_t named = 4;
    std::string text = "submitted by ";
    for (std::size_t index = 0; index < std::min(named, submitters.size()); ++index) {
        text += (index > 0 ? ", " : "") + shown(track_name(snapshot.track(submitters[index])), 32);
    }
    return submitters.size() > named ? fmt::format("{} and {} more", text, submitters.size() - named) : text;
}

std::string describe_accuracy(const GpuContextInfo& info) {
    const std::string bound = info.accuracy_ns > 0 ? "±" + format_time(info.accuracy_ns) : "unknown";
    const char* source = info.calibration == GpuCalibration::calibrated ? "calibrated"
                         : info.calibration == GpuCalibration::rejected ? "estimated: the calibration was wrong"
                                                                        : "estimated";
    return fmt::format("accuracy {} ({})", bound, source);
}

}  // namespace

std::string gpu_context_name(const Snapshot& snapshot, GpuContextId id) {
    const auto context = snapshot.gpu_contexts.find(id);
    if (context == snapshot.gpu_contexts.end() || context->second.info.name.empty())
        return fmt::format("GPU {}", raw(id));
    return shown(context->second.info.name);
}

std::vector<std::string> gpu_context_facts(const Snapshot& snapshot, const GpuContext& context) {
    const GpuContextInfo& info = context.info;
    std::vector<std::string> facts;
    if (!info.api.empty()) facts.push_back(shown(info.api, 32));
    if (!context.submitters.empty()) facts.push_back(describe_submitters(snapshot, context.submitters));
    if (context.zone_count > 0) facts.push_back("first seen at " + format_moment(context.first_seen, millisecond));
    facts.push_back(format_count(context.zone_count, "zone"));
    facts.push_back(describe_accuracy(info));
    facts.push_back(format_count(info.valid_bits, "valid bit"));
    facts.emplace_back(info.wrapped ? "timer has wrapped" : "timer has not wrapped");
    return facts;
}

}  // namespace visor

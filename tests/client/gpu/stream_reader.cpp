#include "tests/client/gpu/stream_reader.hpp"

#include <algorithm>
#include <cstring>

namespace visor::test {
namespace {

template <typename Event>
Event event_after(const Word* head) {
    Event event;
    std::memcpy(static_cast<void*>(&event), head + 1, sizeof(event));
    return event;
}

}  // namespace

StreamReader::StreamReader() : recorder_(start_recording(std::size_t{16} << 20)) {
    // Passes over the contexts that earlier tests removed.
    changed_gpu_contexts(contexts_version_);
}

StreamReader::~StreamReader() {
    stop_recording();
}

void StreamReader::read() {
    for (Writer* const writer : recorder_.writers.added_after(TrackId::none)) {
        writer->look();
        for (auto words = writer->unread(); !words.empty(); words = writer->unread()) {
            const Word* const head = words.data();
            const bool is_event = (*head & head_bit) != 0;
            if (is_event && type_in(*head) == EventType::gpu_zone) zones.push_back(event_after<GpuZoneEvent>(head));
            if (is_event && type_in(*head) == EventType::gpu_loss) lost += event_after<GpuLossEvent>(head).zones;
            writer->consume(1 + (is_event ? words_for(bytes_after(*head)) : 0));
        }
    }
    for (const GpuContextInfo& info : changed_gpu_contexts(contexts_version_)) {
        std::erase_if(contexts, [&](const GpuContextInfo& known) { return known.id == info.id; });
        contexts.push_back(info);
    }
    std::ranges::sort(contexts, {}, &GpuContextInfo::id);
}

std::string StreamReader::name_of(const GpuZoneEvent& zone) const {
    return std::string(recorder_.sites.at(zone.site).name);
}

std::vector<std::string> StreamReader::names() const {
    std::vector<std::string> all;
    all.reserve(zones.size());
    for (const GpuZoneEvent& zone : zones) {
        all.push_back(name_of(zone));
    }
    return all;
}

}  // namespace visor::test

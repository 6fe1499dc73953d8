#include "client/gpu/sink.hpp"

#include <fmt/core.h>

#include "client/clock.hpp"
#include "client/log.hpp"
#include "client/recorder.hpp"

namespace visor::gpu {
namespace {

class CollectorSink final : public Sink {
public:
    OsTime now() override { return read_os_time(); }
    GpuContextId add_context(const GpuContextInfo& info) override { return add_gpu_context(info); }
    void update_context(const GpuContextInfo& info) override { update_gpu_context(info); }
    void remove_context(GpuContextId id) override { remove_gpu_context(id); }
    void record(const GpuZoneEvent& zone) override { record_gpu_zone(zone); }
    void record(const GpuSemaphoreEvent& semaphore) override { record_gpu_semaphore(semaphore); }
    void record(const GpuLossEvent& loss) override { record_gpu_loss(loss); }
    void warn(std::string_view text) override { log_line(printable(text)); }

    std::string describe(SiteId site) override {
        const SiteKey key = detail::recorder->sites.at(site);
        return fmt::format("\"{}\" ({}:{})", key.name, key.file, key.line);
    }
};

}  // namespace

Sink& collector_sink() {
    static auto* const sink = new CollectorSink;
    return *sink;
}

}  // namespace visor::gpu

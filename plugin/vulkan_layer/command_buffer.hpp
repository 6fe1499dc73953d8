// The layer's state for one of the game's command buffers. As the game records, it writes the timestamps of the
// buffer's own zone and of its labels, passes, dispatches and transfers, and lists them for each submit.
//
// Vulkan allows no timestamp in a pass whose contents are secondary buffers, or between a pass's suspension and its
// resumption, which may be the first thing that a buffer does. A zone with an end in such a place is left out.
#pragma once

#include <vector>

#include "client/gpu/zone_book.hpp"
#include "plugin/vulkan_layer/next_functions.hpp"
#include "plugin/vulkan_layer/objects.hpp"

namespace visor::layer {

struct Device;

// Of the layer's timer.
constexpr std::uint32_t max_zones = 32'768;
constexpr std::uint32_t max_views = 2;

struct BufferOrigin {
    Device* device = nullptr;
    VkCommandBuffer handle{};
    std::uint32_t family = 0;
    bool is_protected = false;
    bool is_secondary = false;
};

struct PassStart {
    const char* call = "";
    VkRenderPass pass{};  // null for dynamic rendering
    ObjectKey target;
    VkExtent2D extent{};
    PassShape shape;
    bool is_inline = true;
    bool resumes = false;
    bool suspends = false;
};

// Vulkan has the game record a buffer from one thread at a time, and only submit it once it is recorded.
// Calls go before the game's command unless they say otherwise. They may throw, and leave the list valid.
class CommandBuffer {
public:
    explicit CommandBuffer(const BufferOrigin& origin);

    const NextFunctions& next() const { return *next_; }
    const BufferOrigin& origin() const { return origin_; }
    const gpu::QueryList& queries() const { return list_; }

    // After the game's.
    void begin(const VkCommandBufferBeginInfo& info);
    void end();
    // The buffer cannot be submitted until it is begun again.
    void forget() noexcept;

    VkPipeline& bound(VkPipelineBindPoint point) {
        return pipelines_[point <= VK_PIPELINE_BIND_POINT_COMPUTE ? point : 2];
    }

    bool times_draws() const { return times_draws_; }
    void count_draw() { ++work_.draws; }
    // In place of that while draws are timed. end_run() follows the game's command.
    void begin_draw(const char* call);
    void end_run();

    // These join the zone of the command before them if that was alike, so a thousand uploads are one zone.
    // The name of the pipeline that is bound at `point` goes before `name`.
    void dispatch(const char* call, const char* name, std::optional<VkPipelineBindPoint> point);
    void transfer(const char* call, const char* name);
    void barrier();
    // Any other command that is work for the GPU.
    void act();

    void begin_label(const char* name);
    void end_label();

    void begin_pass(const PassStart& start);
    void next_subpass(bool is_inline);
    // end_pass() follows the game's command.
    void end_pass();

    void execute(const CommandBuffer& secondary);

private:
    enum class Place : std::uint8_t {
        start,  // no work yet, so the first may be to resume a pass
        outside,
        inside,  // a pass that can have timestamps
        barred,  // a pass that cannot
        suspended,
    };

    struct Edge {
        gpu::Stack stack{};
        SiteId site{};  // none for an end
        std::uint32_t spared = 0;
    };

    struct Run {
        const char* name = nullptr;
        VkPipeline pipeline{};

        bool operator==(const Run&) const = default;
    };

    void leave_start(bool resumes);
    void begin_run(const char* call, Run run);
    void begin_zone(gpu::Stack stack, std::string_view name, const char* call, std::uint32_t spared);
    void add(Edge edge);
    std::shared_ptr<const gpu::RecordedZone> take_slots(SiteId site, std::uint32_t spared);
    bool can_write() const;
    std::string name_of(const PassStart& start) const;
    std::string name_of(const Run& run) const;

    // What each draw touches.
    const NextFunctions* next_;
    GpuWork work_;  // since the last query
    bool times_draws_ = false;

    BufferOrigin origin_;
    bool is_timed_ = false;
    bool is_simultaneous_ = false;
    bool may_write_ = false;
    bool has_own_zone_ = false;
    Place place_ = Place::start;
    bool has_work_ = true;  // false if it ended at its start
    bool starts_by_resuming_ = false;
    bool pass_suspends_ = false;
    std::uint32_t pass_views_ = 1;
    VkPipeline pipelines_[3]{};
    Run run_;
    std::vector<std::string> labels_;  // those that began in this buffer and are open
    std::vector<Edge> deferred_;       // until the buffer leaves its start
    std::vector<gpu::Query> open_;     // the beginnings in this buffer, whose second slots their ends use
    gpu::QueryList list_;
};

}  // namespace visor::layer

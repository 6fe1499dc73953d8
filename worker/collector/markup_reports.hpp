// Tells the user about wrong markup: once for each fault and site, as a message in the recording.
#pragma once

#include <set>

#include "client/site_table.hpp"
#include "worker/blocks/block_builder.hpp"

namespace visor {

enum class Fault : std::uint8_t {
    stray_end,
    missing_end,
    stray_annotation,
    too_deep,
    stray_frame_end,
    missing_frame_end,
    too_many_sites,
    too_many_fibers,
    too_many_open,
    too_many_allocations,
    too_many_stacks,
    too_many_symbols,
    // These are not reported once beginnings may have been missed.
    stray_free,
    missing_free,
    stray_release,
    stray_span_end,
    stray_section_end,
    stray_job,
    repeated_job,
};

class MarkupReports {
public:
    MarkupReports(const SiteTable& sites, BlockBuilder& builder) : sites_(sites), builder_(builder) {}

    // `zone` says where, for the faults whose site does not.
    void report(Fault fault, SiteId site, TrackId track, Time time, SiteId zone = SiteId::none);

    // After a fiber switch is lost, nothing tells a fault from the loss.
    void doubt_nesting() { nesting_in_doubt_ = true; }
    // The same for what pairs across threads, after a loss, a pause or a late start.
    void doubt_pairs() { pairs_in_doubt_ = true; }
    // A pause misses no allocation.
    void doubt_memory() { memory_in_doubt_ = true; }

private:
    const SiteTable& sites_;
    BlockBuilder& builder_;
    std::set<std::tuple<Fault, SiteId, SiteId>> reported_;
    bool nesting_in_doubt_ = false;
    bool pairs_in_doubt_ = false;
    bool memory_in_doubt_ = false;
};

}  // namespace visor

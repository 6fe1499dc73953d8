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
};

class MarkupReports {
public:
    MarkupReports(const SiteTable& sites, BlockBuilder& builder) : sites_(sites), builder_(builder) {}

    void report(Fault fault, SiteId site, TrackId track, Time time);

    // After a fiber switch is lost, nothing tells a fault from the loss.
    void doubt_nesting() { nesting_in_doubt_ = true; }

private:
    const SiteTable& sites_;
    BlockBuilder& builder_;
    std::set<std::pair<Fault, SiteId>> reported_;
    bool nesting_in_doubt_ = false;
};

}  // namespace visor

// Plots the share of all cores that the game uses, and that the whole machine does.
#pragma once

#include "client/site_table.hpp"
#include "worker/blocks/block_builder.hpp"
#include "worker/host/machine.hpp"

namespace visor {

class CpuLoad {
public:
    explicit CpuLoad(SiteTable& sites)
        : game_(sites.add({.name = "CPU load: game", .flags = site_in_percent}, SiteTable::Origin::source)),
          machine_(sites.add({.name = "CPU load: machine", .flags = site_in_percent}, SiteTable::Origin::source)) {}

    // Call at each pass. A point stands at the start of the time that it is the mean of.
    void sample(BlockBuilder& builder, Time now, bool paused) {
        if (now - read_at_ < interval) return;
        const CpuTimes times = read_cpu_times();
        const auto percent = [](auto part, auto whole) {
            return std::clamp(100 * static_cast<double>(part) / static_cast<double>(whole), 0.0, 100.0);
        };
        if (!paused)
            builder.add(game_, PlotPoint{read_at_, percent(times.process - last_.process, (now - read_at_) * cores_)});
        if (!paused && times.machine_total > last_.machine_total && times.machine_busy >= last_.machine_busy) {
            builder.add(machine_, PlotPoint{read_at_, percent(times.machine_busy - last_.machine_busy,
                                                              times.machine_total - last_.machine_total)});
        }
        last_ = times;
        read_at_ = now;
    }

private:
    // The system counts in hundredths of a second.
    static constexpr Time interval = 250 * millisecond;

    const SiteId game_;
    const SiteId machine_;
    const Time cores_ = core_count();
    CpuTimes last_ = read_cpu_times();
    Time read_at_ = 0;
};

}  // namespace visor

// Frame statistics: the histogram, percentiles and worst frames of one set.
#pragma once

#include "overlay/analysis/patient_query.hpp"
#include "overlay/analysis/widgets.hpp"
#include "overlay/views/scope_line.hpp"
#include "worker/queries/frame_report.hpp"

namespace visor {

class FrameStatsTab {
public:
    explicit FrameStatsTab(QueryThread& thread);

    // Through the list of the worst.
    void step(int by) { step_ = by; }
    void cancel() {
        report_.cancel();
        step_ = 0;
    }

    // Fills the current ImGui window.
    void show(Inspection& inspection, ScopeLine& scope);

private:
    void show_controls(Inspection& inspection, ScopeLine& scope);
    void show_report(Inspection& inspection, const FrameReport& report);
    void show_worst(Inspection& inspection, const FrameReport& report);
    void go_to(Inspection& inspection, const FrameCost& cost);

    PatientQuery<FrameSurvey, FrameReport> report_;
    FrameSurvey survey_;  // with no range
    HistogramChart chart_;
    std::optional<FrameCost> visited_;
    int step_ = 0;
};

}  // namespace visor

// The samples or the wait stacks within the scope, and the switch for sampling.
#pragma once

#include "overlay/analysis/stack_views.hpp"

namespace visor {

class SamplesTab {
public:
    static constexpr std::string_view label = "Samples";

    explicit SamplesTab(QueryThread& thread) : query_(thread, load) {}

    // Fills the current ImGui window.
    void show(Inspection& inspection, ScopeLine& scope);
    void cancel() { query_.cancel(); }

private:
    struct Options {
        TrackId track{};
        bool waits = false;
        StackView view;

        bool operator==(const Options&) const = default;
    };
    struct Answer {
        StackAnswer stacks;
        std::optional<Sampling> sampling;
        bool has_any = false;  // of this kind, in all of the history
    };

    static Answer load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                       const std::stop_token& stop);
    void show_switch(Inspection& inspection);
    std::string why_empty(const Inspection& inspection, const Answer& answer) const;

    Options options_;
    PatientQuery<Options, Answer> query_;
    StackViews views_;
    std::optional<bool> switched_to_;  // which a frozen history does not show
};

}  // namespace visor

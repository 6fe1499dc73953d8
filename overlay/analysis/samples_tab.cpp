#include "overlay/analysis/samples_tab.hpp"

#include "overlay/views/plain_table.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

std::string sampled_name(const Snapshot& snapshot, TrackId track) {
    return track == TrackId::none ? "All threads" : track_name(snapshot.track(track));
}

}  // namespace

SamplesTab::Answer SamplesTab::load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                                    const std::stop_token& stop) {
    StackWeights weights;
    add_samples(weights, snapshot, {scope.range.value_or(snapshot.range), options.track, options.waits}, stop);
    const std::vector<Sampling> states = list_of<Sampling>(snapshot);
    return {StackAnswer::of(snapshot, weights, options.view,
                            options.waits ? CallPaths::Measure::waits : CallPaths::Measure::samples),
            states.empty() ? std::nullopt : std::optional(states.back()),
            !snapshot.streams(options.waits ? BlockType::wait_stacks : BlockType::samples).empty()};
}

void SamplesTab::show_switch(Inspection& inspection) {
    const Answer* const answer = query_.answer();
    if (!inspection.can_sample || answer == nullptr) return;
    const bool was_on = answer->sampling && answer->sampling->hz > 0;
    const bool is_refused = answer->sampling && !answer->sampling->problem.empty();
    if (switched_to_ == was_on || (is_refused && inspection.workspace.on_desktop)) switched_to_.reset();
    bool is_on = switched_to_.value_or(was_on);
    if (ImGui::Checkbox("Sample", &is_on)) {
        switched_to_ = is_on;
        inspection.sample_hz = is_on ? Sampling::usual_hz : 0;
    }
    ImGui::SetItemTooltip("Take the call stack of each running thread 1,000 times a second");
    ImGui::SameLine(0, px(12));
}

std::string SamplesTab::why_empty(const Inspection& inspection, const Answer& answer) const {
    if (answer.has_any) return "None lie in this range. Select a longer one, or another thread.";
    if (answer.sampling && !answer.sampling->problem.empty())
        return "The system forbids sampling: " + shown(answer.sampling->problem, 400) + ".";
    if (options_.waits && answer.sampling && !answer.sampling->is_privileged) {
        return "Wait stacks and the kernel's frames need privilege on Linux: run the game as root, or set "
               "kernel.perf_event_paranoid to 1. Windows has neither.";
    }
    if (switched_to_ == true && !inspection.workspace.on_desktop)
        return "Sampling has begun. Go back to the game for a moment, and inspect again.";
    return std::string("No samples. ") + (inspection.can_sample ? "Tick Sample, or start" : "Start") +
           " the game with `visor run --sample` or VISOR_SAMPLE_HZ=1000.";
}

void SamplesTab::show(Inspection& inspection, ScopeLine& scope) {
    const Snapshot& snapshot = *inspection.snapshot;
    show_switch(inspection);
    views_.show_choices();
    same_line_if_room(px(120), px(10));
    ImGui::Checkbox("Wait stacks", &options_.waits);
    ImGui::SetItemTooltip("Where threads left their cores, and how often, instead of where they ran");
    same_line_if_room(px(170), px(12));
    put_list_choice(sampled_name(snapshot, options_.track), [&] {
        std::vector<std::uint32_t> streams =
            snapshot.streams(options_.waits ? BlockType::wait_stacks : BlockType::samples);
        streams.insert(streams.begin(), 0);
        for (const std::uint32_t stream : streams) {
            if (put_row_button(static_cast<int>(stream), raw(options_.track) == stream))
                options_.track = TrackId{stream};
            put_fitted_text(sampled_name(snapshot, TrackId{stream}));
        }
    });
    same_line_if_room(px(200), px(12));
    scope.show(inspection);

    options_.view = views_.view();
    const bool is_new = query_.ask(inspection.snapshot, inspection.scope, options_);
    query_.put([&](const Answer& answer) {
        if (answer.stacks.costs.empty()) return put_wrapped_text(why_empty(inspection, answer), colors::dim_text);
        const bool lacks_kernel = answer.sampling && answer.sampling->hz > 0 && !answer.sampling->is_privileged;
        views_.show(inspection, answer.stacks, is_new,
                    sampled_name(snapshot, query_.options().track) +
                        (query_.options().waits ? ": waits"
                         : lacks_kernel         ? ": samples, outside the kernel (that needs privilege)"
                                                : ": samples"));
    });
}

}  // namespace visor

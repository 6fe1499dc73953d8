// The list of hitches, and beside it the selected one's comparison with a typical frame.
#pragma once

#include "overlay/views/inspection.hpp"
#include "worker/queries/landmarks.hpp"

namespace visor {

class HitchList {
public:
    explicit HitchList(QueryThread& thread) : details_(thread, load) {}

    // Call in every frame, shown or not: it selects a hitch whose frame was reached in any other way.
    void follow(const Landmarks& landmarks, Inspection& inspection);
    void go_to(const Landmarks& landmarks, std::size_t index, Inspection& inspection);
    // To the nearest that is later or earlier than the view, or else to the last one that way.
    void step(const Landmarks& landmarks, bool later, Inspection& inspection);
    // The latest is then shown.
    void deselect() { selected_.reset(); }

    // Fills the rest of the current ImGui window.
    void show(const Landmarks& landmarks, Inspection& inspection);

private:
    struct Question {
        SnapshotPtr snapshot;
        TimeRange frame;

        bool operator==(const Question&) const = default;
    };
    struct Details {
        Hitch hitch;
        FrameCost cost;
    };

    static Details load(const Question& question, const QueryContext& context);
    void show_list(const Landmarks& landmarks, Inspection& inspection);

    Query<Question, Details> details_;
    std::optional<std::size_t> selected_;
    std::optional<TimeRange> arrival_;  // the view that a jump set, until the details have come to refine it
    bool scrolls_to_selected_ = false;
};

}  // namespace visor

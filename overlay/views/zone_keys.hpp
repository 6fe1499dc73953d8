// The keys that select a zone and go from it to another.
#pragma once

#include <deque>

#include "overlay/views/zone_details.hpp"
#include "worker/queries/zone_steps.hpp"

namespace visor {

class ZoneKeys {
public:
    explicit ZoneKeys(QueryThread& thread);

    // Call in each frame. `rows` are those that are shown, from the top.
    void follow(Inspection& inspection, const ZoneDetails* selected, std::span<const Row* const> rows);

    // Why the last key did nothing, or that its search goes on; else empty.
    std::string_view status() const;

private:
    struct Key {
        ImGuiKeyChord chord = 0;
        std::optional<ZoneStep> step;  // or else it goes to another track
        std::string_view if_none;
    };
    struct Question {
        SnapshotPtr snapshot;
        std::optional<ZoneSpot> from;
        std::optional<ZoneStep> step;
        std::vector<Series> tracks;  // with no step: to try in turn
        Time time = 0;
        std::uint64_t serial = 0;

        bool operator==(const Question&) const = default;
    };

    static std::optional<ZoneSpot> load(const Question& question, const QueryContext& context);
    void read_keys(Inspection& inspection, const ZoneDetails* selected);
    void ask(const Key& key, const Inspection& inspection, std::span<const Row* const> rows);

    Query<Question, std::optional<ZoneSpot>> query_;
    std::deque<Key> keys_;  // each waits for the answer to the one before
    std::optional<Question> asked_;
    double asked_at_ = 0;  // by ImGui's clock
    std::uint64_t serial_ = 0;
    std::optional<ZonePlace> place_;  // the selection that all this is for
    std::optional<ZoneSpot> spot_;    // of that, once it is known
    std::string_view refusal_;
};

}  // namespace visor

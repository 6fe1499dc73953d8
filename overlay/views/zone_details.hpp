// All that is known of one zone or activity, for its tooltip and for the panel.
#pragma once

#include "overlay/views/inspection.hpp"

namespace visor {

struct ZoneDetails {
    struct Field {
        std::string_view label;
        std::string value;
    };
    // Something that a CPU thread did for a GPU zone.
    struct Origin {
        std::string_view label;
        TrackId track{};
        Time time = 0;
    };

    std::string name;
    ImU32 color = 0;
    TimeRange range;
    std::vector<Field> fields;
    std::vector<Origin> origins;
    SiteId site{};  // none for a fiber's run or a section
    bool has_file = false;

    // Takes in its origins too.
    TimeRange whole_story() const;
};

// Keeps the details of the zone at one place.
class ZoneLookup {
public:
    explicit ZoneLookup(QueryThread& thread);

    // Null until they are in, and if there is no zone. They stay while a newer snapshot is being read.
    const ZoneDetails* find(const SnapshotPtr& snapshot, const std::optional<ZonePlace>& place);

private:
    struct Question {
        SnapshotPtr snapshot;
        ZonePlace place;

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        ZonePlace place;
        std::optional<ZoneDetails> details;
    };

    static Answer load(const Question& question, const QueryContext& context);

    Query<Question, Answer> query_;
    std::optional<ZonePlace> awaited_;
};

// As ImGui widgets, with long values wrapped to make it at most `width` wide.
void put_zone_details(const ZoneDetails& details, float width);

}  // namespace visor

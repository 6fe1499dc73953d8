#include "overlay/views/zone_keys.hpp"

#include "overlay/views/time_axis.hpp"

namespace visor {
namespace {

constexpr std::size_t most_waiting_keys = 8;
constexpr ImGuiKeyChord track_above = ImGuiMod_Alt | ImGuiKey_UpArrow;

Series series_of(RowKey row) {
    return {row.kind == RowKind::gpu ? BlockType::gpu_zones : BlockType::zones, row.id};
}

ZonePlace place_of_spot(const ZoneSpot& zone) {
    const RowKey row{zone.track.type == BlockType::gpu_zones ? RowKind::gpu : RowKind::thread, zone.track.stream};
    return {row, zone.depth, zone.range.start + zone.range.length() / 2, nullptr, zone.range.length() == 0};
}

// It moves as little as it can while the zone is wholly in it and wide enough to see.
TimeRange view_with(TimeRange view, TimeRange zone) {
    if (zone.length() > view.length()) return framed(zone);
    if (zone.length() < view.length() / 200) {
        const Time reach = std::max<Time>(zone.length(), 10) * 30;
        return {zone.start - reach, zone.end + reach};
    }
    if (view.contains(zone)) return view;
    const Time margin = std::min(view.length() / 8, (view.length() - zone.length()) / 2);
    return shifted(view, zone.start < view.start ? zone.start - margin - view.start : zone.end + margin - view.end);
}

}  // namespace

ZoneKeys::ZoneKeys(QueryThread& thread) : query_(thread, load, Overtaken::cancelled) {}

std::optional<ZoneSpot> ZoneKeys::load(const Question& question, const QueryContext& context) {
    if (question.step) return step_from(*question.snapshot, *question.from, *question.step, context.stop);
    const std::uint32_t depth = question.from ? question.from->depth : 0;
    for (const Series track : question.tracks) {
        if (const auto zone = nearest_zone(*question.snapshot, track, question.time, depth, context.stop)) return zone;
    }
    return std::nullopt;
}

void ZoneKeys::read_keys(Inspection& inspection, const ZoneDetails* selected) {
    constexpr Key all[] = {
        {ImGuiMod_Ctrl | ImGuiKey_UpArrow, ZoneStep::parent, "This zone has no parent"},
        {ImGuiMod_Ctrl | ImGuiKey_DownArrow, ZoneStep::first_child, "This zone has no children"},
        {ImGuiMod_Ctrl | ImGuiKey_LeftArrow, ZoneStep::previous, "No earlier zone at this depth"},
        {ImGuiMod_Ctrl | ImGuiKey_RightArrow, ZoneStep::next, "No later zone at this depth"},
        {ImGuiMod_Alt | ImGuiKey_LeftArrow, ZoneStep::previous_of_site, "No earlier zone of this site"},
        {ImGuiMod_Alt | ImGuiKey_RightArrow, ZoneStep::next_of_site, "No later zone of this site"},
        {track_above, {}, "No track with zones above"},
        {ImGuiMod_Alt | ImGuiKey_DownArrow, {}, "No track with zones below"},
    };
    if (!keys_are_free()) return;
    for (const Key& key : all) {
        const bool is_pressed = ImGui::GetIO().KeyMods == (key.chord & ImGuiMod_Mask_) &&
                                ImGui::IsKeyPressed(static_cast<ImGuiKey>(key.chord & ~ImGuiMod_Mask_));
        if (is_pressed && keys_.size() < most_waiting_keys) keys_.push_back(key);
    }
    if (!ImGui::IsKeyChordPressed(ImGuiKey_Enter) && !ImGui::IsKeyChordPressed(ImGuiKey_KeypadEnter)) return;
    if (selected) inspection.look_at(framed(selected->range));
    if (!inspection.zone && keys_.empty()) keys_.emplace_back();
}

void ZoneKeys::ask(const Key& key, const Inspection& inspection, std::span<const Row* const> rows) {
    Question question{inspection.snapshot, spot_, spot_ ? key.step : std::nullopt, {}, inspection.place(), ++serial_};
    // A little inside a frame, so that the zone in which the one before ended is not taken.
    if (!place_) question.time += inspection.view.length() / 100;
    if (place_) question.time = std::clamp(place_->time, inspection.view.start, inspection.view.end);
    if (!question.step) {
        std::vector<Series>& tracks = question.tracks;
        for (const Row* row : rows) {
            const bool has_zones = row->key.kind == RowKind::thread || row->key.kind == RowKind::gpu;
            if (has_zones) tracks.push_back(series_of(row->key));
        }
        if (spot_ && key.chord == track_above) std::ranges::reverse(tracks);
        // From a lock or a job, it goes to the zones of its own track.
        const RowKey own = place_ ? track_of(place_->row) : RowKey();
        const auto from = std::ranges::find(tracks, series_of(own));
        if ((spot_ || own.kind == RowKind::thread || own.kind == RowKind::gpu) && from != tracks.end()) {
            tracks.erase(tracks.begin(), spot_ ? from + 1 : from);
        }
    }
    query_.ask(question);
    asked_ = std::move(question);
    asked_at_ = ImGui::GetTime();
    refusal_ = {};
}

void ZoneKeys::follow(Inspection& inspection, const ZoneDetails* selected, std::span<const Row* const> rows) {
    if (std::exchange(place_, inspection.zone) != inspection.zone) {
        spot_.reset();
        refusal_ = {};
        keys_.clear();
        // Takes the place of a search that may be long.
        if (std::exchange(asked_, std::nullopt)) query_.ask({inspection.snapshot});
    }
    if (!spot_ && place_ && !place_->activity && selected) {
        spot_ = {series_of(place_->row), selected->site, selected->range, place_->depth};
    }
    read_keys(inspection, selected);
    query_.receive();
    if (const std::optional<ZoneSpot>* answer = asked_ ? query_.answer_to(*asked_) : nullptr) {
        if (*answer) {
            spot_ = *answer;
            inspection.zone = place_ = place_of_spot(*spot_);
            inspection.look_at(view_with(inspection.view, spot_->range));
        } else {
            refusal_ = spot_ ? keys_.front().if_none : "No track that is shown has zones";
        }
        keys_.pop_front();
        asked_.reset();
    }
    if (!asked_ && !keys_.empty()) ask(keys_.front(), inspection, rows);
}

std::string_view ZoneKeys::status() const {
    return asked_ && ImGui::GetTime() - asked_at_ > 0.2 ? "Searching…" : refusal_;
}

}  // namespace visor

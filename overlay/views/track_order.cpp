#include "overlay/views/track_order.hpp"

#include <unordered_map>

#include "overlay/views/canvas.hpp"

namespace visor {
namespace {

// The layout gathers names from every game that it is used with.
constexpr std::size_t most_ordered_rows = 2000;

RowKey key_of_row(const Row* row) {
    return row->key;
}

}  // namespace

void TrackOrder::update(const TrackData& data, bool data_is_new, const Layout& layout) {
    if (!data_is_new && layout.row_order == layout_.row_order && layout.hidden_rows == layout_.hidden_rows) return;
    layout_ = layout;
    std::unordered_map<std::string_view, std::size_t> named;
    for (const std::string& name : layout.row_order) {
        named.emplace(name, named.size());
    }
    std::vector<std::pair<std::size_t, const Row*>> ranked;
    std::size_t rank = 0;
    for (const Row& row : data.rows) {
        if (!is_beneath_a_track(row.key.kind)) {
            const auto place = named.find(row.layout_name);
            rank = place == named.end() ? SIZE_MAX : place->second;
        }
        ranked.emplace_back(rank, &row);
    }
    std::ranges::sort(ranked);
    all_.clear();
    for (const auto& [unused, row] : ranked) {
        all_.push_back(row);
    }
    choose_shown();
}

void TrackOrder::choose_shown() {
    shown_.clear();
    hidden_count_ = 0;
    bool track_is_shown = false;
    for (const Row* row : all_) {
        const bool is_beneath = is_beneath_a_track(row->key.kind);
        if (is_beneath && !track_is_shown) continue;
        const bool is_hidden = layout_.hidden_rows.contains(row->layout_name);
        const bool is_shown = !is_hidden || is_visit(row->key);
        if (is_hidden) ++hidden_count_;
        if (is_shown) shown_.push_back(row);
        if (!is_beneath) track_is_shown = is_shown;
    }
}

void TrackOrder::visit(RowKey key) {
    if (std::exchange(visited_, key) != key) choose_shown();
}

void TrackOrder::move(RowKey moved, std::optional<RowKey> before, Layout& layout) const {
    const auto row = std::ranges::find(all_, moved, key_of_row);
    if (row == all_.end() || before == moved) return;
    // Only the rows above its new place need names. Those that this recording lacks keep their places.
    std::vector<std::string>& order = layout.row_order;
    std::erase(order, (*row)->layout_name);
    const std::set<std::string> named(order.begin(), order.end());
    std::optional<std::string> next;
    for (const Row* other : all_) {
        if (other->key == before) {
            next = other->layout_name;
            break;
        }
        if (other == *row || is_beneath_a_track(other->key.kind) || named.contains(other->layout_name)) continue;
        order.push_back(other->layout_name);
    }
    order.insert(std::find(order.begin(), order.end(), next), (*row)->layout_name);
    if (order.size() <= most_ordered_rows) return;
    std::erase_if(order, [&](const std::string& name) {
        return std::ranges::none_of(all_, [&](const Row* present) { return present->layout_name == name; });
    });
}

void TrackOrder::set_hidden(const Row& row, bool hidden, Layout& layout) {
    if (!hidden) return static_cast<void>(layout.hidden_rows.erase(row.layout_name));
    layout.hidden_rows.insert(row.layout_name);
    if (!is_visit(row.key)) return;
    visited_.reset();
    layout_.hidden_rows.erase(row.layout_name);  // so that the next update() sees a change
}

void TrackOrder::put_menu(RowKey key, Layout& layout) {
    const auto found = std::ranges::find(shown_, key, key_of_row);
    if (found == shown_.end()) return ImGui::CloseCurrentPopup();
    const Row& row = **found;
    put_text(row.name, colors::dim_text);
    ImGui::Separator();
    if (ImGui::MenuItem("Hide")) set_hidden(row, true, layout);
    if (is_visited(row) && ImGui::MenuItem("Keep shown")) set_hidden(row, false, layout);

    std::vector<RowKey> tracks;
    for (const Row* other : shown_) {
        if (!is_beneath_a_track(other->key.kind)) tracks.push_back(other->key);
    }
    const RowKey track = track_of(key);
    if (ImGui::MenuItem("Hide the other tracks", nullptr, false, tracks.size() > 1)) {
        for (const Row* other : shown_) {
            const bool stays = other->key == track || other->key.kind == RowKind::frames;
            if (!is_beneath_a_track(other->key.kind)) set_hidden(*other, !stays, layout);
        }
    }
    if (ImGui::MenuItem("Show all", nullptr, false, hidden_count_ > 0)) layout.hidden_rows.clear();
    ImGui::Separator();
    const std::size_t place = std::ranges::find(tracks, track) - tracks.begin();
    if (ImGui::MenuItem("Move to the top", nullptr, false, place > 0)) move(track, all_.front()->key, layout);
    if (ImGui::MenuItem("Move up", nullptr, false, place > 0)) move(track, tracks[place - 1], layout);
    if (ImGui::MenuItem("Move down", nullptr, false, place + 1 < tracks.size())) {
        move(track, place + 2 < tracks.size() ? std::optional(tracks[place + 2]) : std::nullopt, layout);
    }
}

void TrackOrder::put_list(Layout& layout) {
    if (ImGui::Button("Show all")) layout.hidden_rows.clear();
    ImGui::SameLine();
    if (ImGui::Button("Reset the order")) layout.row_order.clear();
    put_text("To move one, drag its name in the timeline.", colors::dim_text);
    std::vector<const Row*> listed;
    std::ranges::copy_if(all_, std::back_inserter(listed), [&](const Row* row) {
        return !is_beneath_a_track(row->key.kind) || !row->lanes.empty() ||
               layout.hidden_rows.contains(row->layout_name);
    });
    const float height = std::min(static_cast<float>(listed.size()) * ImGui::GetFrameHeightWithSpacing(),
                                  ImGui::GetIO().DisplaySize.y * 0.6F);
    if (ImGui::BeginChild("rows", {px(260), height + 1})) {
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(listed.size()));
        while (clipper.Step()) {
            for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
                const Row& row = *listed[index];
                if (is_beneath_a_track(row.key.kind)) ImGui::SetCursorPosX(px(24));
                bool is_shown = !layout.hidden_rows.contains(row.layout_name);
                ImGui::PushID(index);
                if (ImGui::Checkbox("", &is_shown)) set_hidden(row, !is_shown, layout);
                ImGui::PopID();
                ImGui::SameLine();
                put_text(row.name, is_shown ? colors::text : colors::dim_text);
                if (ImGui::IsItemClicked()) set_hidden(row, is_shown, layout);
            }
        }
    }
    ImGui::EndChild();
}

}  // namespace visor

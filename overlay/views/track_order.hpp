// Which rows the timeline shows and in what order, as Layout has it, and the menus that change that.
#pragma once

#include <span>

#include "overlay/views/track_data.hpp"
#include "overlay/workspace.hpp"

namespace visor {

// Its pointers are into the TrackData of the last update().
class TrackOrder {
public:
    // Call in each frame before the others.
    void update(const TrackData& data, bool data_is_new, const Layout& layout);

    // From the top. Rows that are beneath a track follow it.
    std::span<const Row* const> shown() const { return shown_; }
    std::size_t hidden_count() const { return hidden_count_; }

    // Shows the row even if it or its track is hidden, until the next visit. The layout stays as it is.
    void visit(RowKey key);
    // Whether only a visit shows it.
    bool is_visited(const Row& row) const { return is_visit(row.key) && layout_.hidden_rows.contains(row.layout_name); }

    // Puts a track before another, or last.
    void move(RowKey moved, std::optional<RowKey> before, Layout& layout) const;

    // These fill the current ImGui popup.
    void put_menu(RowKey key, Layout& layout);
    void put_list(Layout& layout);

private:
    bool is_visit(RowKey key) const { return visited_ && (key == *visited_ || key == track_of(*visited_)); }
    void choose_shown();
    void set_hidden(const Row& row, bool hidden, Layout& layout);

    Layout layout_;
    std::vector<const Row*> all_;
    std::vector<const Row*> shown_;
    std::size_t hidden_count_ = 0;
    std::optional<RowKey> visited_;
};

}  // namespace visor

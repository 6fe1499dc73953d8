#include "overlay/views/track_tips.hpp"

#include "overlay/views/activity_details.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

void put_crowd(const Bar& bar, const std::string& label, std::string_view noun) {
    if (bar.count == 1) {
        put_swatch(bar.color);
        return put_text(label + ", " + format_time(bar.end - bar.start));
    }
    put_text(format_count(bar.count, noun) + " take " + format_time(bar.busy) + " of " +
             format_time(bar.end - bar.start));
    put_swatch(bar.color);
    put_text("Longest: " + label + ", " + format_time(bar.longest));
    put_text("Click to zoom in", colors::dim_text);
}

void put_activity_crowd(const Snapshot& snapshot, const TrackHit& hit) {
    const RowKind kind = hit.row->key.kind;
    const char* noun = kind == RowKind::locks    ? "lock use"
                       : kind == RowKind::jobs   ? "job"
                       : kind == RowKind::fibers ? "fiber run"
                       : kind == RowKind::spans  ? "span"
                                                 : "section";
    put_text(format_count(hit.bar->count, noun) + " in " + format_time(hit.bar->end - hit.bar->start));
    put_swatch(hit.bar->color);
    put_text(describe_chief(snapshot, *hit.activity()));
    put_text("Click to zoom in", colors::dim_text);
}

void put_row_name(const Row& row, bool is_visited) {
    put_text(row.name);
    if (is_visited) put_text("Hidden, and shown only because you went to it", colors::warning);
    if (row.key.kind == RowKind::locks) {
        put_text(
            "Orange is a wait, blue a contended hold and grey any other. Hollow is shared. "
            "Uses that met no contention show once few enough are in view.",
            colors::dim_text);
    }
    put_text("Click to fold or unfold, drag to move, right-click to hide", colors::dim_text);
}

void put_gap(const Gap& gap, RowKind kind) {
    const bool is_gpu = kind == RowKind::gpu;
    put_text(format_count(gap.events, is_gpu ? "zone" : "event") + " lost in " + format_time(gap.end - gap.start),
             colors::problem);
    put_text(is_gpu ? "The GPU timer was out of queries, or their results could not be trusted."
                    : "The game made events faster than Visor took them in, or nested zones too deeply.",
             colors::dim_text);
}

void put_sample(const Row& plot, const PlotSample& sample) {
    put_text(plot.name + ": " + format_in_unit(sample.last, plot.unit));
    put_text("since " + format_moment(sample.time), colors::dim_text);
    if (sample.count == 1) return;
    put_text("The last of " + format_count(sample.count, "point") + " from " + format_in_unit(sample.min, plot.unit) +
                 " to " + format_in_unit(sample.max, plot.unit),
             colors::dim_text);
}

void put_message(const Snapshot& snapshot, const MessageCluster& cluster) {
    const Message& message = cluster.gravest;
    put_text(message.text, severity_color(message.severity));
    put_text(format_moment(message.time) + " on " + track_name(snapshot.track(message.track)), colors::dim_text);
    if (cluster.count > 1) put_text("The gravest of " + format_count(cluster.count, "message"), colors::dim_text);
}

}  // namespace

ZonePlace place_of(const TrackHit& hit) {
    return {hit.row->key, hit.depth, hit.bar->start + (hit.bar->end - hit.bar->start) / 2, hit.activity(),
            hit.bar->start == hit.bar->end};
}

void show_track_tip(const TrackHit& hit, const TrackData& data, const SnapshotPtr& snapshot, ZoneLookup& lookup,
                    bool is_visited) {
    if (!(hit.bar || hit.gap || hit.sample || hit.message || hit.on_name) || !ImGui::BeginTooltip()) return;
    const float width = std::min(px(520), ImGui::GetIO().DisplaySize.x - px(40));
    ImGui::PushTextWrapPos(width);
    if (hit.bar) {
        const bool is_frame = hit.row->key.kind == RowKind::frames;
        const bool is_plain = has_plain_bars(hit.row->key.kind);
        const bool is_zone = !is_frame && !is_plain && hit.bar->count == 1;
        if (const ZoneDetails* details = is_zone ? lookup.find(snapshot, place_of(hit)) : nullptr) {
            put_zone_details(*details, width);
            if (hit.row->key.kind == RowKind::sections) put_text("Click to limit the tables to it", colors::dim_text);
        } else if (hit.activity() && !is_zone) {
            put_activity_crowd(*snapshot, hit);
        } else {
            put_crowd(*hit.bar, data.labels[hit.bar->label], is_frame ? "frame" : is_plain ? "part" : "zone");
        }
    } else if (hit.gap) {
        put_gap(*hit.gap, hit.row->key.kind);
    } else if (hit.sample) {
        put_sample(*hit.row, *hit.sample);
    } else if (hit.message) {
        put_message(*snapshot, *hit.message);
    } else {
        put_row_name(*hit.row, is_visited);
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace visor

#include "overlay/views/history_bar.hpp"

#include <cmath>

#include "overlay/views/frame_graph.hpp"
#include "overlay/views/track_layout.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/records.hpp"
#include "worker/wording/explanation.hpp"
#include "worker/wording/format.hpp"

namespace visor {
namespace {

// Hours of older frames would otherwise leave a few pixels for the history that has its detail.
constexpr float most_for_older = 0.4F;

// A hitch is easier to hit than the one pixel that it may be wide.
const Frame* slowest_in(const std::vector<FrameColumn>& columns, TimeRange range) {
    const Frame* slowest = nullptr;
    for (const FrameColumn& column : columns) {
        if (!column.range.overlaps(range)) continue;
        if (!slowest || column.slowest.length() > slowest->length()) slowest = &column.slowest;
    }
    return slowest;
}

// One that still has its detail goes first.
std::optional<std::size_t> worst_hitch_in(const Snapshot& snapshot, const std::vector<Hitch>& hitches,
                                          TimeRange range) {
    auto first = std::ranges::lower_bound(hitches, range.start, {}, &Hitch::start);
    if (first != hitches.begin() && (first - 1)->end >= range.start) --first;
    const auto end = std::ranges::upper_bound(first, hitches.end(), range.end, {}, &Hitch::start);
    const auto worth = [&](const Hitch& hitch) { return std::pair(snapshot.knows(range_of(hitch)), hitch.length); };
    if (first == end) return std::nullopt;
    return std::ranges::max_element(first, end, {}, worth) - hitches.begin();
}

const Bookmark* bookmark_in(const std::vector<Bookmark>& bookmarks, TimeRange range) {
    const auto found = std::ranges::lower_bound(bookmarks, range.start, {}, &Bookmark::time);
    return found != bookmarks.end() && found->time <= range.end ? &*found : nullptr;
}

std::string describe_run(Time length) {
    constexpr Time minute = 60 * one_second;
    return length < 2 * minute ? format_time(length) : format_count(length / minute) + " min";
}

void put_wrapped_line(const std::string& text, ImU32 color) {
    ImGui::PushTextWrapPos(px(FrameImage::max_side + 8));
    put_text(text, color);
    ImGui::PopTextWrapPos();
}

}  // namespace

// Two scales side by side: the part of the run that is older than the snapshot's range, and that range.
class HistoryBar::Axis {
public:
    Axis(const Snapshot& snapshot, const Rect& whole) : rect(whole), seam(snapshot.range.start) {
        const TimeRange run = run_range(snapshot, leading_frame_set(snapshot));
        const float share = static_cast<float>(seam - run.start) / static_cast<float>(std::max<Time>(run.length(), 1));
        seam_x = rect.left + std::floor(rect.width() * std::min(share, most_for_older));
        older = {{run.start, seam}, rect.between(rect.left, seam_x)};
        newer = {snapshot.range, rect.between(seam_x, rect.right)};
    }

    float x(Time time) const { return time < seam ? std::min(older.x(time), seam_x) : newer.x(time); }
    Time time(float x) const { return x < seam_x ? older.time(x) : newer.time(x); }
    Rect place(TimeRange range) const {
        const float left = x(range.start);
        return rect.between(left, std::max(left + 1, x(range.end)));
    }

    Rect rect;
    Time seam;
    float seam_x;
    TimeAxis older;
    TimeAxis newer;
};

void put_frame(const Snapshot& snapshot, const Landmarks& landmarks, const Frame& frame) {
    put_text("Frame " + format_count(frame.number) + ", " + format_time(frame.length()));
    put_text("at " + format_moment(frame.start, millisecond) +
                 (snapshot.knows(range_of(frame)) ? "" : ", its zones are evicted"),
             colors::dim_text);
    if (const std::optional<std::size_t> hitch = landmarks.hitch_at(range_of(frame))) {
        put_wrapped_line(hitch_line(snapshot, landmarks.hitches[*hitch]), colors::over_budget_text);
    }
}

HistoryBar::Overview HistoryBar::load(const Question& question, const QueryContext& context) {
    const Snapshot& snapshot = *question.snapshot;
    const SiteId set = leading_frame_set(snapshot);
    const TimeRange run = run_range(snapshot, set);
    const Time seam = snapshot.range.start;
    Overview overview{frame_time_columns(snapshot, set, {run.start, seam - 1}, question.older_resolution, context.stop),
                      known_stretches(snapshot), merge_gaps(gaps_in(snapshot, run), question.resolution)};
    const std::vector<FrameColumn> newer =
        frame_time_columns(snapshot, set, snapshot.range, question.resolution, context.stop);
    overview.columns.insert(overview.columns.end(), newer.begin(), newer.end());
    std::vector<Frame> slowest(newer.size());
    std::ranges::transform(newer, slowest.begin(), &FrameColumn::slowest);
    overview.ceiling = ceiling_for(slowest, snapshot.info.frame_budget);

    const auto mark = [&](std::vector<Time>& marks, Time time) {
        const Time resolution = time < seam ? question.older_resolution : question.resolution;
        if (marks.empty() || time - marks.back() >= resolution / 2) marks.push_back(time);
    };
    const Landmarks landmarks = find_landmarks(snapshot, context.stop);
    for (const Hitch& hitch : landmarks.hitches) {
        mark(overview.hitches, hitch.start + (hitch.end - hitch.start) / 2);
    }
    for (const Bookmark& bookmark : landmarks.bookmarks) {
        mark(overview.bookmarks, bookmark.time);
    }
    return overview;
}

void HistoryBar::draw(const Canvas& canvas, const Axis& axis, const Overview& overview, const Inspection& inspection) {
    const Snapshot& snapshot = *inspection.snapshot;
    Rect marks = axis.rect;
    const Rect underline = marks.cut_bottom(px(3));
    const float room = marks.height();
    const Clip clip(canvas, axis.rect);
    if (axis.seam_x > marks.left)
        canvas.hatch(marks.between(marks.left, axis.seam_x), with_alpha(colors::dim_text, 50));
    {
        RectBatch batch(canvas);
        for (const FrameColumn& column : overview.columns) {
            const Time length = column.slowest.length();
            const float share = static_cast<float>(length) / (1.5F * static_cast<float>(overview.ceiling));
            Rect bar = axis.place(column.range);
            bar.bottom = underline.top;
            bar.top = bar.bottom - std::ceil(std::min(share, 1.0F) * room);
            const bool is_late = is_over_budget(length, snapshot.info.frame_budget);
            const ImU32 color = is_late ? colors::over_budget : colors::frame;
            batch.fill(bar, snapshot.knows(range_of(column.slowest)) ? color : with_alpha(color, 130));
        }
        for (const TimeRange known : overview.known) {
            const Rect place = axis.place(known);
            const bool is_island = known.end < snapshot.range.start;
            const float widening = is_island && place.width() < px(6) ? px(3) : 0;
            batch.fill(underline.between(place.left - widening, place.right + widening),
                       is_island ? colors::accent : colors::cpu_bar);
        }
        for (const Gap& gap : overview.gaps) {
            batch.fill(axis.place({gap.start, gap.end}).inset(-1, 0).cut_top(px(4)),
                       gap.paused ? colors::dim_text : colors::problem);
        }
        for (const Time time : overview.bookmarks) {
            const float x = axis.x(time);
            batch.fill(marks.between(x, x + px(1)), colors::plot);
            batch.fill({x, marks.top, x + px(6), marks.top + px(5)}, colors::plot);
        }
        batch.fill(axis.place(inspection.view), with_alpha(colors::accent, 50));
    }
    for (const Time time : overview.hitches) {
        const float x = axis.x(time);
        canvas.list.AddTriangleFilled({x - px(4), marks.top}, {x + px(4) + 1, marks.top}, {x + 0.5F, marks.top + px(6)},
                                      colors::over_budget_text);
    }
}

std::optional<std::size_t> HistoryBar::show(Rect rect, Inspection& inspection, const Landmarks& landmarks,
                                            FramePicture& picture) {
    const Snapshot& snapshot = *inspection.snapshot;
    const Canvas canvas(*ImGui::GetWindowDrawList());
    Rect gutter = rect.cut_left(gutter_width(rect.width())).inset(px(4), 0);
    canvas.small().text_left(gutter, colors::dim_text, "History", px(6));
    const Axis axis(snapshot, rect);
    overview_.receive();
    overview_.ask({inspection.snapshot, axis.older.resolution(), axis.newer.resolution()});
    canvas.fill(rect, colors::well);
    const Overview* overview = overview_.answer();
    if (!overview) return std::nullopt;
    if (axis.seam_x > rect.left) {
        gutter.cut_right(px(4));
        canvas.small().text_right(gutter, colors::dim_text,
                                  describe_run(snapshot.range.end - axis.older.range().start));
    }
    draw(canvas, axis, *overview, inspection);
    canvas.outline(axis.place(inspection.view).inset(-1, -1), colors::accent, 1);

    ImGui::SetCursorScreenPos(rect.min());
    ImGui::InvisibleButton("history", rect.max() - rect.min());
    const float x = ImGui::GetIO().MousePos.x;
    const auto centre_view = [&] { inspection.look_at(shifted(inspection.view, axis.time(x) - inspection.middle())); };
    if (ImGui::IsItemActivated()) dragged_ = false;
    if (ImGui::IsItemActive() && ImGui::IsMousePosValid() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4))) {
        dragged_ = true;
        centre_view();
        return std::nullopt;
    }
    if (!ImGui::IsItemHovered()) return std::nullopt;
    const bool clicked = ImGui::IsItemDeactivated() && !dragged_;

    const TimeRange near{axis.time(x - px(4)), axis.time(x + px(4))};
    const std::optional<std::size_t> hitch = worst_hitch_in(snapshot, landmarks.hitches, near);
    const Bookmark* bookmark = bookmark_in(landmarks.bookmarks, near);
    std::optional<Frame> frame;
    if (hitch) {
        const Hitch& worst = landmarks.hitches[*hitch];
        frame = {worst.frame_number, worst.start, worst.end};
    } else if (const Frame* slowest = bookmark ? nullptr : slowest_in(overview->columns, near)) {
        frame = *slowest;
    }
    if ((frame || bookmark) && ImGui::BeginTooltip()) {
        if (frame) put_frame(snapshot, landmarks, *frame);
        if (bookmark) put_wrapped_line(shown(bookmark->text), colors::plot);
        picture.put(inspection.snapshot, frame ? range_of(*frame) : range_of(*bookmark));
        ImGui::EndTooltip();
    }
    if (!clicked || hitch) return clicked ? hitch : std::nullopt;
    if (bookmark) {
        go_to_bookmark(*bookmark, inspection);
    } else if (frame) {
        inspection.jump = {FrameJump::To::around, frame->end};
    } else {
        centre_view();
    }
    return std::nullopt;
}

}  // namespace visor

// Inspect mode, which is also the desktop profiler's main view: one window over a history. In the game that is
// frozen. On the desktop it follows a running game, until the user holds it still.
#pragma once

#include <variant>

#include "overlay/views/frame_browser.hpp"
#include "overlay/views/live_timeline.hpp"
#include "overlay/views/notice.hpp"
#include "overlay/views/tabbed_panel.hpp"
#include "overlay/views/timeline.hpp"

namespace visor {

// On the toolbar's line, or on a new one if that is full.
bool toolbar_button(const char* label, std::string_view tip);

class Inspector {
public:
    // What it shares with its host.
    struct Surroundings {
        const HotkeyNames& keys;
        OverlayRequests& requests;
        NoticeBanner& notice;
        OsTime now;
        FramePick* pick = nullptr;  // in the game

        // On the desktop:
        std::function<void()> put_heading;  // the start of the toolbar
        bool game_runs = false;
        bool takes_orders = true;  // to pause or to sample
    };

    // Opens at a crash or the worst hitch (in a game, of the fresh ones), or else at `frame`, or else at a recent late
    // frame or the latest.
    // To follow a game, the panel needs a thread apart from the timeline's, which its long queries would hold up.
    Inspector(QueryThread& thread, QueryThread& panel_thread, PictureTexture& texture, Workspace& workspace,
              const std::optional<Frame>& frame);

    void show(const Rect& screen, const Surroundings& around);
    // Keeps an annotation that is being typed.
    void finish_edits();

    // Null until the first has arrived.
    const SnapshotPtr& snapshot() const { return inspection_.snapshot; }
    bool is_following() const { return following_; }
    // Call when the source may have a newer snapshot.
    void notice_change() { ++changes_; }

private:
    struct Survey {
        std::uint64_t lost_events = 0;
        std::shared_ptr<const Landmarks> landmarks;
    };
    struct Frozen {
        SnapshotPtr snapshot;
        std::optional<FrameCost> frame;
        Survey survey;
        std::vector<Note> notes;
    };
    struct Newest {
        SnapshotPtr snapshot;
        Time end = 0;  // of its last frame, if that is recent
        bool paused = false;
    };
    enum class Goal : std::uint8_t { hitch_before, hitch_after, slowest_frame, latest_frame };
    struct JumpQuestion {
        SnapshotPtr snapshot;
        FrameJump jump;
        std::uint64_t serial = 0;  // the same jump may be asked for twice

        bool operator==(const JumpQuestion&) const = default;
    };

    static Survey load_survey(const SnapshotPtr& snapshot, const QueryContext& context);
    static Frozen freeze(const FrameJump& opening, const QueryContext& context);
    static Frozen freeze_newer(const FrameJump& opening, const QueryContext& context);
    static Frozen catch_up(const std::uint64_t& serial, const QueryContext& context);
    static Newest load_newest(const std::uint64_t& change, const QueryContext& context);
    static std::optional<FrameCost> load_jump(const JumpQuestion& question, const QueryContext& context);
    static bool load_paused(const std::monostate& question, const QueryContext& context);

    void open(const Frozen& frozen, const Surroundings& around);
    void take_answers(const Surroundings& around);
    void go_to(Goal goal);
    void save_selection(const Surroundings& around) const;
    void show_parts(Rect rect, const Surroundings& around);

    // These are in inspector_toolbar.cpp.
    void show_game_controls(const Surroundings& around);
    void show_toolbar(const Surroundings& around);

    // These are in inspector_keys.cpp.
    void follow_leaving_keys(const Surroundings& around);
    void follow_keys(const Rect& timeline, const ZoneDetails* selected, const Surroundings& around);

    // These are in inspector_following.cpp.
    void follow();
    void hold();
    // go_to(), after taking in what a running game has recorded since, if the goal may lie there.
    void seek(Goal goal);
    void finish_seeking(const Frozen& newest);
    void renew(const Surroundings& around);
    void renew_panel(OsTime now);
    void hold_if_navigated();

    QueryThread& thread_;
    QueryThread& panel_thread_;
    FrameJump opening_;
    Query<FrameJump, Frozen> frozen_;
    Query<JumpQuestion, std::optional<FrameCost>> jump_;
    Query<std::monostate, bool> pause_check_;
    Query<std::uint64_t, Newest> newest_;
    Query<std::uint64_t, Frozen> caught_up_;
    Query<SnapshotPtr, Survey> new_survey_;
    Survey survey_;
    bool paused_ = false;  // the running recording is
    Time pause_settles_at_ = 0;
    bool following_ = false;
    bool game_ran_ = false;         // in the frame before
    bool awaits_last_ = false;      // snapshot of a game that has ended
    bool followed_to_end_ = false;  // until the last snapshot is surveyed
    std::uint64_t changes_ = 0;
    std::optional<Goal> goal_;  // that waits for caught_up_
    TimeRange followed_view_;
    SnapshotPtr panel_snapshot_;  // the timeline's; an older one while following
    OsTime panel_renewed_{};
    std::optional<Time> panel_cost_;  // how long its queries then took, once they have ended
    std::uint64_t jumps_ = 0;
    bool seeks_slowest_ = false;  // the last jump does
    Inspection inspection_;
    ZoneLookup selected_;
    FramePicture picture_;
    HistoryBar history_;
    FrameBrowser frames_;
    Timeline timeline_;
    TabbedPanel panel_;
};

}  // namespace visor

// Inspect mode: one window over a frozen history, for as long as it lives.
#pragma once

#include <variant>

#include "overlay/views/frame_browser.hpp"
#include "overlay/views/live_timeline.hpp"
#include "overlay/views/notice.hpp"
#include "overlay/views/tabbed_panel.hpp"
#include "overlay/views/timeline.hpp"

namespace visor {

class Inspector {
public:
    // What it shares with the rest of the overlay.
    struct Surroundings {
        const HotkeyNames& keys;
        OverlayRequests& requests;
        FramePick& pick;
        NoticeBanner& notice;
        OsTime now;
    };

    // Opens at a crash or the worst fresh hitch, or else at `frame`, or else at a recent late frame or the latest.
    Inspector(QueryThread& thread, PictureTexture& texture, Workspace& workspace, const std::optional<Frame>& frame);

    void show(const Rect& screen, const Surroundings& around);
    // Keeps an annotation that is being typed.
    void finish_edits();

private:
    struct Frozen {
        SnapshotPtr snapshot;
        std::optional<FrameCost> frame;
        std::uint64_t lost_events = 0;
        std::shared_ptr<const Landmarks> landmarks;
    };
    struct JumpQuestion {
        SnapshotPtr snapshot;
        FrameJump jump;
        std::uint64_t serial = 0;  // the same jump may be asked for twice

        bool operator==(const JumpQuestion&) const = default;
    };

    static Frozen freeze(const FrameJump& opening, const QueryContext& context);
    static std::optional<FrameCost> load_jump(const JumpQuestion& question, const QueryContext& context);
    static bool load_paused(const std::monostate& question, const QueryContext& context);

    void open(const Frozen& frozen);
    void take_answers(OsTime now);
    void save_selection(const Surroundings& around) const;
    void show_toolbar(const Surroundings& around);
    void show_parts(Rect rect, const Surroundings& around);
    void follow_keys(const Rect& timeline, const ZoneDetails* selected, const Surroundings& around);

    FrameJump opening_;
    Query<FrameJump, Frozen> frozen_;
    Query<JumpQuestion, std::optional<FrameCost>> jump_;
    Query<std::monostate, bool> paused_;  // of the running recording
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

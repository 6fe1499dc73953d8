// The process's one overlay: a recording's controls and UI, made when first needed and dropped at its
// stop. Any thread may call. Each call counts as a first use.
#pragma once

#include <functional>
#include <mutex>

#include "plugin/overlay/controls.hpp"
#include "plugin/overlay/host.hpp"

namespace visor {

// Holds the controls' lock, which is never held for long. Empty while nothing is being recorded.
class LockedControls {
public:
    LockedControls();

    explicit operator bool() const { return controls_ != nullptr; }
    Controls* operator->() const { return controls_; }

private:
    std::unique_lock<std::mutex> lock_;
    Controls* controls_ = nullptr;
};

// While one exists, its host can draw the overlay. It is no use of the recording and may outlive it.
class DrawingClaim {
public:
    explicit DrawingClaim(Host host);
    ~DrawingClaim();
    DrawingClaim(const DrawingClaim&) = delete;
    DrawingClaim& operator=(const DrawingClaim&) = delete;

    // Whether there is something to show, and this host is the one to show it. Ask every frame.
    bool wanted() const;

private:
    Host host_;
};

// Builds the UI for a target of this many pixels and returns what `render` does, or false if there
// is nothing to draw. Calls from several threads take turns.
bool draw_overlay(int width, int height, const std::function<bool(const ImDrawData&, std::uint64_t serial)>& render);

// It holds for every recording, and is no use of one.
void set_overlay_scale(float scale);

}  // namespace visor

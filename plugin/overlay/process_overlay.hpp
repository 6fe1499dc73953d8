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

// One renderer's right to draw the overlay, for one thread at a time. It is no use of the recording and may outlive it.
class DrawingClaim {
public:
    using Render = std::function<bool(const ImDrawData&, std::uint64_t serial)>;

    explicit DrawingClaim(Host host) : host_(host) { set_held(true); }
    ~DrawingClaim() { set_held(false); }
    DrawingClaim(const DrawingClaim&) = delete;
    DrawingClaim& operator=(const DrawingClaim&) = delete;

    void set_held(bool held);

    // Whether there is something to show, and this claim is the one to show it. Ask every frame.
    bool wanted() const noexcept;

    // If it is wanted, builds the UI for a target of this many pixels and returns what `render` does. Calls from
    // several threads take turns. A failure is reported, and the claim is then no longer held.
    bool draw(std::uint32_t width, std::uint32_t height, const Render& render) noexcept;

private:
    Host host_;
    bool held_ = false;
};

// It holds for every recording, and is no use of one.
void set_overlay_scale(float scale);

}  // namespace visor

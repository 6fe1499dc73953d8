// A message that shows for a few seconds at the bottom of the screen.
#pragma once

#include "overlay/views/canvas.hpp"

namespace visor {

class NoticeBanner {
public:
    // Replaces the one before. Its time starts when it is first drawn.
    void set(std::string_view text, bool is_problem);
    void draw(const Canvas& canvas, const Rect& screen, OsTime now);
    bool is_shown() const { return !text_.empty(); }

private:
    std::string text_;
    bool is_problem_ = false;
    std::optional<OsTime> since_;
};

}  // namespace visor

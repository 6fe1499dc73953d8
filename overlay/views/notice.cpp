#include "overlay/views/notice.hpp"

#include <cmath>

#include "worker/wording/format.hpp"

namespace visor {

void NoticeBanner::set(std::string_view text, bool is_problem) {
    text_ = shown(text, 600);
    is_problem_ = is_problem;
    since_.reset();
}

void NoticeBanner::draw(const Canvas& canvas, const Rect& screen, OsTime now) {
    if (!since_) since_ = now;
    if (raw(now) - raw(*since_) > (is_problem_ ? 10 : 5) * one_second) text_.clear();
    if (text_.empty()) return;

    const float width = std::max(px(40), std::min(screen.width() - px(48), px(900)));
    const ImVec2 size = canvas.size_of_paragraph(text_, width);
    const ImVec2 corner{std::floor((screen.left + screen.right - size.x) / 2), screen.bottom - px(28) - size.y};
    const Rect box = Rect::at(corner, size).inset(-px(14), -px(9));
    canvas.fill(box, colors::popup);
    canvas.fill(box.between(box.left, box.left + px(3)), is_problem_ ? colors::problem : colors::accent);
    canvas.paragraph(Rect::at(corner, {width, size.y}), colors::text, text_);
}

}  // namespace visor

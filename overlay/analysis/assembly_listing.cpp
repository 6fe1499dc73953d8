#include "overlay/analysis/assembly_listing.hpp"

#include <cmath>

#include <fmt/core.h>

#include "overlay/analysis/widgets.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {
namespace {

constexpr float share_width = 58;
constexpr std::size_t jump_lanes = 8;

}  // namespace

void Shares::draw(const Canvas& canvas, Rect& row, CodeCost cost) const {
    Rect first = row.cut_left(px(share_width));
    Rect second = row.cut_left(px(share_width));
    if (cost.total == 0) return;
    const auto bar = [&](std::uint64_t part) {
        const float share = static_cast<float>(part) / static_cast<float>(of_symbol);
        return first.between(first.left, first.left + std::ceil((first.width() + px(4)) * share)).inset(0, 1);
    };
    canvas.fill(bar(cost.total), with_alpha(colors::lock_wait, 60));
    canvas.fill(bar(cost.self), with_alpha(colors::lock_wait, 90));
    const auto total = static_cast<double>(cost.total);
    canvas.text_right(first, colors::text, format_share(total, static_cast<double>(of_symbol)));
    canvas.text_right(second, colors::dim_text, format_share(total, static_cast<double>(of_run)));
}

std::optional<std::size_t> put_cost_rows(const char* title, std::size_t count, std::optional<std::size_t> centred,
                                         const std::function<void(const Canvas&, Rect, std::size_t)>& draw_row) {
    const float height = std::floor(ImGui::GetTextLineHeight()) + px(2);
    Rect titles = Rect::at(ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, height});
    const Canvas outer(*ImGui::GetWindowDrawList());
    outer.fill(titles, colors::header);
    for (const char* column : {"Symbol", "Run"}) {
        Rect cell = titles.cut_left(px(share_width));
        outer.text_right(cell, colors::text, column);
    }
    outer.text(titles.inset(px(16), 0), colors::text, title);
    ImGui::Dummy({1, height});

    const float room = std::max(0.0F, ImGui::GetContentRegionAvail().y);
    if (centred)
        ImGui::SetNextWindowScroll(
            {0, std::max(0.0F, (static_cast<float>(*centred) - std::floor(room / 2 / height)) * height)});
    ImGui::SetNextWindowContentSize({0, static_cast<float>(count) * height});
    std::optional<std::size_t> clicked;
    if (ImGui::BeginChild(title)) {
        const Canvas canvas(*ImGui::GetWindowDrawList());
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const auto first = static_cast<std::size_t>(ImGui::GetScrollY() / height);
        for (std::size_t index = first; index < std::min(count, first + static_cast<std::size_t>(room / height) + 2);
             ++index) {
            const Rect rect = Rect::at(corner + ImVec2(0, static_cast<float>(index) * height),
                                       {ImGui::GetContentRegionAvail().x, height});
            if (ImGui::IsWindowHovered() && rect.contains(ImGui::GetIO().MousePos)) {
                canvas.fill(rect, colors::stripe);
                if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked = index;
            }
            draw_row(canvas, rect, index);
        }
    }
    ImGui::EndChild();
    return clicked;
}

AssemblyListing::AssemblyListing(const CodeIndex& code, const SymbolCosts& costs,
                                 std::vector<Instruction> instructions) {
    for (Instruction& instruction : instructions) {
        Row& row = rows_.emplace_back(Row{std::move(instruction)});
        const CodeAddress start = row.instruction.address;
        // A call's cost is at its last byte.
        for (auto at = costs.addresses.lower_bound(start);
             at != costs.addresses.end() && raw(at->first) - raw(start) < row.instruction.size; ++at) {
            row.cost = {row.cost.self + at->second.self, row.cost.total + at->second.total};
            row.frames = code.frames_at(at->first);
        }
        const CodeAddress target = row.instruction.target;
        const Function& callee = code.function_at(target);
        if (target != CodeAddress::none && callee.symbol == target) row.callee = shown_function(callee.name);
    }
    place_jumps();
}

void AssemblyListing::place_jumps() {
    const auto address_of = [](const Row& row) { return row.instruction.address; };
    for (std::size_t from = 0; from < rows_.size(); ++from) {
        const Instruction& instruction = rows_[from].instruction;
        const auto to = std::ranges::lower_bound(rows_, instruction.target, {}, address_of);
        const bool is_call = instruction.mnemonic == "call" || instruction.mnemonic == "bl";
        if (!is_call && to != rows_.end() && address_of(*to) == instruction.target)
            jumps_.push_back({from, static_cast<std::size_t>(to - rows_.begin())});
    }
    std::ranges::stable_sort(
        jumps_, {}, [](const Jump& jump) { return std::max(jump.from, jump.to) - std::min(jump.from, jump.to); });
    std::vector<std::uint8_t> next_lanes(rows_.size());
    for (Jump& jump : jumps_) {
        const std::span spanned(&next_lanes[std::min(jump.from, jump.to)],
                                &next_lanes[std::max(jump.from, jump.to)] + 1);
        jump.lane = std::min<std::size_t>(std::ranges::max(spanned), jump_lanes - 1);
        std::ranges::fill(spanned, static_cast<std::uint8_t>(jump.lane + 1));
    }
}

void AssemblyListing::draw_jumps(const Canvas& canvas, const Rect& rect, std::size_t row) const {
    const float middle = std::floor((rect.top + rect.bottom) / 2);
    for (const Jump& jump : jumps_) {
        const auto [upper, lower] = std::minmax(jump.from, jump.to);
        if (row < upper || row > lower) continue;
        // A jump back is a loop.
        const ImU32 color = jump.to <= jump.from ? colors::accent : colors::quiet_hold;
        const float x = rect.right - px(8) - static_cast<float>(jump.lane) * px(4);
        canvas.fill({x, row == upper ? middle : rect.top, x + px(1), row == lower ? middle + px(1) : rect.bottom},
                    color);
        if (row == upper || row == lower) canvas.fill({x, middle, rect.right, middle + px(1)}, color);
        if (row != jump.to) continue;
        canvas.list.AddTriangleFilled({rect.right + px(1), middle + 0.5F}, {rect.right - px(4), middle + px(4)},
                                      {rect.right - px(4), middle - px(3)}, color);
    }
}

AssemblyListing::Click AssemblyListing::show(const Shares& shares, const std::string& file, std::uint32_t line,
                                             bool scrolls) const {
    const auto is_of_line = [&](const Row& row) {
        return std::ranges::any_of(row.frames,
                                   [&](const CodeFrame& frame) { return frame.line == line && *frame.file == file; });
    };
    std::optional<std::size_t> centred;
    if (scrolls)
        centred = std::ranges::max_element(rows_, {},
                                           [&](const Row& row) { return std::pair(is_of_line(row), row.cost.total); }) -
                  rows_.begin();
    const auto draw_row = [&](const Canvas& canvas, Rect rect, std::size_t index) {
        const Row& row = rows_[index];
        if (line > 0 && is_of_line(row)) canvas.fill(rect, with_alpha(colors::accent, 40));
        shares.draw(canvas, rect, row.cost);
        Rect address = rect.cut_left(px(64));
        canvas.small().text_right(address, colors::dim_text, fmt::format("{:x}", offset_of(row.instruction.address)));
        draw_jumps(canvas, rect.cut_left(px(4) * jump_lanes + px(10)), index);
        rect.cut_left(px(6));
        if (!row.frames.empty() && row.frames.front().line > 0 && rect.width() > px(380)) {
            canvas.small().text_right(
                rect, colors::dim_text,
                short_location({.file = *row.frames.front().file, .line = row.frames.front().line}), px(8));
        }
        canvas.text(rect.cut_left(px(76)), colors::accent, row.instruction.mnemonic);
        canvas.text(rect, row.callee.empty() ? colors::text : colors::plot,
                    row.callee.empty() ? row.instruction.operands : row.callee);
    };
    const std::optional<std::size_t> clicked =
        put_cost_rows("Assembly: click a named call to follow it", rows_.size(), centred, draw_row);
    if (!clicked) return {};
    const Row& row = rows_[*clicked];
    return row.callee.empty() ? Click{.frames = row.frames} : Click{row.instruction.target};
}

}  // namespace visor

#include "overlay/analysis/symbol_tab.hpp"

#include "overlay/analysis/widgets.hpp"
#include "overlay/views/plain_table.hpp"
#include "overlay/views/source_view.hpp"
#include "worker/wording/format.hpp"
#include "worker/wording/function_names.hpp"

namespace visor {

void SymbolTab::open(Inspection& inspection, CodeAddress symbol) {
    if (symbol == CodeAddress::none) return;
    if (inspection.symbols.empty() || inspection.symbols.back() != symbol) inspection.symbols.push_back(symbol);
    inspection.workspace.layout.tab = label;
}

SymbolTab::Answer SymbolTab::load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                                  const std::stop_token& stop) {
    StackWeights weights;
    add_samples(weights, snapshot, {scope.range.value_or(snapshot.range)}, stop);
    Answer answer{CodeIndex::of(snapshot)};
    const CodeIndex& code = *answer.code;
    answer.costs = symbol_costs(code, weights, options.symbol)[options.symbol];
    answer.shares = {answer.costs.whole.total, total_of(weights)};
    if (options.disassemble != nullptr) {
        answer.listing = {
            code, answer.costs,
            options.disassemble(code.module(options.symbol).machine, options.symbol, code.code_of(options.symbol))};
    }
    return answer;
}

SourceFile SymbolTab::load_file(const FileQuestion& question, const QueryContext& context) {
    return read_source(question.first, question.second, context.stop);
}

// At the hottest line of its own file.
void SymbolTab::start_over(const Answer& answer) {
    const Function& function = answer.code->function_at(shown_);
    file_name_ = function.file;
    line_ = function.line;
    if (const auto lines = answer.costs.lines.find(file_name_); lines != answer.costs.lines.end()) {
        line_ = std::ranges::max_element(lines->second, {}, [](const auto& line) { return line.second.total; })->first;
    }
    scrolls_source_ = scrolls_assembly_ = true;
}

void SymbolTab::show_source(Inspection& inspection, const Answer& answer) {
    if (file_name_.empty()) {
        return put_wrapped_text(
            answer.code->function_at(shown_).image == Module::kernel
                ? "It is in the kernel, whose lines are not known."
                : "It has no lines. Build the game with -g, or give its debug files to `visor symbolize`.",
            colors::dim_text);
    }
    const FileQuestion question{file_name_, inspection.workspace.layout.source_folders};
    file_.receive();
    file_.ask(question);
    const SourceFile* const file = file_.answer_to(question);
    if (file == nullptr) return put_text("Reading the file…", colors::dim_text);
    if (!file->refusal.empty())
        return put_wrapped_text(shown(file_name_, 400) + " " + file->refusal + ". Add its folder in the Source tab.",
                                colors::dim_text);
    if (is_newer_than_recording(*file, inspection.snapshot->info))
        put_text("This file is newer than the recording.", colors::warning);
    const auto costs = answer.costs.lines.find(file_name_);
    const auto draw_line = [&](const Canvas& canvas, Rect rect, std::size_t index) {
        const auto number = static_cast<std::uint32_t>(index + 1);
        if (number == line_) canvas.fill(rect, with_alpha(colors::accent, 56));
        const bool has_cost = costs != answer.costs.lines.end() && costs->second.contains(number);
        answer.shares.draw(canvas, rect, has_cost ? costs->second.at(number) : CodeCost());
        Rect digits = rect.cut_left(px(48)).inset(px(6), 0);
        canvas.text_right(digits, colors::dim_text, std::to_string(number));
        draw_code(canvas, rect, file->text.line(index));
    };
    const auto centred =
        std::exchange(scrolls_source_, false) ? std::optional<std::size_t>(std::max(line_, 1U) - 1) : std::nullopt;
    if (const std::optional<std::size_t> clicked = put_cost_rows("Source", file->text.lines(), centred, draw_line)) {
        line_ = static_cast<std::uint32_t>(*clicked + 1);
        scrolls_assembly_ = true;
    }
}

void SymbolTab::show_assembly(Inspection& inspection, const Answer& answer) {
    if (answer.listing.empty()) {
        return put_wrapped_text(inspection.workspace.disassemble == nullptr
                                    ? "The desktop profiler shows its assembly here."
                                    : "Its code was not recorded. That of the kernel needs privilege, and that of a "
                                      "large function needs samples.",
                                colors::dim_text);
    }
    const AssemblyListing::Click click =
        answer.listing.show(answer.shares, file_name_, line_, std::exchange(scrolls_assembly_, false));
    open(inspection, click.callee);
    if (click.frames.empty() || click.frames.front().line == 0) return;
    const auto in_shown_file =
        std::ranges::find(click.frames, file_name_, [](const CodeFrame& frame) { return *frame.file; });
    const CodeFrame& frame = in_shown_file != click.frames.end() ? *in_shown_file : click.frames.front();
    file_name_ = *frame.file;
    line_ = frame.line;
    scrolls_source_ = true;
}

void SymbolTab::show(Inspection& inspection, ScopeLine& scope) {
    ImGui::BeginDisabled(inspection.symbols.size() < 2);
    if (ImGui::Button("Back") || (is_plain_key_pressed(ImGuiKey_Backspace) && inspection.symbols.size() > 1))
        inspection.symbols.pop_back();
    ImGui::EndDisabled();
    query_.ask(inspection.snapshot, inspection.scope, {inspection.symbols.back(), inspection.workspace.disassemble});
    if (const Answer* const answer = query_.answer()) {
        if (std::exchange(shown_, query_.options().symbol) != query_.options().symbol) start_over(*answer);
        const CodeCost& whole = answer->costs.whole;
        ImGui::SameLine();
        put_text(shown_function(answer->code->function_at(shown_).name, 80), colors::accent);
        ImGui::SameLine();
        put_text(format_count(whole.total, "sample") + ", " + format_count(whole.self) + " in its own code",
                 colors::dim_text);
        if (answer->costs.lines.size() > 1) {
            same_line_if_room(px(170), px(12));
            put_list_choice(short_location({.file = file_name_, .line = line_}), [&] {
                int id = 0;
                for (const auto& [file, lines] : answer->costs.lines) {
                    if (put_row_button(++id, file == file_name_)) {
                        std::tie(file_name_, line_) = std::tuple(file, lines.begin()->first);
                        scrolls_source_ = true;
                    }
                    put_fitted_text(shown(file, 400));
                }
            });
        }
    }
    same_line_if_room(px(200), px(12));
    scope.show(inspection);
    query_.put([&](const Answer& answer) {
        put_side_by_side(
            0.5F, [&] { show_source(inspection, answer); }, [&] { show_assembly(inspection, answer); });
    });
}

}  // namespace visor

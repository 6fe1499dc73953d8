// A query over the inspection's scope that may take seconds.
#pragma once

#include "overlay/views/canvas.hpp"
#include "overlay/views/inspection.hpp"

namespace visor {

// A new question cancels the work at once. A followed game does not, since the inspector gives the panel a newer
// snapshot only once its queries are answered.
template <typename Options, typename Answer>
class PatientQuery {
public:
    using Function = Answer (*)(const Snapshot&, const Scope&, const Options&, const std::stop_token&);

    PatientQuery(QueryThread& thread, Function function)
        : function_(function), query_(thread, load, Overtaken::cancelled) {}

    // Call it in each frame that shows the answer. True if another answer has come.
    bool ask(const SnapshotPtr& snapshot, const Scope& scope, const Options& options) {
        const bool has_come = query_.receive();
        asked_ = {function_, snapshot, scope, options};
        query_.ask(asked_);
        return has_come;
    }

    // For when it is not shown: work in progress would only hold up the queries of what is.
    void cancel() {
        if (asked_.snapshot && is_outdated()) query_.ask(asked_ = {});
    }

    // Null until the first has come.
    const Answer* answer() const {
        return query_.answer() && query_.answer()->answer ? &*query_.answer()->answer : nullptr;
    }
    // That answer() goes by.
    const Options& options() const { return query_.answer()->options; }
    // Whether the user has changed something since.
    bool is_outdated() const { return !query_.answer_to(asked_); }

    // Passes the answer to `show`, or says why there is none. An outdated one is faint, under a notice.
    void put(const auto& show) const {
        if (!answer() && is_outdated()) return put_text("Reading the history…", colors::dim_text);
        if (!answer())
            return put_wrapped_text("The recording cannot be read here: " + query_.answer()->failure, colors::problem);
        const Rect area = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
        const bool is_faint = is_outdated();
        ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_faint ? 0.45F : 1.0F);
        show(*answer());
        ImGui::PopStyleVar();
        if (!is_faint) return;
        const Canvas canvas(*ImGui::GetForegroundDrawList());
        const Rect notice = Rect(area).cut_bottom(px(26)).cut_left(px(170));
        canvas.panel(notice, colors::popup);
        canvas.text_centred(notice, colors::accent, "Reading the history…");
    }

private:
    struct Question {
        Function function = nullptr;  // null for the one that cancels
        SnapshotPtr snapshot;
        Scope scope;
        Options options;

        bool operator==(const Question&) const = default;
    };
    struct Result {
        Options options;
        std::optional<Answer> answer;
        std::string failure;
    };

    static Result load(const Question& question, const QueryContext& context) try {
        if (!question.function) return {};
        return {question.options,
                question.function(*question.snapshot, question.scope, question.options, context.stop)};
    } catch (const std::exception& error) {
        return {question.options, std::nullopt, error.what()};
    }

    Function function_;
    Query<Question, Result> query_;
    Question asked_;
};

}  // namespace visor

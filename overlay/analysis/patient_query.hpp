// A query over the inspection's scope that may take seconds, while the snapshot may be replaced many times a second.
#pragma once

#include <chrono>

#include "overlay/views/canvas.hpp"
#include "overlay/views/inspection.hpp"

namespace visor {

// What the user changes cancels the work at once. A newer snapshot waits for it to end, and then for a rest.
template <typename Options, typename Answer>
class PatientQuery {
public:
    using Function = Answer (*)(const Snapshot&, const Scope&, const Options&, const std::stop_token&);

    PatientQuery(QueryThread& thread, Function function)
        : function_(function), query_(thread, load, Overtaken::cancelled) {}

    // Call it in each frame that shows the answer. True if another answer has come.
    bool ask(const SnapshotPtr& snapshot, const Scope& scope, const Options& options) {
        const bool has_come = query_.receive();
        if (has_come) rest_until_ = ImGui::GetTime() + 4 * query_.answer()->seconds;
        const bool is_answered = query_.answer_to(asked_) != nullptr;
        if (is_answered) is_outdated_ = false;

        const bool is_new_scope = scope != asked_.scope;
        const bool is_same_snapshot = snapshot == asked_.snapshot;
        const bool is_by_user = !asked_.snapshot || options != asked_.options || (is_new_scope && is_same_snapshot);
        if (is_by_user || (is_answered && (is_new_scope || ImGui::GetTime() >= rest_until_))) {
            asked_ = {function_, snapshot, scope, options};
            query_.ask(asked_);
            is_outdated_ = is_by_user;
        }
        return has_come;
    }

    // Null until the first has come.
    const Answer* answer() const { return query_.answer() ? &query_.answer()->answer : nullptr; }
    // That answer() goes by.
    const Options& options() const { return query_.answer()->options; }
    // Whether the user has changed something since.
    bool is_outdated() const { return is_outdated_; }

    // Passes the answer to `show`, or says why there is none. An outdated one is faint, under a notice.
    void put(const auto& show) const {
        if (!answer()) return put_text("Reading the history…", colors::dim_text);
        if (const std::string& failure = query_.answer()->failure; !failure.empty() && !is_outdated_) {
            return put_wrapped_text("The recording cannot be read here: " + failure, colors::problem);
        }
        const Rect area = Rect::at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail());
        ImGui::PushStyleVar(ImGuiStyleVar_Alpha, is_outdated_ ? 0.45F : 1.0F);
        show(*answer());
        ImGui::PopStyleVar();
        if (!is_outdated_) return;
        const Canvas canvas(*ImGui::GetForegroundDrawList());
        const Rect notice = Rect(area).cut_bottom(px(26)).cut_left(px(170));
        canvas.panel(notice, colors::popup);
        canvas.text_centred(notice, colors::accent, "Reading the history…");
    }

private:
    struct Question {
        Function function = nullptr;
        SnapshotPtr snapshot;
        Scope scope;
        Options options;

        bool operator==(const Question&) const = default;
    };
    struct Result {
        Options options;
        Answer answer;
        std::string failure;
        double seconds = 0;  // that it took, if that is enough to hold up other queries
    };

    static Result load(const Question& question, const QueryContext& context) {
        const auto start = std::chrono::steady_clock::now();
        Result result{question.options};
        try {
            result.answer = question.function(*question.snapshot, question.scope, question.options, context.stop);
        } catch (const std::exception& error) {
            result.failure = error.what();
        }
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        result.seconds = seconds > 0.01 ? seconds : 0;
        return result;
    }

    Function function_;
    Query<Question, Result> query_;
    Question asked_;
    double rest_until_ = 0;
    bool is_outdated_ = true;
};

}  // namespace visor

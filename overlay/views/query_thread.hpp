// Runs the views' queries in the background, so that the thread that draws never waits for one.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "client/platform.hpp"
#include "worker/history/snapshot_source.hpp"
#include "worker/queries/lanes.hpp"

namespace visor {

struct QueryContext {
    SnapshotSource& source;
    LaneCache& lanes;
    std::stop_token stop;
};

// What a new question does to an older one that is being answered.
enum class Overtaken : std::uint8_t {
    finishes,  // for questions that change on every frame of a drag, which would otherwise never be answered
    cancelled,
};

// Its calls are for the thread that draws. The lock is never held while a job runs or memory is freed.
class QueryThread {
public:
    using Job = std::function<void(const QueryContext&)>;

    // `on_done` is called on the new thread after each job.
    explicit QueryThread(std::shared_ptr<SnapshotSource> source, std::function<void()> on_done = {})
        : source_(std::move(source)), on_done_(std::move(on_done)) {}
    ~QueryThread();
    QueryThread(const QueryThread&) = delete;
    QueryThread& operator=(const QueryThread&) = delete;

    // The jobs that are posted while it lives share one waking, at its end.
    class Batch {
    public:
        explicit Batch(QueryThread& thread) : thread_(thread) { thread_.in_batch_ = true; }
        ~Batch();
        Batch(const Batch&) = delete;
        Batch& operator=(const Batch&) = delete;

    private:
        QueryThread& thread_;
    };

    // Replaces the owner's waiting job, if it has one. The first call starts the thread.
    //
    // Waking the thread costs the caller as much as a fifth of the HUD. So if a job comes in every `interval`, the
    // thread wakes itself a quarter of that after the next is due.
    void post(const void* owner, Job job, Overtaken overtaken, Time interval = 0);
    // Lets go of something that may be slow to free, before the next job runs.
    void discard(std::shared_ptr<const void> garbage);
    // Cancels every job, and frees the lane cache and what was discarded.
    void rest();

    std::uint64_t jobs_done() const { return jobs_done_.load(std::memory_order_acquire); }
    void wait_until_idle();
    // False if it is still busy after `limit`, which may be 0.
    bool is_idle_within(Time limit);
    // Why a job failed, if one has for a new reason since the last call.
    std::string take_failure();

    // For a frame in which questions change only because a followed game has gone on.
    void set_renewing(bool renewing) { renewing_ = renewing; }
    bool is_renewing() const { return renewing_; }

private:
    using Moment = std::chrono::steady_clock::time_point;
    static constexpr Moment never = Moment::max();

    struct Waiting {
        const void* owner = nullptr;
        Job job;
        Moment next_by = never;
    };

    bool is_idle() const { return !busy_ && !resting_ && waiting_.empty(); }
    void wait_for_work(std::unique_lock<std::mutex>& lock);
    void run();
    void report(const std::string& failure);

    std::shared_ptr<SnapshotSource> source_;
    std::function<void()> on_done_;
    bool renewing_ = false;
    bool in_batch_ = false;
    bool owes_waking_ = false;
    std::atomic<std::uint64_t> jobs_done_ = 0;
    std::mutex mutex_;  // guards all below
    std::condition_variable changed_;
    std::deque<Waiting> waiting_;
    Moment wakes_at_ = never;
    std::vector<std::shared_ptr<const void>> garbage_;
    std::string last_failure_;
    bool failure_is_new_ = false;
    const void* running_ = nullptr;
    std::stop_source stop_running_;
    bool busy_ = false;
    bool resting_ = false;
    bool quitting_ = false;
    std::thread thread_;
};

// A question that a view keeps asking, and the latest answer. It may be destroyed on any thread,
// even while a job of its own is running.
template <typename Question, typename Answer>
class Query {
public:
    using Function = Answer (*)(const Question&, const QueryContext&);

    Query(QueryThread& thread, Function function, Overtaken overtaken = Overtaken::finishes)
        : thread_(thread), function_(function), overtaken_(overtaken) {}

    // Does nothing if that was the last question too.
    void ask(const Question& question) {
        if (asked_ == question) return;
        stands_in_ = thread_.is_renewing() && asked_ && answer_to(*asked_);
        asked_ = question;
        post(question);
    }

    // For questions about the present: asks once in each `interval`, or less often if answering
    // would take over a twentieth of a core.
    void refresh(const Question& question, OsTime now, Time interval) {
        constexpr Time longest_interval = 2'000'000'000;
        // The first snapshot after a pause can be a second old, so its answer is soon replaced.
        constexpr Time second_look = 60'000'000;
        if (result_) interval = std::clamp(20 * result_->cpu, interval, longest_interval);
        if (refreshes_ == 1) interval = second_look;
        if (refreshes_ > 0 && raw(now) - raw(refreshed_at_) < interval) return;
        ++refreshes_;
        refreshed_at_ = now;
        post(question, interval);
    }

    // Takes in a new answer, if there is one. Pointers to the one before are then invalid.
    bool receive() {
        std::shared_ptr<const Result> result;
        if (const std::unique_lock lock(mailbox_->mutex, std::try_to_lock); lock) result.swap(mailbox_->result);
        if (!result) return false;
        result_.swap(result);
        stands_in_ = false;
        if (result) thread_.discard(std::move(result));
        return true;
    }

    // Lets go of the answer, and of the snapshot that it may hold.
    void forget() { thread_.discard(std::move(result_)); }

    // Null until the first arrives. It may be the answer to an earlier question.
    const Answer* answer() const { return result_ ? &result_->answer : nullptr; }
    // Null unless it is the answer to this question. So that nothing flickers while a game is followed, the
    // answer for the snapshot before counts too, until the new one is in.
    const Answer* answer_to(const Question& question) const {
        const bool answers = result_ && (result_->question == question || (stands_in_ && asked_ == question));
        return answers ? &result_->answer : nullptr;
    }

private:
    struct Result {
        Question question;
        Answer answer;
        Time cpu = 0;
    };
    struct Mailbox {
        std::mutex mutex;
        std::shared_ptr<const Result> result;
    };

    void post(const Question& question, Time interval = 0) {
        auto job = [mailbox = mailbox_, function = function_, question](const QueryContext& context) {
            const Time cpu_before = thread_cpu_ns();
            auto result = std::make_shared<const Result>(
                Result{question, function(question, context), thread_cpu_ns() - cpu_before});
            if (context.stop.stop_requested()) return;
            const std::lock_guard lock(mailbox->mutex);
            mailbox->result.swap(result);
        };
        thread_.post(mailbox_.get(), std::move(job), overtaken_, interval);
    }

    QueryThread& thread_;
    Function function_;
    Overtaken overtaken_;
    std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
    std::optional<Question> asked_;
    bool stands_in_ = false;
    std::uint64_t refreshes_ = 0;
    OsTime refreshed_at_{};
    std::shared_ptr<const Result> result_;
};

}  // namespace visor

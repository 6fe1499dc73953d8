#include "worker/symbols/symbol_thread.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "client/instrumentation.hpp"
#include "client/platform.hpp"

namespace visor {

struct SymbolThread::Shared {
    void run(std::size_t memory_bytes) {
        Symbolizer symbolizer(memory_bytes);
        std::unique_lock lock(mutex);
        for (Time cost = 0;;) {
            // Files that do not fit in the budget are opened anew for each batch, which must not take a core.
            changed.wait_for(lock, std::chrono::nanoseconds(std::min(10 * cost, 5 * one_second)),
                             [this] { return is_stopping || is_awaited; });
            changed.wait(lock, [this] { return is_stopping || !requests.empty(); });
            std::vector<Request> batch = std::exchange(requests, {});
            is_busy = true;
            const Time before = thread_cpu_ns();
            lock.unlock();
            std::ranges::stable_sort(batch, {}, [](const Request& request) { return module_of(request.address); });
            symbolizer.tidy();
            for (const Request& request : batch) {
                if (!is_stopping) answer(symbolizer, request);
            }
            cost = symbolizer.tidy() ? thread_cpu_ns() - before : 0;
            lock.lock();
            is_busy = false;
            changed.notify_all();
            if (is_stopping) return;
        }
    }

    void answer(Symbolizer& symbolizer, const Request& request) {
        FoundSymbols found;
        symbolizer.resolve(*request.module, request.address, request.wants_code, found);
        const std::lock_guard lock(mutex);
        std::ranges::move(found.locations, std::back_inserter(answers.locations));
        std::ranges::move(found.code, std::back_inserter(answers.code));
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::vector<Request> requests;
    Answers answers;
    bool is_busy = false;
    bool is_awaited = false;
    bool has_ended = false;
    std::atomic<bool> is_stopping{false};
};

SymbolThread::SymbolThread(std::size_t memory_bytes)
    : shared_(std::make_shared<Shared>()), thread_([shared = shared_, memory_bytes] {
          become_own_thread("visor symbols");
          std::string problem;
          try {
              shared->run(memory_bytes);
          } catch (const std::exception& error) {
              problem = error.what();
          }
          const std::lock_guard lock(shared->mutex);
          shared->answers.problem = problem;
          shared->has_ended = true;
          shared->changed.notify_all();
      }) {}

SymbolThread::~SymbolThread() {
    std::unique_lock lock(shared_->mutex);
    shared_->is_stopping = true;
    shared_->changed.notify_all();
    const bool has_ended =
        shared_->changed.wait_for(lock, std::chrono::seconds(1), [this] { return shared_->has_ended; });
    lock.unlock();
    has_ended ? thread_.join() : thread_.detach();
}

void SymbolThread::ask(std::shared_ptr<const Module> module, CodeAddress address, bool wants_code) {
    unsent_.push_back({std::move(module), address, wants_code});
}

SymbolThread::Answers SymbolThread::exchange(Time patience) {
    Shared& shared = *shared_;
    std::unique_lock lock(shared.mutex);
    shared.is_awaited = patience > 0;
    if (!unsent_.empty() || shared.is_awaited) shared.changed.notify_all();
    if (!shared.has_ended) std::ranges::move(unsent_, std::back_inserter(shared.requests));
    unsent_.clear();
    if (shared.is_awaited) {
        shared.changed.wait_for(lock, std::chrono::nanoseconds(patience),
                                [&] { return shared.has_ended || (shared.requests.empty() && !shared.is_busy); });
    }
    shared.is_awaited = false;
    return std::exchange(shared.answers, {});
}

}  // namespace visor

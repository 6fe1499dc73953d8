#include "client/stacks/sampler.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <list>
#include <thread>
#include <unordered_map>

#include <fmt/core.h>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/platform.hpp"
#include "client/stacks/frame_rules.hpp"
#include "client/stacks/perf_ring.hpp"
#include "client/stacks/unwind.hpp"

namespace visor {
namespace {

std::string first_line_of(const std::string& path) {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

[[noreturn]] void explain_refusal(int error) {
    const std::string level = first_line_of("/proc/sys/kernel/perf_event_paranoid");
    if (error == EACCES && std::atoi(level.c_str()) > 2) {
        throw std::runtime_error(
            fmt::format("perf_event_paranoid is {}; run `sudo sysctl kernel.perf_event_paranoid=2`", level));
    }
    const char* const advice = error == ENOMEM ? "raise kernel.perf_event_mlock_kb, or `ulimit -l`"
                               : error == EMFILE
                                   ? "it takes a descriptor for each thread on each core; raise `ulimit -Hn`"
                                   : "in a container or a sandbox, allow the system call perf_event_open";
    throw std::runtime_error(fmt::format("{}; {}", std::generic_category().message(error), advice));
}

// While one exists, descriptors can be made above the game's limit, where they take none of its own.
class SpareDescriptors {
public:
    explicit SpareDescriptors(std::size_t count) {
        if (count <= 64 || getrlimit(RLIMIT_NOFILE, &usual_) != 0 || usual_.rlim_cur > 65'536) return;
        const rlimit raised{std::min<rlim_t>(usual_.rlim_max, usual_.rlim_cur + count), usual_.rlim_max};
        if (raised.rlim_cur > usual_.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
            least = static_cast<int>(usual_.rlim_cur);
    }
    ~SpareDescriptors() {
        if (least != 0) setrlimit(RLIMIT_NOFILE, &usual_);
    }
    SpareDescriptors(const SpareDescriptors&) = delete;
    SpareDescriptors& operator=(const SpareDescriptors&) = delete;

    int least = 0;

private:
    rlimit usual_{};
};

perf_event_attr software_event(std::uint64_t which, std::uint64_t period, std::uint32_t stack_bytes) {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_SOFTWARE;
    event.config = which;
    event.sample_period = period;
    event.sample_type =
        PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    event.sample_regs_user = perf_register_mask();
    event.sample_stack_user = stack_bytes;
    event.inherit = event.inherit_thread = event.sample_id_all = event.use_clockid = event.exclude_hv = 1;
    event.clockid = CLOCK_MONOTONIC;
    return event;
}

// The kernel's frames, then those unwound from the copy, then what frame pointers give beyond its end.
std::vector<std::uint64_t> stack_in(std::span<std::uint64_t> words) {
    const std::span chain = words.subspan(1, words[0]);
    words = words.subspan(1 + chain.size());
    const auto user = std::ranges::find(chain, PERF_CONTEXT_USER);
    std::vector<std::uint64_t> stack;
    for (auto at = chain.begin(); at != user; ++at) {
        if (*at < PERF_CONTEXT_MAX) stack.push_back(*at - (stack.empty() ? 0 : 1));
    }
    if (words[0] != PERF_SAMPLE_REGS_ABI_64) return stack;
    const Registers registers{words[1], words[2], words[3]};
    const std::span room = words.subspan(5, words[4] / sizeof words[0]);
    const std::span copy = room.first(room.empty() ? 0 : words[5 + room.size()] / sizeof words[0]);
    std::array<std::uint64_t, 2 * max_stack_depth> unwound;
    const std::size_t count = unwind_copy(&registers, copy, unwound);
    stack.insert(stack.end(), unwound.begin(), unwound.begin() + count);
    // The chain has its marker and the innermost address before the callers.
    if (copy.size() == room.size() && count > 1 &&
        std::ssize(chain) - (user - chain.begin()) > static_cast<std::ptrdiff_t>(count) &&
        user[static_cast<std::ptrdiff_t>(count)] == stack.back() + 1) {
        std::transform(user + static_cast<std::ptrdiff_t>(count) + 1, chain.end(), std::back_inserter(stack),
                       [](std::uint64_t address) { return address - 1; });
    }
    return stack;
}

class PerfSampler final : public Sampler {
public:
    explicit PerfSampler(std::uint32_t hz) {
        std::vector<int> threads;
        for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
            threads.push_back(std::stoi(entry.path().filename()));
        }
        const auto cores = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_CONF));
        // Any user may lock 512 KB for each core.
        const std::size_t ring_bytes =
            std::clamp<std::size_t>(std::bit_floor((std::size_t{8} << 20) / cores), 512 << 10, 2 << 20);
        const SpareDescriptors spare(2 * cores * threads.size());
        const auto follow_all = [&](std::list<PerfRing>& rings, const perf_event_attr& event) {
            rings.clear();
            for (int core = 0; core < static_cast<int>(cores); ++core) {
                PerfRing& ring = rings.emplace_back(core, ring_bytes);
                for (const int thread : threads) {
                    // The thread has ended, or the core is offline.
                    const int error = ring.follow(event, thread, spare.least);
                    if (error != 0 && error != ESRCH && error != ENODEV) return error;
                }
            }
            return 0;
        };
        perf_event_attr timer =
            software_event(PERF_COUNT_SW_CPU_CLOCK, 1'000'000'000 / hz, ring_bytes > 512 << 10 ? 32 << 10 : 16 << 10);
        timer.context_switch = timer.task = timer.comm = 1;
        int error = follow_all(timers_, timer);
        if (error == EINVAL) {
            timer.inherit_thread = 0;  // before Linux 5.13
            error = follow_all(timers_, timer);
        }
        if (error == EACCES || error == EPERM) {
            timer.exclude_kernel = timer.exclude_callchain_kernel = 1;
            error = follow_all(timers_, timer);
        }
        if (error != 0) explain_refusal(error);
        perf_event_attr leaving = software_event(PERF_COUNT_SW_CONTEXT_SWITCHES, 1, 8 << 10);
        leaving.inherit_thread = timer.inherit_thread;
        if (timer.exclude_kernel == 0 && follow_all(waits_, leaving) != 0) waits_.clear();
        thread_ = std::thread([this] { guarded([this] { run(); }); });
    }

    ~PerfSampler() override { PerfSampler::stop(); }

    bool is_privileged() const override { return !waits_.empty(); }

    void stop() override {
        is_stopping_ = true;
        if (thread_.joinable()) thread_.join();
    }

private:
    void run() {
        become_own_thread("visor sampler");
        std::vector<pollfd> filling;
        for (const std::list<PerfRing>* rings : {&timers_, &waits_}) {
            for (const PerfRing& ring : *rings) {
                filling.push_back({ring.descriptor(), POLLIN});
            }
        }
        for (bool is_last = false; !is_last;) {
            poll(filling.data(), filling.size(), 10);
            // The thread that it was opened for has ended, with all that it started.
            std::erase_if(filling, [](const pollfd& ring) { return (ring.revents & ~POLLIN) != 0; });
            is_last = is_stopping_;
            // A record can be on its way into one ring while a later one is read from another.
            const OsTime complete{raw(read_os_time()) - (is_last ? 0 : 1'000'000)};
            drain(timers_, ThreadEvent::Kind::sample);
            drain(waits_, ThreadEvent::Kind::wait_stack);
            pass_on(complete);
        }
    }

    void drain(std::list<PerfRing>& rings, ThreadEvent::Kind sample_kind) {
        using Kind = ThreadEvent::Kind;
        for (PerfRing& ring : rings) {
            ring.drain([&](const perf_event_header& header, std::span<std::uint64_t> words) {
                // A sample begins with the ids and the time, and any other record ends with them.
                const std::span who = header.type == PERF_RECORD_SAMPLE ? words.first(2) : words.last(2);
                if (header.type == PERF_RECORD_LOST) lost_ += words[1];
                if (static_cast<std::uint32_t>(who[0]) != process_) return;
                ThreadEvent event{OsTime{static_cast<std::int64_t>(who[1])}, who[0] >> 32, sample_kind,
                                  static_cast<std::uint32_t>(ring.core())};
                if (header.type == PERF_RECORD_SAMPLE) {
                    if (const auto known = is_own_.find(event.thread); known != is_own_.end() && known->second) return;
                    event.addresses = stack_in(words.subspan(2));
                } else if (header.type == PERF_RECORD_SWITCH) {
                    event.kind = (header.misc & PERF_RECORD_MISC_SWITCH_OUT) == 0           ? Kind::runs
                                 : (header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 ? Kind::preempted
                                                                                            : Kind::waits;
                } else if (header.type == PERF_RECORD_COMM) {
                    event = {event.time, words[0] >> 32, Kind::named, 0, {}, reinterpret_cast<const char*>(&words[1])};
                } else if (header.type == PERF_RECORD_EXIT) {
                    event.kind = Kind::ended;
                } else {
                    return;
                }
                unsorted_.push_back(std::move(event));
            });
        }
    }

    std::string label_of(std::uint64_t thread, const std::string& name) const {
        if (thread == process_) return "main thread";
        // A thread that nobody named has the start of the program's name.
        return program_.starts_with(name) ? fmt::format("thread {}", thread) : name;
    }

    void pass_on(OsTime complete) {
        using Kind = ThreadEvent::Kind;
        std::ranges::stable_sort(unsorted_, {}, &ThreadEvent::time);
        const auto later = std::ranges::upper_bound(unsorted_, complete, {}, &ThreadEvent::time);
        ThreadEvents batch{{}, std::exchange(lost_, 0), complete};
        for (ThreadEvent& event : std::span(unsorted_.begin(), later)) {
            const auto [is_own, is_new] = is_own_.try_emplace(event.thread);
            if (is_new || event.kind == Kind::named) {
                const std::string name = event.kind == Kind::named
                                             ? event.name
                                             : first_line_of(fmt::format("/proc/self/task/{}/comm", event.thread));
                is_own->second = name.starts_with("visor ");
                if (!is_own->second)
                    batch.events.push_back(
                        {event.time, event.thread, Kind::named, 0, {}, label_of(event.thread, name)});
            }
            const bool is_wanted = event.kind != Kind::named && (!is_own->second || event.kind == Kind::ended);
            if (event.kind == Kind::ended) is_own_.erase(is_own);
            if (is_wanted) batch.events.push_back(std::move(event));
        }
        unsorted_.erase(unsorted_.begin(), later);
        deliver(std::move(batch));
    }

    const std::uint64_t process_ = os_process_id();
    const std::string program_ = program_name();
    std::list<PerfRing> timers_;
    std::list<PerfRing> waits_;
    std::vector<ThreadEvent> unsorted_;
    std::unordered_map<std::uint64_t, bool> is_own_;  // by thread
    std::uint64_t lost_ = 0;
    std::atomic<bool> is_stopping_{false};
    std::thread thread_;
};

}  // namespace

std::unique_ptr<Sampler> Sampler::start(std::uint32_t hz) {
    return std::make_unique<PerfSampler>(hz);
}

}  // namespace visor

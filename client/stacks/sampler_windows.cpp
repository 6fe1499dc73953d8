// A timer thread stops each of the game's in turn, for as long as it takes to copy its stack.
#include "client/stacks/sampler.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <string_view>
#include <thread>

#include "client/clock.hpp"
#include "client/instrumentation.hpp"
#include "client/log.hpp"
#include "client/stacks/unwind.hpp"
#include "client/windows.hpp"

#include <tlhelp32.h>

namespace visor {
namespace {

// Such a thread is nearly always waiting. Every stub begins with `mov r10, rcx; mov eax, number`.
bool is_in_system_call(std::uint64_t address) {
    std::array<char, 40> before{};
    return ReadProcessMemory(GetCurrentProcess(), reinterpret_cast<const char*>(address) - before.size(), before.data(),
                             before.size(), nullptr) &&
           std::string_view(before.data(), before.size()).find("\x4C\x8B\xD1\xB8") != std::string_view::npos;
}

class TimerSampler final : public Sampler {
public:
    explicit TimerSampler(std::uint32_t hz)
        : period_(1'000'000'000 / hz), thread_([this] { guarded([this] { run(); }); }) {}
    ~TimerSampler() override { TimerSampler::stop(); }

    bool is_privileged() const override { return false; }

    void stop() override {
        is_stopping_ = true;
        if (thread_.joinable()) thread_.join();
    }

private:
    struct Followed {
        OwnedHandle handle;
        std::string name;
    };

    static constexpr std::int64_t listing_interval = 50'000'000;
    static constexpr DWORD high_resolution = 2;

    void run() {
        become_own_thread("visor sampler");
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
        const OwnedHandle timer(CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
        std::int64_t listed_at = 0;
        for (std::int64_t due = raw(read_os_time()); !is_stopping_;) {
            ThreadEvents batch;
            if (due - listed_at >= listing_interval) {
                list_threads(batch);
                listed_at = due;
            }
            for (const auto& [id, followed] : threads_) {
                if (!followed.name.starts_with("visor ")) sample(id, followed.handle.get(), batch);
            }
            batch.complete_until = read_os_time();
            const std::int64_t now = raw(batch.complete_until);
            deliver(std::move(batch));
            // Where a round takes long, it leaves the game as long again.
            due = now > due + period_ / 2 ? now + std::min(now - due, period_) : due + period_;
            LARGE_INTEGER wait{};
            wait.QuadPart = (now - due) / 100;
            SetWaitableTimer(timer.get(), &wait, 0, nullptr, nullptr, FALSE)
                ? void(WaitForSingleObject(timer.get(), 100))
                : Sleep(1);
        }
    }

    void list_threads(ThreadEvents& batch) {
        std::erase_if(threads_, [&](const auto& entry) {
            const bool has_ended = WaitForSingleObject(entry.second.handle.get(), 0) == WAIT_OBJECT_0;
            if (has_ended) batch.events.push_back({read_os_time(), entry.first, ThreadEvent::Kind::ended});
            return has_ended;
        });
        const OwnedHandle all = owned_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
        THREADENTRY32 entry{sizeof entry};
        for (BOOL found = Thread32First(all.get(), &entry); found; found = Thread32Next(all.get(), &entry)) {
            const DWORD id = entry.th32ThreadID;
            if (entry.th32OwnerProcessID != GetCurrentProcessId() || id == GetCurrentThreadId()) continue;
            Followed& followed = threads_[id];
            constexpr DWORD rights =
                THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_LIMITED_INFORMATION | SYNCHRONIZE;
            if (!followed.handle) followed.handle.reset(OpenThread(rights, FALSE, id));
            std::string name = thread_description(followed.handle.get());
            if (name.empty()) name = "thread " + std::to_string(id);
            if (std::exchange(followed.name, name) != name && !name.starts_with("visor "))
                batch.events.push_back({read_os_time(), id, ThreadEvent::Kind::named, 0, {}, name});
        }
    }

    // The stopped thread may hold any lock, so nothing here allocates or unwinds until it runs again.
    void sample(DWORD id, HANDLE thread, ThreadEvents& batch) {
        CONTEXT context{};
        // NOLINTNEXTLINE(misc-redundant-expression): both have the bit for the architecture
        context.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER;
        if (SuspendThread(thread) == static_cast<DWORD>(-1)) return;
        const bool is_running = GetThreadContext(thread, &context) && !is_in_system_call(context.Rip);
        const OsTime time = read_os_time();
        MEMORY_BASIC_INFORMATION region{};
        std::size_t bytes = 0;
        const auto* const stack = reinterpret_cast<const char*>(context.Rsp);
        if (is_running && VirtualQuery(stack, &region, sizeof region) != 0 && region.Protect == PAGE_READWRITE) {
            bytes = std::min<std::size_t>(static_cast<const char*>(region.BaseAddress) + region.RegionSize - stack,
                                          max_copied_bytes);
            std::memcpy(copy_.data(), stack, bytes);
        }
        ResumeThread(thread);
        if (!is_running) return;
        std::array<std::uint64_t, 2 * max_stack_depth> addresses;
        const std::size_t count = unwind_copy(&context, std::span(copy_).first(bytes / sizeof copy_[0]), addresses);
        batch.events.push_back(
            {time, id, ThreadEvent::Kind::sample, 0, {addresses.begin(), addresses.begin() + count}});
    }

    static constexpr std::size_t max_copied_bytes = std::size_t{256} << 10;

    const std::int64_t period_;
    std::map<DWORD, Followed> threads_;
    // With room behind it, since the unwinder reads the whole of a frame that the copy's end cuts.
    std::vector<std::uint64_t> copy_ = std::vector<std::uint64_t>((max_copied_bytes + (std::size_t{1} << 20)) / 8);
    std::atomic<bool> is_stopping_{false};
    std::thread thread_;
};

}  // namespace

std::unique_ptr<Sampler> Sampler::start(std::uint32_t hz) {
    return std::make_unique<TimerSampler>(hz);
}

}  // namespace visor

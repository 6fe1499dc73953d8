// A viewer that fails the test on whatever would stop, crash or mislead Tracy's own.
#pragma once

#include <set>

#include "tests/worker/tracy/viewing.hpp"
#include "worker/tracy/event_reader.hpp"

namespace visor::tracy_wire {

// It asks for nothing by itself.
class StrictViewer {
public:
    StrictViewer(std::uint16_t port, std::uint32_t version);

    // Up to and with the next event of that kind, whose payload is valid until the next call.
    Event read_until(Kind kind);
    void ask(const Query& query) const { wire_.send(as_text(bytes_of(query))); }
    std::size_t count(Kind kind) const { return counts_.at(raw(kind)); }

    std::set<std::uint64_t> locations;
    std::vector<std::string> texts;
    std::map<std::uint64_t, std::set<std::uint64_t>> live;  // by pool

private:
    struct Lock {
        bool is_shared = false;
        std::int64_t last = 0;
        bool is_held = false;
        std::set<std::uint64_t> threads;
        std::set<std::uint64_t> waiting;
        std::set<std::uint64_t> sharing;
    };
    struct Gpu {
        std::map<std::uint64_t, int> depths;
        std::set<std::uint64_t> claimed;
        std::int64_t last = 0;
    };

    void check(const Event& event);
    void check_slots(const Event& event);
    void check_track(const Event& event);
    void check_frame(const Event& event);
    void check_lock(const Event& event);
    void check_memory(const Event& event);
    void check_gpu(const Event& event);

    Wire wire_;
    EventReader reader_;
    Unpacker unpacker_;
    Bytes plain_;
    ByteSpan rest_;
    OnDemand start_;
    std::array<std::size_t, raw(Kind::other) + 1> counts_{};

    std::set<Kind> slots_;
    std::uint64_t thread_ = 0;
    std::uint64_t pool_ = 0;
    std::map<std::uint64_t, std::uint64_t> fibers_;              // by thread
    std::map<std::uint64_t, std::vector<std::int64_t>> stacks_;  // by thread or fiber
    std::map<std::uint64_t, std::pair<std::int64_t, bool>> frames_;
    std::map<std::uint64_t, std::uint64_t> cores_;
    std::set<std::uint64_t> pictured_;
    std::map<std::uint64_t, Lock> locks_;
    std::map<std::uint64_t, std::int64_t> allocated_at_;
    std::map<std::uint64_t, Gpu> gpus_;
};

}  // namespace visor::tracy_wire

#include "tests/worker/tracy/strict_viewer.hpp"

#include <cmath>
#include <cstring>

namespace visor::tracy_wire {
namespace {

void require(bool holds, const char* rule) {
    if (!holds) throw std::runtime_error(std::string("this does not hold: ") + rule);
}

template <typename Plain>
Plain receive(const Wire& wire) {
    const std::string bytes = wire.receive(sizeof(Plain));
    require(bytes.size() == sizeof(Plain), "the stream goes on");
    Plain plain{};
    std::memcpy(static_cast<void*>(&plain), bytes.data(), sizeof plain);
    return plain;
}

}  // namespace

StrictViewer::StrictViewer(std::uint16_t port, std::uint32_t version)
    : wire_(Wire::to_port(port)), reader_(protocol_numbered(version)) {
    wire_.send(hello_of(version));
    require(receive<Answer>(wire_) == Answer::accepted, "the viewer is accepted");
    require((receive<Welcome>(wire_).flags & Welcome::on_demand) != 0, "it may come again");
    start_ = receive<OnDemand>(wire_);
    frames_[0].first = start_.now;
}

Event StrictViewer::read_until(Kind kind) {
    for (;;) {
        while (rest_.empty()) {
            const auto size = receive<std::uint32_t>(wire_);
            require(size <= max_packed_block, "a block fits");
            const std::string packed = wire_.receive(size);
            rest_ = plain_ = unpacker_.unpack(Bytes(packed.begin(), packed.end()));
        }
        const Event event = reader_.read(rest_);
        check(event);
        if (event.kind == kind) return event;
    }
}

void StrictViewer::check(const Event& event) {
    ++counts_.at(raw(event.kind));
    require(event.time >= 0 && event.time < std::int64_t{1} << 47, "a time has 48 bits");
    if (event.kind == Kind::zone_begin || event.kind == Kind::gpu_begin || event.kind == Kind::lock_announce)
        locations.insert(event.key);
    require(locations.size() < 32'767, "locations have 16 bits");
    require(event.kind != Kind::plot_double || std::isfinite(std::bit_cast<double>(event.value)), "a point is finite");
    check_slots(event);
    check_track(event);
    check_frame(event);
    check_lock(event);
    check_memory(event);
    check_gpu(event);
}

void StrictViewer::check_slots(const Event& event) {
    using enum Kind;
    const auto is_any = [&](std::initializer_list<Kind> kinds) { return std::ranges::count(kinds, event.kind) > 0; };
    if (is_any({text, second_text, staged_pool, staged_image, staged_stack}))
        require(slots_.insert(event.kind).second, "a slot is empty");
    if (is_any({stack, sample})) require(slots_.erase(staged_stack) == 1, "addresses came ahead");
    if (event.kind == stack) require(slots_.insert(stack).second, "the last stack was used");
    if (event.has(with_stack)) require(slots_.erase(stack) == 1, "a stack came ahead");
    if (event.kind == context_switch)
        require(std::exchange(cores_[event.value], event.id) == event.thread, "it was on that core");
    if (event.kind == text) texts.emplace_back(event.payload);
    if (is_any({zone_text, zone_name, message, app_info, lock_name, gpu_context_name, section_enter, section_setup,
                frame_count, stack_frame, symbol}))
        require(slots_.erase(text) == 1, "a text came ahead");
    if (event.kind == stack_frame) require(slots_.erase(second_text) == 1, "a second text came ahead");
    if (event.kind == image) require(slots_.erase(staged_image) == 1, "pixels came ahead");
    if (is_any({alloc, Kind::free})) require(slots_.erase(staged_pool) == 1, "a pool came ahead");
}

void StrictViewer::check_track(const Event& event) {
    if (event.kind == Kind::thread) thread_ = event.thread;
    if (event.kind == Kind::fiber_enter) fibers_[event.thread] = event.key;
    if (event.kind == Kind::fiber_leave) require(fibers_.erase(event.thread) == 1, "a fiber runs");
    if (event.kind < Kind::zone_begin || event.kind > Kind::message) return;
    require(thread_ != 0, "a thread is selected");
    std::vector<std::int64_t>& stack = stacks_[fibers_.contains(thread_) ? fibers_[thread_] : thread_];
    if (event.kind == Kind::zone_begin) stack.push_back(event.time);
    if (event.kind != Kind::message) require(!stack.empty(), "a zone is open");
    if (event.kind != Kind::zone_end) return;
    require(stack.back() <= event.time, "a zone ends after it begins");
    stack.pop_back();
}

void StrictViewer::check_frame(const Event& event) {
    if (event.kind == Kind::image) {
        require(event.id > start_.frames && pictured_.insert(event.id).second, "a frame has one image");
        require(event.value % 4 == 0 && event.extra % 4 == 0, "an image is whole squares");
    }
    if (event.kind < Kind::frame_mark || event.kind > Kind::frame_end) return;
    auto& [last, is_open] = frames_[event.key];
    require(std::exchange(last, event.time) <= event.time, "frames are in order");
    require(std::exchange(is_open, event.kind == Kind::frame_begin) == (event.kind == Kind::frame_end), "frames pair");
    require((event.key == 0) == (event.kind == Kind::frame_mark), "a set keeps its sort");
}

void StrictViewer::check_lock(const Event& event) {
    if (event.kind == Kind::lock_announce)
        require(locks_.emplace(event.id, Lock{event.mode == 1}).second, "a lock is new");
    if (event.kind < Kind::lock_wait || event.kind > Kind::lock_release) return;
    Lock& lock = locks_.at(event.id);
    require(std::exchange(lock.last, event.time) <= event.time, "a lock's events are in order");
    require(lock.is_shared || !event.has(shared), "a shared use has a shared lock");
    if (event.kind == Kind::lock_wait) {
        lock.threads.insert(event.thread);
        require(lock.threads.size() <= 64 && lock.waiting.insert(event.thread).second, "a thread can wait");
    } else if (event.kind == Kind::lock_obtain) {
        require(lock.waiting.erase(event.thread) == 1, "it has waited");
        require(event.has(shared) ? lock.sharing.insert(event.thread).second : !std::exchange(lock.is_held, true),
                "it is free");
    } else {
        require(event.has(shared) ? lock.sharing.erase(event.thread) == 1 : std::exchange(lock.is_held, false),
                "it is held");
    }
}

void StrictViewer::check_memory(const Event& event) {
    if (event.kind == Kind::staged_pool) pool_ = event.key;
    if (event.kind == Kind::discard) live.at(event.key).clear();
    if (event.kind == Kind::free) live.at(pool_).erase(event.id);
    if (event.kind != Kind::alloc) return;
    require(live[pool_].insert(event.id).second, "an address is free");
    require(std::exchange(allocated_at_[pool_], event.time) <= event.time, "allocations are in order");
}

void StrictViewer::check_gpu(const Event& event) {
    if (event.kind == Kind::gpu_context)
        require(gpus_.try_emplace(event.id).second && event.mode != 0, "a context is new");
    if (event.kind < Kind::gpu_begin || event.kind > Kind::gpu_sync) return;
    Gpu& gpu = gpus_.at(event.id);
    if (event.kind == Kind::gpu_sync) {
        gpu.last = 0;
    } else if (event.kind == Kind::gpu_time) {
        require(gpu.claimed.erase(event.value) == 1, "a query is claimed");
        require(std::exchange(gpu.last, event.gpu) - event.gpu <= std::int64_t{1} << 31, "no counter seems to wrap");
    } else {
        require(gpu.claimed.insert(event.value).second, "a query is free");
        require((gpu.depths[event.thread] += event.kind == Kind::gpu_begin ? 1 : -1) >= 0, "a GPU zone is open");
    }
}

}  // namespace visor::tracy_wire

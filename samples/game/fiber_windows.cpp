#include "samples/game/fiber.hpp"

#include <windows.h>

#include <visor/visor.hpp>

namespace sample {

struct Fiber::State {
    const char* name;
    std::function<void()> body;
    void* own = nullptr;
    void* caller = nullptr;
};

Fiber::Fiber(const char* name, std::function<void()> body) : state_(new State{name, std::move(body)}) {
    const auto start = [](void* state) { static_cast<State*>(state)->body(); };
    state_->own = CreateFiber(256 << 10, start, state_.get());
    if (state_->own == nullptr) throw std::bad_alloc();
}

Fiber::~Fiber() {
    DeleteFiber(state_->own);
}

void Fiber::resume() {
    state_->caller = ConvertThreadToFiber(nullptr);
    VISOR_FIBER_ENTER(reinterpret_cast<std::uintptr_t>(this), state_->name);
    SwitchToFiber(state_->own);
    VISOR_FIBER_LEAVE();
    ConvertFiberToThread();
}

void Fiber::yield() {
    SwitchToFiber(state_->caller);
}

}  // namespace sample

#include "samples/game/fiber.hpp"

#include <ucontext.h>

#include <array>

#include <visor/visor.hpp>

namespace sample {

struct Fiber::State {
    const char* name;
    std::function<void()> body;
    ucontext_t own{};
    ucontext_t caller{};
    std::array<std::byte, 256 << 10> stack{};
};

namespace {

// makecontext cannot pass a pointer.
thread_local const std::function<void()>* starting_body;

}  // namespace

Fiber::Fiber(const char* name, std::function<void()> body) : state_(new State{name, std::move(body)}) {
    getcontext(&state_->own);
    state_->own.uc_stack = {.ss_sp = state_->stack.data(), .ss_size = state_->stack.size()};
    void (*const start)() = [] { (*starting_body)(); };
    makecontext(&state_->own, start, 0);
}

Fiber::~Fiber() = default;

void Fiber::resume() {
    starting_body = &state_->body;
    VISOR_FIBER_ENTER(reinterpret_cast<std::uintptr_t>(this), state_->name);
    swapcontext(&state_->caller, &state_->own);
    VISOR_FIBER_LEAVE();
}

void Fiber::yield() {
    swapcontext(&state_->own, &state_->caller);
}

}  // namespace sample

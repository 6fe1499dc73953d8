// A function with a stack of its own, which can stop halfway and go on later, on any thread.
#pragma once

#include <functional>
#include <memory>

namespace sample {

class Fiber {
public:
    // `body` never returns, and its stack is not unwound when the fiber goes.
    Fiber(const char* name, std::function<void()> body);
    ~Fiber();

    // Runs the body until it yields. One thread at a time.
    void resume();
    // For the body.
    void yield();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sample

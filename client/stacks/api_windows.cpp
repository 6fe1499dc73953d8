// visor_stack(), by the system's unwinder.

#include <algorithm>
#include <array>

#include "client/clock.hpp"
#include "client/recorder.hpp"
#include "client/stacks/unwind.hpp"
#include "client/windows.hpp"

using namespace visor;

[[gnu::noinline]] void visor_stack(uint32_t depth) {
    Writer* const writer = unpaused_writer();
    if (writer == nullptr || depth == 0) return;
    const Ticks start = read_ticks();
    std::array<void*, max_stack_depth> addresses;
    const std::size_t count =
        RtlCaptureStackBackTrace(1, std::min<DWORD>(depth, max_stack_depth), addresses.data(), nullptr);
    for (void*& address : std::span(addresses).first(count)) {
        address = static_cast<char*>(address) - 1;
    }
    writer->put(StackEvent{read_ticks()}, start,
                {reinterpret_cast<const char*>(addresses.data()), count * sizeof(void*)});
}

#include "client/stacks/unwind.hpp"

#include "client/windows.hpp"

namespace visor {
namespace {

// The system's unwinder reads wherever the registers point, so it goes on only while they point into the stack.
std::size_t unwind_within(CONTEXT at, DWORD64 top, std::span<std::uint64_t> addresses) {
    std::size_t count = 0;
    while (count < addresses.size() && at.Rip != 0) {
        addresses[count] = at.Rip - (count > 0 ? 1 : 0);
        ++count;
        const DWORD64 inner = at.Rsp;
        if (inner + sizeof inner > top) break;
        DWORD64 base = 0;
        RUNTIME_FUNCTION* const function = RtlLookupFunctionEntry(at.Rip, &base, nullptr);
        if (function != nullptr) {
            void* handler_data = nullptr;
            DWORD64 frame = 0;
            RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, at.Rip, function, &at, &handler_data, &frame, nullptr);
        } else if (count == 1) {
            at.Rip = *reinterpret_cast<const DWORD64*>(inner);
            at.Rsp += sizeof inner;
        }
        if (at.Rsp <= inner) break;
    }
    return count;
}

}  // namespace

std::size_t unwind_held_thread(const void* context, std::span<std::uint64_t> addresses) {
    const CONTEXT& at = *static_cast<const CONTEXT*>(context);
    MEMORY_BASIC_INFORMATION region{};
    if (VirtualQuery(reinterpret_cast<const void*>(at.Rsp), &region, sizeof region) == 0 || region.State != MEM_COMMIT)
        return 0;
    return unwind_within(at, reinterpret_cast<DWORD64>(region.BaseAddress) + region.RegionSize, addresses);
}

std::size_t unwind_copy(const void* context, std::span<std::uint64_t> copy, std::span<std::uint64_t> addresses) {
    CONTEXT at = *static_cast<const CONTEXT*>(context);
    const DWORD64 start = at.Rsp;
    const auto moved_start = reinterpret_cast<DWORD64>(copy.data());
    // Any of these may be a frame pointer, which must lead into the copy.
    const auto move = [&](DWORD64& value) { value += value - start < copy.size_bytes() ? moved_start - start : 0; };
    for (DWORD64* value : {&at.Rsp, &at.Rbp, &at.Rbx, &at.Rsi, &at.Rdi, &at.R12, &at.R13, &at.R14, &at.R15}) {
        move(*value);
    }
    for (std::uint64_t& value : copy) {
        move(value);
    }
    return unwind_within(at, moved_start + copy.size_bytes(), addresses);
}

void forget_frame_rules() {}

}  // namespace visor

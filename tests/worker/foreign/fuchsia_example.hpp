// Writes Fuchsia's trace format.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace visor {

using FxtAtoms = std::vector<std::uint64_t>;

inline FxtAtoms operator+(FxtAtoms a, const FxtAtoms& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

inline FxtAtoms fxt_stream(std::string_view text) {
    FxtAtoms words((text.size() + 7) / 8);
    std::ranges::copy(text, reinterpret_cast<char*>(words.data()));
    return words;
}

// Also an argument. `fields` are the header's bits from 16 on.
inline FxtAtoms fxt_record(std::uint64_t type, std::uint64_t fields, const FxtAtoms& body = {}) {
    return FxtAtoms{type | (body.size() + 1) << 4 | fields << 16} + body;
}

inline FxtAtoms fxt_string(std::uint64_t index, std::string_view text) {
    return fxt_record(2, index | text.size() << 16, fxt_stream(text));
}

// On thread 1 of the table, with an inline name.
inline FxtAtoms fxt_event(std::uint64_t type, std::uint64_t ticks, std::string_view name, const FxtAtoms& rest = {},
                          std::uint64_t arguments = 0) {
    return fxt_record(4, type | arguments << 4 | 1 << 8 | (0x8000 | name.size()) << 32,
                      FxtAtoms{ticks} + fxt_stream(name) + rest);
}

inline std::string fxt_file(const FxtAtoms& records) {
    const FxtAtoms all =
        FxtAtoms{0x0016547846040010} + fxt_record(1, 0, {500'000'000}) + fxt_record(3, 1, {10, 11}) + records;
    return {reinterpret_cast<const char*>(all.data()), all.size() * 8};
}

inline FxtAtoms each_kind_of_fxt_record() {
    const FxtAtoms arguments = fxt_record(1, 1 | std::uint64_t{0xFFFFFFFF} << 16) +
                               fxt_record(6, 1 | 0x8002U << 16, fxt_stream("hi")) + fxt_record(7, 1, {255}) +
                               fxt_record(9, 1 | 1 << 16);
    return fxt_string(1, "n") + fxt_string(2, "process") + fxt_string(3, "game") + fxt_record(7, 1 | 3 << 8, {10}) +
           fxt_record(7, 2 | 0x8004 << 8 | 1 << 24, FxtAtoms{11} + fxt_stream("main") + fxt_record(8, 2, {10})) +
           fxt_event(2, 100, "update") + fxt_event(4, 110, "a longer name", arguments + FxtAtoms{120}, 4) +
           fxt_event(8, 130, "task", {5}) + fxt_event(3, 200, "update") +
           fxt_record(4, 4 | std::uint64_t{3} << 32, {300, 10, 12, 350}) +
           fxt_record(4, 10 | std::uint64_t{3} << 32, {310, 10, 12, 5}) +
           fxt_event(1, 140, "heap", fxt_record(5, 1, {std::bit_cast<std::uint64_t>(2.5)}) + FxtAtoms{0}, 1) +
           fxt_event(5, 150, "load", {7}) + fxt_event(7, 400, "load", {7}) + fxt_event(0, 160, "hit") +
           fxt_record(9, 6 | 1 << 16, FxtAtoms{170} + fxt_stream("logged"));
}

}  // namespace visor

// Joins one queue's timestamps into zones. A zone may end in a later submit than it began in, so
// finished zones are held until none is open, and then nested together.
#pragma once

#include <optional>
#include <vector>

#include "client/gpu/context.hpp"
#include "client/gpu/zone_book.hpp"

namespace visor::gpu {

// One thread at a time.
class Pairing {
public:
    explicit Pairing(Context& context) : context_(context) {}

    // Give it each submit in order: its beginning, its queries in order, and its end.
    void begin_submit(Mark submit, std::uint64_t untimed);
    void add(const Query& query, std::optional<std::uint64_t> timestamp);
    void end_submit();

    // Reports what is held, and counts the open zones as lost.
    void finish();

private:
    struct OpenZone {
        Query query;  // with the running total as its work
        std::optional<std::uint64_t> timestamp;
        Mark submit;
        std::uint64_t order = 0;
    };

    void close(const OpenZone& open, const Query& end, std::optional<std::uint64_t> timestamp);
    void report();

    Context& context_;
    Mark submit_;
    std::uint64_t order_ = 0;
    GpuWork work_;  // the running total
    std::vector<OpenZone> open_;

    // Since the last report.
    std::vector<RawZone> finished_;
    std::uint64_t lost_ = 0;
    std::uint32_t submits_ = 0;
    OsTime first_submit_{};
};

}  // namespace visor::gpu

#include "client/gpu/pairing.hpp"

#include <algorithm>

namespace visor::gpu {
namespace {

// A zone that stays open past both of these is taken to have no end.
constexpr std::uint32_t patience_submits = 64;
constexpr std::int64_t patience_ns = 1'000'000'000;

}  // namespace

void Pairing::begin_submit(Mark submit, std::uint64_t untimed) {
    submit_ = submit;
    lost_ += untimed;
    if (submits_++ == 0) first_submit_ = submit.time;
}

void Pairing::add(const Query& query, std::optional<std::uint64_t> timestamp) {
    ++order_;
    work_ = work_ + query.work;
    const bool is_stacked = query.stack != Stack::none;
    if (!is_stacked && !query.zone) return;
    const auto is_its_zone = [&](const OpenZone& each) {
        return each.query.stack == query.stack && (is_stacked ? query.is_end : each.query.zone == query.zone);
    };
    // An end on its own is ignored: a zone is counted where it began.
    if (const auto open = std::find_if(open_.rbegin(), open_.rend(), is_its_zone); open != open_.rend()) {
        close(*open, query, timestamp);
        open_.erase(std::next(open).base());
    }
    if (!query.is_end) open_.push_back({{query.zone, false, query.stack, work_}, timestamp, submit_, order_});
}

void Pairing::close(const OpenZone& open, const Query& end, std::optional<std::uint64_t> timestamp) {
    const RecordedZone* const zone = open.query.zone.get();
    if (zone == nullptr || !end.zone) return;
    if (!end.is_end || !timestamp || !open.timestamp) {
        ++lost_;
        return;
    }
    finished_.push_back({zone->mark, open.submit, *open.timestamp, *timestamp, open.order, order_,
                         work_ - open.query.work, zone->semaphores});
}

void Pairing::end_submit() {
    if (!open_.empty()) {
        if (submits_ <= patience_submits || raw(submit_.time) - raw(first_submit_) <= patience_ns) return;
        std::erase_if(open_, [&](const OpenZone& open) {
            const bool is_overdue = open.submit.time <= first_submit_;
            if (is_overdue && open.query.zone) {
                context_.warn_of_endless_zone(open.query.zone->mark.site);
                ++lost_;
            }
            return is_overdue;
        });
    }
    report();
}

void Pairing::finish() {
    lost_ += std::ranges::count_if(open_, [](const OpenZone& open) { return open.query.zone != nullptr; });
    open_.clear();
    report();
}

void Pairing::report() {
    context_.report(finished_, lost_, first_submit_);
    finished_.clear();
    lost_ = 0;
    submits_ = 0;
}

}  // namespace visor::gpu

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
    const auto open =
        std::find_if(open_.rbegin(), open_.rend(), [&](const OpenZone& each) { return each.zone == query.zone; });
    // An end on its own is ignored: a zone is counted where it began.
    if (open != open_.rend()) {
        if (query.is_end && timestamp && open->timestamp) {
            finished_.push_back({query.zone->mark, open->submit, *open->timestamp, *timestamp, open->order, order_});
        } else {
            ++lost_;
        }
        open_.erase(std::next(open).base());
    }
    if (!query.is_end) open_.push_back({query.zone, timestamp, submit_, order_});
}

void Pairing::end_submit() {
    if (!open_.empty()) {
        if (submits_ <= patience_submits || raw(submit_.time) - raw(first_submit_) <= patience_ns) return;
        const auto is_overdue = [&](const OpenZone& zone) { return zone.submit.time <= first_submit_; };
        if (is_overdue(open_.front())) context_.warn_of_endless_zone(open_.front().zone->mark.site);
        lost_ += std::erase_if(open_, is_overdue);
    }
    report();
}

void Pairing::finish() {
    lost_ += open_.size();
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

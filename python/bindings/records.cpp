// Queries of all but zones and frames.

#include "worker/queries/records.hpp"
#include "python/bindings/queries.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/memory.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/schedule.hpp"
#include "worker/queries/stack_costs.hpp"

namespace visor::python {
namespace {

auto host_of(const HeldSnapshot& snapshot) {
    std::vector<std::pair<Text, Text>> rows;
    for (const HostFact& fact : list_of<HostFact>(*snapshot)) {
        rows.emplace_back(fact.name, fact.value);
    }
    return rows;
}

auto messages_of(const HeldSnapshot& snapshot) {
    std::vector<std::tuple<Time, Text, std::uint32_t, int, std::uint32_t>> rows;
    for (Message& message : messages_in(*snapshot, snapshot->range)) {
        rows.emplace_back(message.time, std::move(message.text), raw(message.track), message.severity,
                          raw(message.stack));
    }
    return rows;
}

auto plots_of(const HeldSnapshot& snapshot) {
    std::vector<std::pair<std::uint32_t, int>> rows;
    for (const SiteId plot : named_streams(*snapshot, BlockType::plot)) {
        rows.emplace_back(raw(plot), raw(snapshot->site(plot).unit));
    }
    return rows;
}

auto points_of(const HeldSnapshot& snapshot, std::uint32_t plot) {
    std::pair<Integers, Column<double>> columns;
    for (const PlotPoint& point : records_in<PlotPoint>(*snapshot, {BlockType::plot, plot}, snapshot->range)) {
        columns.first.add(point.time);
        columns.second.push_back(point.value);
    }
    return columns;
}

auto locks_of(const HeldSnapshot& snapshot) {
    std::vector<std::tuple<std::uint32_t, std::uint64_t, std::uint64_t, std::uint64_t, Time, Time, Time,
                           std::vector<std::uint32_t>>>
        rows;
    for (const LockStatistics& lock : lock_statistics(*snapshot, snapshot->range)) {
        std::vector<std::uint32_t> users(lock.users.size());
        std::ranges::transform(lock.users, users.begin(), raw<TrackId>);
        rows.emplace_back(raw(lock.site), lock.holds, lock.shared_holds, lock.waits, lock.held, lock.waited,
                          lock.longest_wait, std::move(users));
    }
    return rows;
}

Integers lifetimes_of(const HeldSnapshot& snapshot) {
    Integers rows;
    for (const Pool& pool : list_of<Pool>(*snapshot)) {
        for (const auto& [made, freed] : lifetimes(*snapshot, pool.site)) {
            rows.add(pool.site, made.address, made.size, made.allocated, freed.value_or(-1), made.track, made.stack);
        }
    }
    return rows;
}

Integers thread_spans_of(const HeldSnapshot& snapshot, std::uint32_t track) {
    Integers rows;
    const std::vector<ThreadSpan> spans = thread_spans_in(*snapshot, TrackId{track}, snapshot->range);
    for (std::size_t index = 0; index < spans.size(); ++index) {
        const ThreadSpan& span = spans[index];
        const bool is_followed = index + 1 < spans.size() && spans[index + 1].start == span.end;
        if (span.state == ThreadSpan::State::running)
            rows.add(span.start, span.end, span.core, is_followed ? raw(spans[index + 1].state) : 0);
    }
    return rows;
}

auto stack_of(const HeldSnapshot& snapshot, std::uint32_t stack) {
    const std::shared_ptr<const CodeIndex> index = CodeIndex::of(*snapshot);
    std::vector<std::tuple<Text, Text, std::uint32_t, std::uint64_t, Text>> rows;
    for (const CodeAddress address : index->addresses_of(StackId{stack})) {
        for (const CodeFrame& frame : index->frames_at(address)) {
            const Function& function = *frame.function;
            rows.emplace_back(function.name, *frame.file, frame.line, offset_of(function.symbol), function.image);
        }
    }
    return rows;
}

auto symbols_of(const HeldSnapshot& snapshot) {
    const std::shared_ptr<const CodeIndex> index = CodeIndex::of(*snapshot);
    StackWeights weights;
    add_samples(weights, *snapshot, {snapshot->range});
    std::vector<std::tuple<Text, Text, std::uint32_t, std::uint64_t, Text, std::uint64_t, std::uint64_t>> rows;
    for (const FunctionCost& cost : function_costs(*index, weights, {})) {
        const Function& function = *cost.function;
        rows.emplace_back(function.name, function.file, function.line, offset_of(function.symbol), function.image,
                          cost.total, cost.self);
    }
    return rows;
}

auto sections_of(const HeldSnapshot& snapshot) {
    std::vector<std::tuple<Time, Time, Text, Text>> rows;
    for (const Section& section : intervals_in<Section>(*snapshot, snapshot->range)) {
        rows.emplace_back(section.start, section.end, section.label, section.category);
    }
    return rows;
}

}  // namespace

void add_record_queries(nanobind::class_<HeldSnapshot>& snapshot) {
    snapshot.def("host", host_of, Unlocked())
        .def("messages", messages_of, Unlocked())
        .def("plots", plots_of, Unlocked())
        .def("points", points_of, Unlocked())
        .def("locks", locks_of, Unlocked())
        .def("lifetimes", lifetimes_of, Unlocked())
        .def("thread_spans", thread_spans_of, Unlocked())
        .def("stack", stack_of, Unlocked())
        .def("symbols", symbols_of, Unlocked())
        .def("sections", sections_of, Unlocked());
}

}  // namespace visor::python

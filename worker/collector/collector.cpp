#include "worker/collector/collector.hpp"

#include <queue>

#include "client/stacks/unwind.hpp"

namespace visor {
namespace {

// 4 MB, which one thread fills in about 6 ms if it does nothing but make zones.
constexpr std::size_t chunks_kept_ready = 256;
// An event further than this ahead of the timer comes from before a jump, and must not be waited for.
constexpr std::uint64_t max_ticks_ahead = 1'000'000;

}  // namespace

Collector::Collector(WriterSet& writers, const SiteTable& sites, BlockBuilder& builder, ClockReader read_clocks,
                     ClockSample origin, std::size_t allocation_bytes)
    : writers_(writers),
      sites_(sites),
      read_clocks_(std::move(read_clocks)),
      all_(writers, sites, builder, origin, allocation_bytes) {
    if (!writers.joined_late()) return;
    all_.reports.doubt_pairs();
    all_.reports.doubt_memory();
}

void Collector::collect() {
    pass(false);
    writers_.pool().prepare(chunks_kept_ready);
}

void Collector::pass(bool last) {
    // Whatever caused an event from before the watermark was written before any look below.
    const Ticks watermark = read_clocks_().ticks;
    for (Writer* writer : writers_.added_after(last_writer_)) {
        last_writer_ = readers_.emplace_back(*writer, all_).writer().track();
    }
    std::vector<const ThreadReader*> newcomers;
    for (ThreadReader& reader : readers_) {
        reader.look();
        if (!reader.has_track()) newcomers.push_back(&reader);
    }
    const std::vector<Ticks> pause_switches = writers_.take_pause_switches();
    const ClockSample sample = read_clocks_();
    if (!all_.clock.advance(sample)) writers_.interrupt_all();
    learn_tables();
    all_.code.begin_pass(now());
    for (const Ticks ticks : pause_switches) {
        all_.pauses.toggle(time_of(ticks));
        all_.reports.doubt_pairs();
    }
    merge(watermark, last ? watermark : Ticks{raw(sample.ticks) + max_ticks_ahead});
    merged_until_ = time_of(watermark);
    all_.pools.settle(merged_until_);
    for (const ThreadReader* reader : newcomers) {
        if (reader->has_track()) sampled_.adopt(reader->writer().os_id(), reader->writer().track());
    }
    sampled_.collect();
    all_.code.take_symbols(0);

    for (auto at = readers_.begin(); at != readers_.end();) {
        if (!at->is_spent()) {
            ++at;
            continue;
        }
        at->finish();
        sampled_.disown(at->writer().os_id());
        writers_.remove(at->writer());
        at = readers_.erase(at);
    }
}

void Collector::learn_tables() {
    BlockBuilder& builder = all_.builder;
    add_new_sites(sites_, builder);
    for (const GpuContextInfo& info : changed_gpu_contexts(gpu_contexts_version_)) {
        builder.set_gpu_context(info);
    }
    if (const std::optional<Declarations> declared = changed_declarations(declarations_version_)) {
        declared_ = {encode_list(declared->tags), encode_list(declared->parameters), encode_list(declared->budgets)};
        std::vector<HostFact> facts = host_facts_;
        for (const Tag& fact : declared->facts) {
            facts.push_back({fact.name, fact.value});
        }
        if (!declared->facts.empty()) declared_.push_back(encode_list(facts));
    }
}

std::vector<BlockPtr> Collector::changed_lists(bool emitting) {
    std::vector<BlockPtr> lists = all_.intervals.lists(now());
    lists.insert(lists.end(), declared_.begin(), declared_.end());
    lists.insert(lists.end(), {encode_list(all_.locks.open(now())), encode_list(all_.fibers.running(now())),
                               encode_list(all_.pauses.open(now())), encode_list(all_.pools.list())});
    for (const BlockPtr& list : {sampled_.list(), all_.code.module_list()}) {
        if (list) lists.push_back(list);
    }
    return lists_.among(std::move(lists), emitting);
}

std::vector<BlockPtr> Collector::tails() {
    std::vector<BlockPtr> tails = all_.builder.tails(now());
    std::ranges::copy(changed_lists(false), std::back_inserter(tails));
    return tails;
}

void Collector::checkpoint() {
    all_.pools.checkpoint(merged_until_);
}

const std::string& Collector::set_sampling(std::uint32_t hz) {
    sampled_.set_rate(hz);
    return sampled_.state().problem;
}

StackId Collector::stack_of(const void* context) {
    std::array<std::uint64_t, max_stack_depth> addresses{};
    const std::size_t count = context != nullptr ? unwind_held_thread(context, addresses) : 0;
    return all_.code.intern(std::span(addresses).first(count), now());
}

TrackId Collector::present_track(TrackId thread) const {
    const auto found =
        std::ranges::find(readers_, thread, [](const ThreadReader& each) { return each.writer().track(); });
    return found != readers_.end() ? found->present_track() : thread;
}

std::size_t Collector::memory_bytes() const {
    return all_.builder.memory_bytes() + all_.pools.memory_bytes() + all_.intervals.memory_bytes() +
           all_.code.memory_bytes();
}

// An ordered event after `watermark` and up to `horizon` waits for the next pass, with all behind it.
void Collector::merge(Ticks watermark, Ticks horizon) {
    using Waiting = std::pair<Ticks, ThreadReader*>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> earliest_first;
    const auto read = [&](ThreadReader& reader, Ticks until) {
        const std::optional<Ticks> ticks = reader.read(until);
        if (ticks && (*ticks <= watermark || *ticks > horizon)) earliest_first.emplace(*ticks, &reader);
    };
    for (ThreadReader& reader : readers_) {
        read(reader, Ticks{});
    }
    while (!earliest_first.empty()) {
        ThreadReader& reader = *earliest_first.top().second;
        earliest_first.pop();
        reader.pass_ordered_event();
        read(reader, earliest_first.empty() ? watermark : std::min(watermark, earliest_first.top().first));
    }
}

void Collector::seal() {
    for (ThreadReader& reader : readers_) {
        reader.count_unreported_loss();
    }
    all_.fibers.retire_idle(now());
    all_.pools.shrink();
    all_.builder.seal();
    for (const BlockPtr& list : changed_lists(true)) {
        all_.builder.emit(list);
    }
}

void Collector::seal_open_zones() {
    all_.builder.seal_until(now());
    seal();
}

void Collector::finish() {
    sampled_.stop();
    pass(true);
    sampled_.finish();
    all_.code.take_symbols(5 * one_second);
    for (ThreadReader& reader : readers_) {
        reader.finish();
    }
    all_.pools.settle(max_time);
    all_.builder.seal_until(now());
    for (const BlockPtr& list : changed_lists(true)) {
        all_.builder.emit(list);
    }
}

}  // namespace visor

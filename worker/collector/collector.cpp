#include "worker/collector/collector.hpp"

#include <queue>

namespace visor {
namespace {

// 4 MB, which one thread fills in about 6 ms if it does nothing but make zones.
constexpr std::size_t chunks_kept_ready = 256;
// An event further than this ahead of the timer comes from before a jump, and must not be waited for.
constexpr std::uint64_t max_ticks_ahead = 1'000'000;

}  // namespace

Collector::Collector(WriterSet& writers, const SiteTable& sites, BlockBuilder& builder, ClockReader read_clocks,
                     ClockSample origin)
    : writers_(writers), sites_(sites), read_clocks_(std::move(read_clocks)), all_(writers, sites, builder, origin) {}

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
    for (ThreadReader& reader : readers_) {
        reader.look();
    }
    const ClockSample sample = read_clocks_();
    if (!all_.clock.advance(sample)) writers_.interrupt_all();
    learn_tables();
    merge(watermark, last ? watermark : Ticks{raw(sample.ticks) + max_ticks_ahead});

    for (auto at = readers_.begin(); at != readers_.end();) {
        if (!at->is_spent()) {
            ++at;
            continue;
        }
        at->finish();
        writers_.remove(at->writer());
        at = readers_.erase(at);
    }
}

void Collector::learn_tables() {
    BlockBuilder& builder = all_.builder;
    for (const std::size_t count = sites_.size(); builder.site_count() < count;) {
        const SiteKey key = sites_.at(SiteId{static_cast<std::uint32_t>(builder.site_count())});
        builder.add_site({std::string(key.name), std::string(key.function), std::string(key.file), key.line, key.color,
                          (key.flags & VISOR_SITE_WAITING) != 0});
    }
    for (const GpuContextInfo& info : changed_gpu_contexts(gpu_contexts_version_)) {
        builder.set_gpu_context(info);
    }
}

// An ordered event after `watermark` and up to `horizon` waits for the next pass, with all behind it.
void Collector::merge(Ticks watermark, Ticks horizon) {
    using Waiting = std::pair<Ticks, ThreadReader*>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> earliest_first;
    const auto read = [&](ThreadReader& reader) {
        const std::optional<Ticks> ticks = reader.read();
        if (ticks && (*ticks <= watermark || *ticks > horizon)) earliest_first.emplace(*ticks, &reader);
    };
    for (ThreadReader& reader : readers_) {
        read(reader);
    }
    while (!earliest_first.empty()) {
        ThreadReader& reader = *earliest_first.top().second;
        earliest_first.pop();
        reader.pass_ordered_event();
        read(reader);
    }
}

void Collector::seal() {
    for (ThreadReader& reader : readers_) {
        reader.count_unreported_loss();
    }
    all_.fibers.retire_idle(now());
    all_.builder.seal();
}

void Collector::finish() {
    pass(true);
    for (ThreadReader& reader : readers_) {
        reader.finish();
    }
    all_.builder.seal_until(now());
}

}  // namespace visor
